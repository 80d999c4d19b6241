/* Turns what earlier versions stored into the journal's events: games/set-ups.json, and
 * FILE.thock-undo and FILE.thock-backup beside a game's file. */
#include "calib/games/journal.h"

#include "calib/games/planner.h"
#include "calib/games/stored.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>

static const thock_stored_format UNDO_FORMAT = {
    "thock-undo", 2, "The game would keep its values, but thock could not undo earlier changes."};
static const char *const ENDINGS[] = {".thock-undo", ".thock-backup", ".thock-backup.new"};
enum { UNDO_LIST, BACKUP };

/* A shift was rounded to whole ms. */
static const double ROUNDING_MS = 0.501;

static thock_path beside(const thock_record *record, size_t ending)
{
    return thock_make_path("%s%s", record->path.text, ENDINGS[ending]);
}

/* The first release kept one write: the backup, and an INI file of its keys unless it set all. */
static thock_status read_backup(const thock_record *record, const thock_settings *named,
                                json_t *writes, thock_error *error)
{
    const thock_game *game = record->game;
    thock_path backup = beside(record, BACKUP);
    if (game->kind == THOCK_GAME_ENGINE) {
        char *content = NULL;
        thock_status status = thock_read_engine_file(backup.text, false, &content, error);
        json_array_append_new(writes, json_pack("{s:s}", "content", content));
        free(content);
        return status;
    }
    thock_game_file then = {.game = game, .path = backup};
    thock_status status = thock_read_game_file(&then, error);
    thock_values values = thock_read_values(&then);
    json_t *before = thock_values_json(game, &values);
    for (size_t i = 0; named && i < thock_game_key_count(game); i++)
        if (!thock_settings_find(named, "changed", game->keys[i].name))
            json_object_del(before, game->keys[i].name);
    json_array_append_new(writes, json_pack("{s:o}", "before", before));
    thock_close_game_file(&then);
    return status;
}

/* Oldest first. Each has `before` or an engine's `content`, and the `profile` that it left. */
static thock_status read_writes(const thock_record *record, json_t **writes, thock_error *error)
{
    thock_path list = beside(record, UNDO_LIST);
    thock_settings as_ini;
    (void)thock_settings_read(list.text, (thock_settings_syntax){.format = THOCK_SETTINGS_INI},
                              &as_ini, NULL);
    bool names_keys = thock_settings_find(&as_ini, "", "version") != NULL;
    json_t *root = NULL;
    thock_status status =
        names_keys ? THOCK_OK : thock_read_stored(list.text, &UNDO_FORMAT, &root, error);
    *writes = root ? json_incref(json_object_get(root, "writes")) : json_array();
    if (status == THOCK_OK && !root && thock_is_file(beside(record, BACKUP).text))
        status = read_backup(record, names_keys ? &as_ini : NULL, *writes, error);
    json_decref(root);
    thock_settings_free(&as_ini);
    return status;
}

