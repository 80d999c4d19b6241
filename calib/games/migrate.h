/* Opens and saves the journal, with all that earlier versions stored in it: games/set-ups.json, and
 * FILE.thock-undo and FILE.thock-backup beside a game's file. Saving deletes those. */
#ifndef CALIB_GAMES_MIGRATE_H
#define CALIB_GAMES_MIGRATE_H

#include "calib/games/record.h"

/* As thock_read_journal. */
thock_status thock_open_journal(thock_journal *journal, bool to_write, thock_error *error);
thock_status thock_save_journal(thock_journal *journal, thock_error *error);

/* As thock_find_record. Of an engine's `file`, only the path is used. */
thock_status thock_open_record(thock_journal *journal, const thock_game *game,
                               const thock_game_file *file, thock_record **record,
                               thock_error *error);

#endif
