#include "calib/games/journal.h"

#include "calib/games/stored.h"
#include "calib/support/array.h"
#include "calib/support/text.h"

#include <stdlib.h>
#include <string.h>

static const thock_stored_format FORMAT = {
    "thock-journal", 1,
    "Your games would keep their values, but thock would forget those for your other profiles, and "
    "could undo nothing."};
static const char *const KINDS[] = {
    [THOCK_SEEN] = "seen", [THOCK_WRITTEN] = "written", [THOCK_UNDONE] = "undone"};

thock_name thock_name_of(const char *text)
{
    thock_name name;
    thock_copy_text(name.text, sizeof name.text, text ? text : "");
    return name;
}

bool thock_is_named(const thock_name *name, const char *text)
{
    return strcmp(name->text, text) == 0;
}

bool thock_event_moves(const thock_event *event)
{
    return !thock_is_named(&event->from, event->to.text);
}

bool thock_put_first(thock_names *names, const char *text)
{
    size_t at = 0;
    while (at < names->count && !thock_is_named(&names->items[at], text))
        at++;
    bool was_there = at < names->count;
    if (!was_there && names->count < THOCK_MAX_NAMES)
        names->count++;
    memmove(names->items + 1, names->items,
            (was_there ? at : names->count - 1) * sizeof *names->items);
    names->items[0] = thock_name_of(text);
    return was_there;
}

thock_status thock_append_event(thock_record *record, thock_event event, thock_error *error)
{
    thock_event *events =
        thock_grow(record->events, &record->capacity, record->count + 1, sizeof event);
    if (!events) {
        free(event.old_content);
        free(event.new_content);
        return THOCK_OUT_OF_MEMORY(error);
    }
    record->events = events;
    events[record->count++] = event;
    return THOCK_OK;
}

void thock_drop_event(thock_record *record, size_t index)
{
    thock_event *event = &record->events[index];
    free(event->old_content);
    free(event->new_content);
    memmove(event, event + 1, (--record->count - index) * sizeof *event);
}

void thock_add_switch(thock_journal *journal, thock_past_switch added)
{
    if (journal->switch_count == THOCK_MAX_SWITCHES)
        memmove(journal->switches, journal->switches + 1, --journal->switch_count * sizeof added);
    journal->switches[journal->switch_count++] = added;
}

static thock_record *add_record(thock_journal *journal, const thock_game *game, thock_path path)
{
    thock_record **end = &journal->records;
    while (*end)
        end = &(*end)->next;
    *end = malloc(sizeof **end);
    if (*end)
        **end = (thock_record){.game = game, .path = path};
    return *end;
}

/* StepMania's forks take each other's files, and so do the engines. */
static bool have_same_keys(const thock_game *one, const thock_game *other)
{
    const char *key = one->keys[0].name, *other_key = other->keys[0].name;
    return key && other_key ? strcmp(key, other_key) == 0 : key == other_key;
}

thock_record *thock_find_record(thock_journal *journal, const thock_game *game, const char *path)
{
    thock_path real = thock_real_path(path);
    for (thock_record *record = journal->records; record; record = record->next) {
        if (have_same_keys(record->game, game) &&
            (strcmp(record->path.text, real.text) == 0 ||
             thock_os_same_file(record->path.text, real.text))) {
            record->path = real;
            return record;
        }
    }
    return add_record(journal, game, real);
}

static json_t *name_json(const thock_name *name)
{
    return name->text[0] ? thock_bytes_json(name->text) : NULL;
}

static thock_name read_name(const json_t *value)
{
    return thock_name_of(thock_stored_bytes(value).text);
}

static json_t *keys_json(const thock_game *game, unsigned keys)
{
    json_t *list = keys ? json_array() : NULL;
    for (size_t i = 0; i < thock_game_key_count(game); i++)
        if (keys >> i & 1)
            json_array_append_new(list, json_string(game->keys[i].name));
    return list;
}

static unsigned read_keys(const thock_game *game, const json_t *list)
{
    unsigned keys = 0;
    for (size_t at = 0; at < json_array_size(list); at++) {
        const char *key = json_string_value(json_array_get(list, at));
        for (size_t i = 0; key && i < thock_game_key_count(game); i++)
            keys |= (unsigned)(strcmp(key, game->keys[i].name) == 0) << i;
    }
    return keys;
}

