#include "calib/games/memory.h"

#include "calib/games/stored.h"
#include "calib/support/text.h"

#include <stdlib.h>
#include <string.h>

/* A player may tune a game to the very value that it has on a profile this close. Further off,
 * such a match means that the old values were put back. */
enum { WIDEST_TUNING_MS = 25 };

static const char FILE_NAME[] = "set-ups.json";
static const thock_stored_format FORMAT = {
    "thock-set-ups", 1,
    "Your games would keep their values, but thock would forget those for your other profiles."};

thock_status thock_open_memory(thock_memory *memory, bool to_write, thock_error *error)
{
    *memory = (thock_memory){0};
    thock_path path = thock_stored_path(FILE_NAME);
    if (to_write) {
        thock_status status = thock_make_stored_folder(error);
        if (status == THOCK_OK)
            status = thock_lock_file(path.text, &memory->lock, error);
        if (status != THOCK_OK)
            return status;
        memory->locked = true;
    }
    return thock_read_stored(path.text, &FORMAT, &memory->root, error);
}

thock_status thock_save_memory(thock_memory *memory, thock_error *error)
{
    thock_path path = thock_stored_path(FILE_NAME);
    return thock_write_stored(path.text, &FORMAT, memory->root, NULL, error);
}

void thock_close_memory(thock_memory *memory)
{
    json_decref(memory->root);
    if (memory->locked)
        thock_os_drop_lock(&memory->lock);
    *memory = (thock_memory){0};
}

const char *thock_last_profile(const thock_memory *memory)
{
    return thock_stored_text(memory->root, "profile");
}

void thock_set_last_profile(thock_memory *memory, const char *profile)
{
    json_object_set_new(memory->root, "profile", json_string(profile));
}

json_t *thock_switches(thock_memory *memory)
{
    return thock_stored_member(memory->root, "switches", JSON_ARRAY);
}

/* By the file and not the game, so that two installs each keep their own values. */
static json_t *record_of(thock_memory *memory, const thock_game *game, const thock_game_file *file,
                         bool make)
{
    thock_path name =
        file->by_hand ? thock_make_path("%s", game->id) : thock_real_path(file->path.text);
    char *key = thock_escape_bytes(name.text, strlen(name.text));
    json_t *records = thock_stored_member(memory->root, "games", JSON_OBJECT);
    json_t *record =
        make ? thock_stored_member(records, key, JSON_OBJECT) : json_object_get(records, key);
    free(key);
    return record;
}

static thock_values stored_values(const thock_game *game, const json_t *object, const char *name)
{
    thock_values values = {0};
    thock_values_from_json(game, json_object_get(object, name), &values);
    return values;
}

static void arrive(json_t *record, bool untuned)
{
    json_t *move = json_object_get(record, "move");
    json_object_set_new(record, "came_from", json_string(thock_stored_text(record, "profile")));
    json_object_set_new(record, "profile", json_string(thock_stored_text(move, "profile")));
    json_object_set(record, "seen", json_object_get(move, "values"));
    json_object_set_new(record, "untuned", json_boolean(untuned));
    json_object_del(record, "move");
}

/* Brings a record up to date with what the game's file shows. */
static void settle(json_t *record, const thock_game *game, const thock_game_file *file)
{
    thock_values present = thock_read_values(game, &file->settings);
    thock_values seen = stored_values(game, record, "seen");
    const json_t *move = json_object_get(record, "move");
    if (move) {
        /* It was written just before a crash, or the player has made the move by hand. */
        thock_values wanted = stored_values(game, move, "values");
        if (thock_values_gap_ms(game, file, &present, &wanted) <
            thock_values_gap_ms(game, file, &present, &seen))
            arrive(record, false);
        return;
    }
    const char *came_from = thock_stored_text(record, "came_from");
    json_t *remembered = json_object_get(record, "values");
    thock_values former = stored_values(game, remembered, came_from);
    if (json_object_get(remembered, came_from) &&
        thock_values_gap_ms(game, file, &present, &former) == 0 &&
        thock_values_gap_ms(game, file, &present, &seen) > WIDEST_TUNING_MS) {
        /* The game was running unseen, and has saved its old values over thock's. */
        json_object_set(record, "seen", json_object_get(remembered, came_from));
        json_object_set_new(record, "profile", json_string(came_from));
        json_object_del(record, "came_from");
    }
}

