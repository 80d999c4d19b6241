/* The journal: for each game's file, every value that thock saw or wrote there; and the switches.
 *
 * It and a game's file cannot be written as one. So a write is saved here first, as pending, and
 * confirmed once the file has it; after a crash the file's own values tell which side it is on.
 * record.h draws the conclusions. */
#ifndef CALIB_GAMES_JOURNAL_H
#define CALIB_GAMES_JOURNAL_H

#include "calib/games/values.h"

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

/* Returns whether it was there before. */
bool thock_put_first(thock_names *names, const char *text);

#endif
