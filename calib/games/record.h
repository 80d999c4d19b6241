/* What a file's events add up to: the game's profile, its tuned values, and what can be undone. */
#ifndef CALIB_GAMES_RECORD_H
#define CALIB_GAMES_RECORD_H

#include "calib/games/journal.h"

/* The write that has not happened yet, or NULL. */
thock_event *thock_pending_event(const thock_record *record);

/* The last event that has happened, whose `to` and `after` are where the game is; or NULL. */
thock_event *thock_last_event(const thock_record *record);

/* "" if unknown. */
const char *thock_record_profile(const thock_record *record);

/* Whether the event still gives its profile's value of that key, as a tuning or a guess. */
bool thock_event_counts(const thock_record *record, size_t index, size_t key);

/* The last write before `end` that can be undone, of any batch if `batch` is 0; or NULL. */
thock_event *thock_find_write(const thock_record *record, size_t end, int64_t batch);

/* Brings the record up to what the file holds: settles a pending write, and adds what was changed
 * outside thock. Sets *changed if that was anything. */
thock_status thock_observe(thock_record *record, const thock_game_file *file, bool *changed,
                           thock_error *error);

/* Takes these keys' present values to be tuned for `profile`. `batch` is as in thock_event. */
thock_status thock_place(thock_record *record, const char *profile, unsigned keys, int64_t batch,
                         thock_error *error);

/* Each does nothing unless a write is pending. */
void thock_confirm_pending(thock_record *record);
void thock_drop_pending(thock_record *record);

/* Drops the old events that no longer count. The first write stays, as the way back to the player's
 * own values. */
void thock_trim_record(thock_record *record);

#endif