json_t *thock_values_json(const thock_game *game, const thock_values *values)
{
    json_t *object = json_object();
    for (size_t i = 0; i < thock_game_key_count(game); i++)
        json_object_set_new(object, game->keys[i].name,
                            values->of[i].present ? json_string(values->of[i].text) : json_null());
    return object;
}

void thock_values_from_json(const thock_game *game, const json_t *object, thock_values *values)
{
    for (size_t i = 0; i < thock_game_key_count(game); i++) {
        const json_t *stored = json_object_get(object, game->keys[i].name);
        if (json_is_null(stored) || json_is_string(stored))
            values->of[i] = (thock_value){.present = json_is_string(stored)};
        if (json_is_string(stored))
            thock_copy_text(values->of[i].text, sizeof values->of[i].text,
                            json_string_value(stored));
    }
}

static json_t *event_json(const thock_game *game, const thock_event *event)
{
    return json_pack(
        "{s:s, s:o*, s:I, s:I, s:o*, s:o*, s:o, s:o, s:o*, s:o*, s:o*, s:o*, s:s*, s:s*}", "kind",
        KINDS[event->kind], "pending", event->pending ? json_true() : NULL, "batch",
        (json_int_t)event->batch, "at_s", (json_int_t)event->at_s, "from", name_json(&event->from),
        "to", name_json(&event->to), "before", thock_values_json(game, &event->before), "after",
        thock_values_json(game, &event->after), "tuned", keys_json(game, event->tuned), "guessed",
        keys_json(game, event->guessed), "forgets", keys_json(game, event->forgets), "late_ms",
        event->late_ms != 0 ? json_real(event->late_ms) : NULL, "old_content", event->old_content,
        "new_content", event->new_content);
}

static char *read_content(const json_t *value)
{
    return json_is_string(value)
               ? thock_duplicate_text(json_string_value(value), json_string_length(value))
               : NULL;
}

static thock_event read_event(const thock_game *game, const json_t *stored)
{
    thock_event event = {.pending = json_is_true(json_object_get(stored, "pending")),
                         .batch = json_integer_value(json_object_get(stored, "batch")),
                         .at_s = json_integer_value(json_object_get(stored, "at_s")),
                         .from = read_name(json_object_get(stored, "from")),
                         .to = read_name(json_object_get(stored, "to")),
                         .tuned = read_keys(game, json_object_get(stored, "tuned")),
                         .guessed = read_keys(game, json_object_get(stored, "guessed")),
                         .forgets = read_keys(game, json_object_get(stored, "forgets")),
                         .late_ms = json_number_value(json_object_get(stored, "late_ms")),
                         .old_content = read_content(json_object_get(stored, "old_content")),
                         .new_content = read_content(json_object_get(stored, "new_content"))};
    for (size_t kind = 0; kind < THOCK_COUNT(KINDS); kind++)
        if (strcmp(thock_stored_text(stored, "kind"), KINDS[kind]) == 0)
            event.kind = (thock_event_kind)kind;
    thock_values_from_json(game, json_object_get(stored, "before"), &event.before);
    thock_values_from_json(game, json_object_get(stored, "after"), &event.after);
    return event;
}

static json_t *records_json(const thock_journal *journal)
{
    json_t *records = json_array();
    for (const thock_record *record = journal->records; record; record = record->next) {
        if (record->count == 0)
            continue;
        json_t *events = json_array();
        for (size_t i = 0; i < record->count; i++)
            json_array_append_new(events, event_json(record->game, &record->events[i]));
        json_array_append_new(records,
                              json_pack("{s:s, s:o, s:o}", "game", record->game->id, "file",
                                        thock_bytes_json(record->path.text), "events", events));
    }
    return records;
}

static thock_status read_record(thock_journal *journal, const json_t *stored, thock_error *error)
{
    const thock_game *game = thock_game_with_id(thock_stored_text(stored, "game"));
    if (!game)
        return thock_newer_version(thock_journal_path().text, error);
    thock_record *record =
        add_record(journal, game, thock_stored_bytes(json_object_get(stored, "file")));
    if (!record)
        return THOCK_OUT_OF_MEMORY(error);
    const json_t *events = json_object_get(stored, "events");
    thock_status status = THOCK_OK;
    for (size_t i = 0; status == THOCK_OK && i < json_array_size(events); i++) {
        thock_event event = read_event(game, json_array_get(events, i));
        event.pending &= i + 1 == json_array_size(events);
        status = thock_append_event(record, event, error);
    }
    return status;
}