thock_standing thock_standing_of(thock_memory *memory, const thock_game *game,
                                 const thock_game_file *file)
{
    json_t *record = record_of(memory, game, file, false);
    if (file->by_hand && file->settings.entry_count == 1) /* its version, and no value any more */
        json_object_clear(record);
    thock_standing standing = {.recorded = json_object_get(record, "profile") != NULL};
    if (file->settings.text && json_object_get(record, "seen")) {
        settle(record, game, file);
        thock_values present = thock_read_values(game, &file->settings);
        thock_values seen = stored_values(game, record, "seen");
        standing.retuned = thock_values_gap_ms(game, file, &present, &seen) > 0;
    }
    thock_copy_text(standing.profile, sizeof standing.profile,
                    standing.recorded ? thock_stored_text(record, "profile")
                                      : thock_last_profile(memory));
    return standing;
}

bool thock_recall(thock_memory *memory, const thock_game *game, const thock_game_file *file,
                  const char *profile, thock_values *values)
{
    const json_t *remembered = json_object_get(record_of(memory, game, file, false), "values");
    *values = stored_values(game, remembered, profile);
    return json_is_object(json_object_get(remembered, profile));
}

void thock_note_move(thock_memory *memory, const thock_game_file *file,
                     const thock_export_plan *plan)
{
    const thock_game *game = plan->game;
    bool retuned = thock_standing_of(memory, game, file).retuned;
    json_t *record = record_of(memory, game, file, true);
    json_object_set_new(record, "game", json_string(game->id));
    if (strcmp(thock_stored_text(record, "profile"), plan->from) != 0)
        json_object_del(record, "came_from");
    json_object_set_new(record, "profile", json_string(plan->from));
    if (!file->settings.text)
        return;
    json_object_del(record, "move");
    bool stays = strcmp(plan->from, plan->to) == 0;
    bool untuned = json_is_true(json_object_get(record, "untuned")) && !retuned;
    bool worth_keeping = !untuned && (retuned || !plan->takes_back);
    thock_values present = thock_read_values(game, &file->settings);
    if (worth_keeping && (retuned || !stays))
        json_object_set_new(thock_stored_member(record, "values", JSON_OBJECT), plan->from,
                            thock_values_json(game, &present));
    json_object_set_new(record, "seen", thock_values_json(game, &present));
    json_object_set_new(record, "untuned", json_boolean(untuned));
    if (!stays)
        json_object_set_new(record, "move",
                            json_pack("{s:s, s:o}", "profile", plan->to, "values",
                                      thock_values_json(game, &plan->after)));
}

void thock_confirm_move(thock_memory *memory, const thock_game_file *file,
                        const thock_export_plan *plan)
{
    json_t *record = record_of(memory, plan->game, file, false);
    if (json_object_get(record, "move"))
        arrive(record, plan->basis == THOCK_BASIS_UNTUNED);
}

void thock_claim_unplaced_values(thock_memory *memory, const thock_game *game,
                                 const thock_game_file *file, const char *profile)
{
    json_t *remembered = json_object_get(record_of(memory, game, file, false), "values");
    if (json_object_get(remembered, "") && !json_object_get(remembered, profile))
        json_object_set(remembered, profile, json_object_get(remembered, ""));
}

void thock_forget_standing(thock_memory *memory, const thock_game *game,
                           const thock_game_file *file, const char *profile)
{
    json_t *record = record_of(memory, game, file, false);
    json_object_del(json_object_get(record, "values"), profile);
    json_object_del(record, "came_from");
    json_object_del(record, "move");
    json_object_del(record, "profile");
}

thock_path thock_chosen_place(const thock_game *game)
{
    thock_memory memory;
    (void)thock_open_memory(&memory, false, NULL);
    size_t size;
    char *bytes = thock_unescape_bytes(
        thock_stored_text(json_object_get(memory.root, "places"), game->id), &size);
    thock_path place = thock_make_path("%s", bytes ? bytes : "");
    free(bytes);
    thock_close_memory(&memory);
    return place;
}

thock_status thock_choose_place(const thock_game *game, const char *place, thock_error *error)
{
    thock_game_file file;
    thock_memory memory = {0};
    thock_status status = thock_open_game_file(game, place, &file, NULL, error);
    thock_close_game_file(&file);
    if (status == THOCK_OK)
        status = thock_open_memory(&memory, true, error);
    if (status == THOCK_OK) {
        thock_path real = thock_real_path(place);
        char *text = thock_escape_bytes(real.text, strlen(real.text));
        json_object_set_new(thock_stored_member(memory.root, "places", JSON_OBJECT), game->id,
                            json_string(text));
        free(text);
        status = thock_save_memory(&memory, error);
    }
    thock_close_memory(&memory);
    return status;
}