static size_t line_count(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

/* What the last write left is not stored. The present file is it, unless it has gained lines. */
static thock_status add_contents(thock_journal *journal, thock_record *record, const json_t *writes,
                                 thock_error *error)
{
    char *present = NULL;
    (void)thock_read_engine_file(record->path.text, true, &present, NULL);
    thock_status status = THOCK_OK;
    for (size_t i = 0; status == THOCK_OK && i < json_array_size(writes); i++) {
        const char *before = thock_stored_text(json_array_get(writes, i), "content");
        const char *after = thock_stored_text(json_array_get(writes, i + 1), "content");
        if (i + 1 == json_array_size(writes) && present &&
            (line_count(present) <= line_count(before) || !thock_is_engine_content(before)))
            after = present;
        status = thock_append_event(
            record,
            (thock_event){THOCK_WRITTEN, .batch = ++journal->last_batch,
                          .old_content = thock_duplicate_text(before, strlen(before)),
                          .new_content = thock_duplicate_text(after, strlen(after))},
            error);
    }
    free(present);
    return status;
}

/* What set-ups.json says of one game; {0} if it says nothing. */
typedef struct {
    const json_t *game;     /* its `profile`, `values` by profile, and those last `seen` */
    const json_t *switches; /* as in the journal, each with the `games` that it moved */
} old_game;

/* The batch of the latest switch before *end that moved the game to `event`'s profile. */
static int64_t find_batch(thock_journal *journal, const thock_game *game, const old_game *old,
                          const thock_event *event, size_t *end)
{
    for (size_t i = *end; thock_event_moves(event) && i-- > 0;) {
        const json_t *past = json_array_get(old->switches, i);
        const json_t *moved = json_object_get(json_object_get(past, "games"), game->id);
        if (moved && thock_is_named(&event->to, thock_stored_text(past, "to")) &&
            thock_is_named(&event->from, thock_stored_text(moved, "from"))) {
            *end = i;
            return (int64_t)i + 1;
        }
    }
    return ++journal->last_batch;
}

/* Only what each write replaced was stored, so they are rebuilt backwards from `now`. */
static thock_status add_writes(thock_journal *journal, thock_record *record, const json_t *writes,
                               const old_game *old, thock_event now, thock_error *error)
{
    size_t count = json_array_size(writes), switch_end = json_array_size(old->switches);
    thock_status status = THOCK_OK;
    for (size_t i = 0; status == THOCK_OK && i < count; i++)
        status = thock_append_event(record, now, error);
    for (size_t i = count; status == THOCK_OK && i-- > 0;) {
        const json_t *write = json_array_get(writes, i);
        thock_event *event = &record->events[i];
        *event = (thock_event){THOCK_WRITTEN, .at_s = now.at_s,    .from = now.to,
                               .to = now.to,  .before = now.after, .after = now.after};
        thock_values_from_json(record->game, json_object_get(write, "before"), &event->before);
        if (json_object_get(write, "profile"))
            event->from = thock_name_of(thock_stored_text(write, "profile"));
        event->batch = find_batch(journal, record->game, old, event, &switch_end);
        now.to = event->from;
        now.after = event->before;
    }
    return status;
}

/* The keys of `event` that are an earlier profile's value plus the difference. */
static unsigned computed_keys(const thock_record *record, const thock_game_file *file,
                              const thock_event *event)
{
    const thock_game *game = record->game;
    thock_export_plan scratch = {.game = game};
    unsigned keys = 0;
    for (size_t i = 0; thock_game_has_sign(game) && i < record->count; i++) {
        const thock_event *earlier = &record->events[i];
        for (size_t key = 0; earlier->kind == THOCK_SEEN && key < thock_game_key_count(game);
             key++) {
            const thock_game_key *row = &game->keys[key];
            double step_ms;
            if (thock_shift_ms(file, &scratch, key, earlier->to.text, event->to.text, &step_ms,
                               NULL) != THOCK_OK)
                continue;
            double shifted_ms = thock_used_ms(file, row, earlier->after.of[key]) + step_ms;
            if (fabs(clamp(shifted_ms, row->min_ms, row->max_ms) -
                     thock_used_ms(file, row, event->after.of[key])) <= ROUNDING_MS)
                keys |= 1U << key;
        }
    }
    return keys;
}

static thock_status add_tuning(thock_record *record, const thock_game_file *file, thock_event event,
                               thock_error *error)
{
    event.before = event.after;
    event.tuned = thock_numeric_keys(file, &event.after) & ~computed_keys(record, file, &event);
    return thock_append_event(record, event, error);
}

/* The last event says where the game is, and which profile it has just left. */
static thock_status add_tunings(thock_record *record, const thock_game_file *file,
                                const old_game *old, thock_event now, thock_error *error)
{
    json_t *values = json_object_get(old->game, "values"), *stored;
    bool is_untuned = json_is_true(json_object_get(old->game, "untuned"));
    const char *profile;
    thock_status status = THOCK_OK;
    json_object_foreach(values, profile, stored)
    {
        thock_event tuning = {.at_s = now.at_s, .to = thock_name_of(profile)};
        thock_values_from_json(record->game, stored, &tuning.after);
        if (status == THOCK_OK)
            status =
                add_tuning(record, file, thock_is_named(&now.to, profile) ? now : tuning, error);
    }
    if (status == THOCK_OK && !is_untuned && !json_object_get(values, now.to.text))
        status = add_tuning(record, file, now, error);
    now.from = thock_name_of(thock_stored_text(old->game, "came_from"));
    now.before = now.after;
    thock_values_from_json(record->game, json_object_get(values, now.from.text), &now.before);
    if (status == THOCK_OK)
        status = thock_append_event(record, now, error);

    const json_t *move = json_object_get(old->game, "move");
    thock_event pending = {THOCK_WRITTEN,
                           true,
                           .at_s = now.at_s,
                           .from = now.to,
                           .to = thock_name_of(thock_stored_text(move, "profile")),
                           .before = now.after};
    thock_values_from_json(record->game, json_object_get(move, "values"), &pending.after);
    return status == THOCK_OK && move ? thock_append_event(record, pending, error) : status;
}

static thock_status migrate_file(thock_journal *journal, thock_record *record,
                                 const thock_game_file *file, const old_game *old,
                                 thock_error *error)
{
    json_t *writes = NULL;
    thock_status status = read_writes(record, &writes, error);
    thock_event now = {.at_s = thock_os_modified_ns(record->path.text) / NS_PER_S,
                       .to = thock_name_of(thock_stored_text(old->game, "profile")),
                       .after = thock_read_values(file)};
    thock_values_from_json(record->game, json_object_get(old->game, "seen"), &now.after);
    if (status == THOCK_OK)
        status = record->game->kind == THOCK_GAME_ENGINE
                     ? add_contents(journal, record, writes, error)
                     : add_writes(journal, record, writes, old, now, error);
    if (status == THOCK_OK && old->game)
        status = add_tunings(record, file, old, now, error);
    while (status != THOCK_OK && record->count > 0)
        thock_drop_event(record, record->count - 1);
    record->is_migrated = status == THOCK_OK;
    json_decref(writes);
    return status;
}

thock_status thock_open_record(thock_journal *journal, const thock_game_file *file,
                               thock_record **record, thock_error *error)
{
    *record = thock_find_record(journal, file->game, file->path.text);
    if (!*record)
        return THOCK_OUT_OF_MEMORY(error);
    if ((*record)->count == 0)
        return migrate_file(journal, *record, file, &(old_game){0}, error);
    (*record)->is_migrated = true; /* in case the save that migrated it was cut short */
    return THOCK_OK;
}

/* `name` is the file's path, or the id of a game that is typed into. */
static thock_status migrate_game(thock_journal *journal, const char *name, const old_game *old,
                                 thock_error *error)
{
    const thock_game *game = thock_game_with_id(thock_stored_text(old->game, "game"));
    if (!game)
        return THOCK_OK;
    thock_game_file file;
    json_t *escaped = json_string(name);
    thock_path path = thock_stored_bytes(escaped);
    json_decref(escaped);
    if (strcmp(name, game->id) == 0) {
        (void)thock_open_by_hand(game, &file, NULL);
        path = file.path;
    } else {
        (void)thock_open_game_file(game, path.text, &file, NULL, NULL);
    }
    thock_record *record = thock_find_record(journal, game, path.text);
    thock_status status = THOCK_OK;
    if (!record)
        status = THOCK_OUT_OF_MEMORY(error);
    else if (record->count == 0)
        status = migrate_file(journal, record, &file, old, error);
    thock_close_game_file(&file);
    return status;
}

thock_status thock_open_journal(thock_journal *journal, bool to_write, thock_error *error)
{
    json_t *root = NULL, *game;
    thock_status status = thock_read_journal(journal, to_write, error);
    if (status == THOCK_OK && !journal->stored)
        status = thock_read_set_ups(&root, error);
    if (!root)
        return status;
    const json_t *switches = json_object_get(root, "switches");
    journal->profile = thock_name_of(thock_stored_text(root, "profile"));
    for (size_t i = 0; i < json_array_size(switches); i++) {
        const json_t *past = json_array_get(switches, i);
        (void)thock_put_first(&journal->used, thock_stored_text(past, "to"));
        thock_add_switch(
            journal, (thock_past_switch){.batch = ++journal->last_batch,
                                         .from = thock_name_of(thock_stored_text(past, "from")),
                                         .to = thock_name_of(thock_stored_text(past, "to")),
                                         .former = thock_name_of(thock_stored_text(past, "last"))});
    }
    const char *name;
    json_object_foreach(json_object_get(root, "games"), name, game)
    {
        if (status == THOCK_OK)
            status = migrate_game(journal, name, &(old_game){game, switches}, error);
    }
    json_decref(root);
    return status;
}

thock_status thock_save_journal(thock_journal *journal, thock_error *error)
{
    for (thock_record *record = journal->records; record; record = record->next)
        thock_trim_record(record);
    thock_status status = thock_write_journal(journal, error);
    if (status != THOCK_OK)
        return status;
    thock_retire_set_ups();
    for (const thock_record *record = journal->records; record; record = record->next)
        for (size_t i = 0; record->is_migrated && i < THOCK_COUNT(ENDINGS); i++)
            (void)thock_os_remove(beside(record, i).text);
    return THOCK_OK;
}