static json_t *switches_json(const thock_journal *journal)
{
    json_t *switches = json_array();
    for (size_t i = 0; i < journal->switch_count; i++) {
        const thock_past_switch *past = &journal->switches[i];
        json_array_append_new(
            switches, json_pack("{s:I, s:o*, s:o*, s:o*, s:o*}", "batch", (json_int_t)past->batch,
                                "from", name_json(&past->from), "to", name_json(&past->to),
                                "former", name_json(&past->former), "being_undone",
                                past->is_being_undone ? json_true() : NULL));
    }
    return switches;
}

static thock_past_switch read_switch(const json_t *stored)
{
    return (thock_past_switch){json_integer_value(json_object_get(stored, "batch")),
                               read_name(json_object_get(stored, "from")),
                               read_name(json_object_get(stored, "to")),
                               read_name(json_object_get(stored, "former")),
                               json_is_true(json_object_get(stored, "being_undone"))};
}

static json_t *names_json(const thock_names *names)
{
    json_t *list = json_array();
    for (size_t i = 0; i < names->count; i++)
        json_array_append_new(list, name_json(&names->items[i]));
    return list;
}

static void read_names(const json_t *list, thock_names *names)
{
    for (size_t i = json_array_size(list); i-- > 0;)
        (void)thock_put_first(names, read_name(json_array_get(list, i)).text);
}

thock_path thock_journal_path(void)
{
    return thock_stored_path("journal.json");
}

thock_status thock_read_journal(thock_journal *journal, bool to_write, thock_error *error)
{
    memset(journal, 0, sizeof *journal);
    thock_path path = thock_journal_path();
    thock_status status = to_write ? thock_make_stored_folder(error) : THOCK_OK;
    if (status == THOCK_OK && to_write)
        status = thock_lock_file(path.text, &journal->lock, error);
    journal->is_locked = to_write && status == THOCK_OK;
    if (status == THOCK_OK)
        status = thock_read_stored(path.text, &FORMAT, &journal->stored, error);
    const json_t *root = journal->stored;
    journal->profile = read_name(json_object_get(root, "profile"));
    journal->followed_output = read_name(json_object_get(root, "followed_output"));
    journal->followed_profile = read_name(json_object_get(root, "followed_profile"));
    journal->last_batch = json_integer_value(json_object_get(root, "last_batch"));
    read_names(json_object_get(root, "used"), &journal->used);
    read_names(json_object_get(root, "unknown_outputs"), &journal->unknown_outputs);
    const json_t *switches = json_object_get(root, "switches");
    for (size_t i = 0; i < json_array_size(switches); i++)
        thock_add_switch(journal, read_switch(json_array_get(switches, i)));
    const json_t *records = json_object_get(root, "files");
    for (size_t i = 0; status == THOCK_OK && i < json_array_size(records); i++)
        status = read_record(journal, json_array_get(records, i), error);
    return status;
}

thock_status thock_write_journal(thock_journal *journal, thock_error *error)
{
    json_t *root =
        json_pack("{s:s, s:i, s:o*, s:o*, s:o*, s:I, s:o, s:o, s:o, s:o}", "format", FORMAT.name,
                  "version", FORMAT.version, "profile", name_json(&journal->profile),
                  "followed_output", name_json(&journal->followed_output), "followed_profile",
                  name_json(&journal->followed_profile), "last_batch",
                  (json_int_t)journal->last_batch, "used", names_json(&journal->used),
                  "unknown_outputs", names_json(&journal->unknown_outputs), "switches",
                  switches_json(journal), "files", records_json(journal));
    if (!root)
        return THOCK_OUT_OF_MEMORY(error);
    thock_status status = json_equal(root, journal->stored)
                              ? THOCK_OK
                              : thock_write_stored(thock_journal_path().text, &FORMAT, root, error);
    json_decref(status == THOCK_OK ? journal->stored : root);
    if (status == THOCK_OK)
        journal->stored = root;
    return status;
}

void thock_close_journal(thock_journal *journal)
{
    while (journal->records) {
        thock_record *record = journal->records;
        journal->records = record->next;
        while (record->count > 0)
            thock_drop_event(record, record->count - 1);
        free(record->events);
        free(record);
    }
    json_decref(journal->stored);
    journal->stored = NULL;
    if (journal->is_locked)
        thock_os_drop_lock(&journal->lock);
    journal->is_locked = false;
}
