/* FILE.thock-undo lists what each of thock's writes replaced, and FILE.thock-backup is the file as
 * it was before the last one. Both lie beside the real file, so that its folder guards them too and
 * any link to it leads to them. Hold the file's lock to change either. */
#ifndef CALIB_GAMES_HISTORY_H
#define CALIB_GAMES_HISTORY_H

#include "calib/games/export.h"

enum { THOCK_MAX_WRITES = 200 };

/* `writes` is oldest first. Each has "before" (the keys that it set, with their values before) or
 * an engine's "content"; and "profile", the one that the game left, if it did. */
typedef struct {
    json_t *root, *writes;
} thock_history;

/* Also reads what thock's first release left. Close it, whatever the outcome. */
thock_status thock_open_history(const thock_game *game, const char *path, thock_history *history,
                                thock_error *error);
void thock_close_history(thock_history *history);

/* A write of an engine's file. */
json_t *thock_content_json(const thock_bytes *content);

/* Replaces the file, adds `write` (which it releases) to its history, and sets the plan's `written`
 * and `backup`. A failure leaves the file and the history as they were. */
thock_status thock_write_undoably(thock_export_plan *plan, const char *path, json_t *write,
                                  const thock_bytes *before, const thock_bytes *after,
                                  thock_error *error);

/* Replaces the file, cuts its history to the plan's `writes_left`, and removes the backup. */
thock_status thock_write_undone(thock_export_plan *plan, const char *path,
                                const thock_bytes *restored, thock_error *error);

thock_path thock_backup_path(const char *path);

bool thock_same_bytes(const thock_bytes *first, const thock_bytes *second);

#endif
