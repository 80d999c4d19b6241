/* The journal: for each game's file, every value that thock saw or wrote there; and the switches.
 *
 * It and a game's file cannot be written as one. So a write is saved here first, as pending, and
 * confirmed once the file has it; after a crash the file's own values tell which side it is on.
 *
 * A value is "tuned" for a profile if the player chose it there: in the game, by typing it, or by a
 * correction from play. Only thock's own values are ever computed again. */
#ifndef CALIB_GAMES_JOURNAL_H
#define CALIB_GAMES_JOURNAL_H

#include "calib/games/game_file.h"

#include <jansson.h>

/* So many of a file's entries, and of the switches, can be undone one by one. */
enum { THOCK_RECENT_ENTRIES = 200, THOCK_MAX_SWITCHES = 50, THOCK_MAX_NAMES = 64 };

typedef struct {
    char text[THOCK_PROFILE_TEXT_BYTES];
} thock_name;

typedef enum { THOCK_SEEN, THOCK_WRITTEN, THOCK_UNDONE } thock_event_kind;

typedef struct {
    thock_event_kind kind;
    bool pending; /* only ever the last of a file */
    /* What one undo takes back together; 0 once it cannot be. THOCK_UNDONE names the batch that it
     * takes back, and THOCK_SEEN the switch that only assumed its profile. */
    int64_t batch;
    int64_t at_s;
    thock_name from, to; /* profiles; "" is unknown */
    thock_values before, after;
    /* Sets of keys, a bit for each: those that the player chose for `to`; those that a first guess
     * did; and those whose earlier values on `to` no longer count. The rest were computed. */
    unsigned tuned, guessed, forgets;
    double late_ms;                  /* the hit error that a correction took out */
    char *old_content, *new_content; /* an engine's file, escaped; the record owns them */
} thock_event;

typedef struct thock_record {
    const thock_game *game;
    thock_path path; /* the real one */
    thock_event *events;
    size_t count, capacity;
    bool is_migrated; /* an earlier thock's files lie beside it, until the journal is saved */
    struct thock_record *next;
} thock_record;

typedef struct {
    int64_t batch;
    thock_name from, to;
    thock_name former; /* the journal's profile before it */
    bool is_being_undone;
} thock_past_switch;

/* The latest first. */
typedef struct {
    thock_name items[THOCK_MAX_NAMES];
    size_t count;
} thock_names;

typedef struct {
    thock_name profile; /* of the last switch */
    thock_past_switch switches[THOCK_MAX_SWITCHES];
    size_t switch_count;
    int64_t last_batch;
    thock_names used;                             /* profiles */
    thock_name followed_output, followed_profile; /* as last followed */
    thock_names unknown_outputs;                  /* of which the player has been told */
    thock_record *records;
    json_t *stored; /* as its file holds it; NULL if there is none */
    thock_file_lock lock;
    bool is_locked;
} thock_journal;

/* journal.c: the file and its lists. */

thock_path thock_journal_path(void);

/* With `to_write`, other writers wait until it is closed. Close it, whatever the outcome. */
thock_status thock_read_journal(thock_journal *journal, bool to_write, thock_error *error);

/* Writes nothing if nothing has changed. */
thock_status thock_write_journal(thock_journal *journal, thock_error *error);
void thock_close_journal(thock_journal *journal);

/* The file's record, by whatever path it is reached; an empty one if it has none. NULL when memory
 * runs out. */
thock_record *thock_find_record(thock_journal *journal, const thock_game *game, const char *path);

/* Takes the event's contents over, whatever the outcome. */
thock_status thock_append_event(thock_record *record, thock_event event, thock_error *error);
void thock_drop_event(thock_record *record, size_t index);

/* Drops the oldest if there is no room. */
void thock_add_switch(thock_journal *journal, thock_past_switch added);

thock_name thock_name_of(const char *text);
bool thock_is_named(const thock_name *name, const char *text);

/* Whether it takes the game from one profile to another. */
bool thock_event_moves(const thock_event *event);

/* Returns whether it was there before. */
bool thock_put_first(thock_names *names, const char *text);

/* A value is stored as its text, or as null if it was absent. Reading leaves alone the keys that
 * `object` does not name. */
json_t *thock_values_json(const thock_game *game, const thock_values *values);
void thock_values_from_json(const thock_game *game, const json_t *object, thock_values *values);

/* record.c: what a file's events add up to. */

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
thock_status thock_assign_profile(thock_record *record, const char *profile, unsigned keys,
                                  int64_t batch, thock_error *error);

/* Each does nothing unless a write is pending. */
void thock_confirm_pending(thock_record *record);
void thock_drop_pending(thock_record *record);

/* Drops the old events that no longer count. The first write stays, as the way back to the player's
 * own values. */
void thock_trim_record(thock_record *record);

/* migrate.c: the journal together with what earlier versions stored, which saving deletes. */

/* As thock_read_journal. */
thock_status thock_open_journal(thock_journal *journal, bool to_write, thock_error *error);
thock_status thock_save_journal(thock_journal *journal, thock_error *error);

/* As thock_find_record. Of an engine's `file`, only the game and the path are used. */
thock_status thock_open_record(thock_journal *journal, const thock_game_file *file,
                               thock_record **record, thock_error *error);

/* profiles.c: thock_profile_of_output, for a caller that has the journal open. */
bool thock_output_profile(const thock_names *used, const char *output,
                          char name[THOCK_PROFILE_TEXT_BYTES]);

#endif
