/* Writes a plan. The file is read anew under its lock, since the game saves it when the player
 * closes it after the preview. */
#include "calib/games/planner.h"

#include "calib/games/engine_file.h"
#include "calib/games/history.h"
#include "calib/games/running.h"
#include "calib/games/stored.h"
#include "calib/support/text.h"

#include <stdlib.h>
#include <string.h>

static thock_status reopen(const thock_export_plan *plan, thock_game_file *file, thock_error *error)
{
    const thock_game *game = plan->game;
    const char *given = plan->given.text[0] ? plan->given.text : NULL;
    thock_status status = plan->by_hand ? thock_open_by_hand(game, file, error)
                                        : thock_open_game_file(game, given, file, NULL, error);
    bool same = plan->by_hand || strcmp(file->path.text, plan->path) == 0;
    for (size_t i = 0; i < plan->change_count; i++) {
        const thock_export_change *change = &plan->changes[i];
        thock_value now = thock_read_value(game, &file->settings, &game->keys[change->index]);
        same &= strcmp(now.text, change->old_text) == 0;
    }
    if (status == THOCK_OK && !same)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s's settings have changed since they were shown. Close the game and "
                          "try again.",
                          game->name);
    return status;
}

/* A key that was absent goes again if it can, and otherwise gets the game's default. */
static thock_status set_new_values(const thock_export_plan *plan, thock_settings *settings,
                                   thock_error *error)
{
    thock_status status = THOCK_OK;
    for (size_t i = 0; status == THOCK_OK && i < plan->change_count; i++) {
        const thock_export_change *change = &plan->changes[i];
        const char *section = plan->game->section, *key = plan->game->keys[change->index].name;
        if (plan->after.of[change->index].present || !thock_settings_remove(settings, section, key))
            status = thock_settings_set(settings, section, key, change->new_text, error);
    }
    return status;
}

/* Whether the backup has the values that the undo wants, and the rest of the present file. */
static bool backup_fits(const thock_export_plan *plan, const thock_settings *backup,
                        const thock_settings *now)
{
    const thock_game *game = plan->game;
    thock_settings redone;
    bool fits = thock_settings_copy(backup, &redone, NULL) == THOCK_OK;
    for (size_t i = 0; fits && i < plan->change_count; i++) {
        const thock_export_change *change = &plan->changes[i];
        const thock_game_key *key = &game->keys[change->index];
        thock_value then = thock_read_value(game, backup, key);
        fits = thock_same_value(&then, &plan->after.of[change->index]) &&
               thock_settings_set(&redone, game->section, key->name, change->old_text, NULL) ==
                   THOCK_OK;
    }
    fits = fits && thock_same_bytes(&redone.raw, &now->raw);
    thock_settings_free(&redone);
    return fits;
}

/* The backup, where it fits, also restores a value that was spelt in an unusual way. */
static thock_status write_undo(thock_export_plan *plan, const thock_game_file *file,
                               const thock_settings *changed, thock_error *error)
{
    thock_path path = thock_backup_path(file->path.text);
    thock_settings backup;
    bool has_backup = thock_settings_read(path.text, plan->game->syntax, &backup, NULL) == THOCK_OK;
    bool whole = has_backup && backup_fits(plan, &backup, &file->settings);
    if (has_backup && !whole)
        THOCK_NOTIFY(&plan->notes, NOTICE_OTHER_CHANGES_KEPT);
    thock_status status =
        thock_write_undone(plan, file->path.text, whole ? &backup.raw : &changed->raw, error);
    thock_settings_free(&backup);
    return status;
}

static json_t *describe_write(const thock_export_plan *plan, const thock_game_file *file)
{
    json_t *before = json_object();
    for (size_t i = 0; i < plan->change_count; i++) {
        const thock_game_key *key = &plan->game->keys[plan->changes[i].index];
        thock_value value = thock_read_value(plan->game, &file->settings, key);
        json_object_set_new(before, key->name, thock_value_json(&value));
    }
    bool leaves_profile = plan->moves && strcmp(plan->from, plan->to) != 0;
    return json_pack("{s:o, s:s*}", "before", before, "profile",
                     leaves_profile ? plan->from : NULL);
}

static thock_status write_values(thock_export_plan *plan, const thock_game_file *file,
                                 thock_error *error)
{
    if (plan->change_count == 0 && plan->basis != THOCK_BASIS_UNDO)
        return THOCK_OK;
    thock_settings changed;
    thock_status status = thock_settings_copy(&file->settings, &changed, error);
    if (status == THOCK_OK)
        status = set_new_values(plan, &changed, error);
    if (status == THOCK_OK && plan->basis == THOCK_BASIS_UNDO)
        status = write_undo(plan, file, &changed, error);
    else if (status == THOCK_OK)
        status = thock_write_undoably(plan, file->path.text, describe_write(plan, file),
                                      &file->settings.raw, &changed.raw, error);
    thock_settings_free(&changed);
    return status;
}

static thock_status move_and_write(thock_export_plan *plan, const thock_game_file *file,
                                   thock_memory *memory, thock_error *error)
{
    if (!plan->moves)
        return write_values(plan, file, error);
    if (!plan->from[0])
        thock_copy_text(plan->from, sizeof plan->from,
                        thock_standing_of(memory, plan->game, file).profile);
    thock_note_move(memory, file, plan);
    thock_status status = thock_save_memory(memory, error);
    if (status == THOCK_OK)
        status = write_values(plan, file, error);
    if (status != THOCK_OK)
        return status;
    thock_confirm_move(memory, file, plan);
    (void)thock_save_memory(memory, NULL); /* or else the game's values tell */
    return THOCK_OK;
}

static thock_status check_writable(const thock_export_plan *plan, thock_error *error)
{
    const thock_game *game = plan->game;
    for (size_t i = 0; plan->by_hand && i < plan->change_count; i++)
        if (plan->changes[i].relative || !game->menu)
            return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                              "thock does not know %s's present value, so it has nothing to "
                              "record. Type the change into the game.",
                              game->name);
    if (plan->by_hand)
        return thock_make_stored_folder(error);
    /* A file that was named by hand may be a copy, which the running game does not touch. */
    thock_path usual;
    bool in_use = !plan->given.text[0] || (thock_game_find_settings(game, NULL, &usual) &&
                                           thock_os_same_file(usual.text, plan->path));
    if (plan->change_count > 0 && in_use && thock_game_is_running(game))
        return THOCK_FAIL(error, THOCK_NOT_READY,
                          "%s is running, so it was left for later. Close it and try again.",
                          game->name);
    return THOCK_OK;
}

static thock_status apply_to_game(thock_export_plan *plan, thock_memory *memory, thock_error *error)
{
    thock_game_file file = {0};
    thock_status status = reopen(plan, &file, error);
    if (status == THOCK_OK)
        status = move_and_write(plan, &file, memory, error);
    thock_close_game_file(&file);
    return status;
}

static thock_status restore_engine(thock_export_plan *plan, thock_error *error)
{
    thock_history history;
    thock_bytes then = {0};
    thock_status status = thock_open_history(plan->game, plan->path, &history, error);
    const json_t *content =
        json_object_get(json_array_get(history.writes, plan->writes_left), "content");
    if (status == THOCK_OK && !json_is_string(content))
        status = THOCK_FAIL(error, THOCK_BAD_FILE,
                            "thock has no earlier export of %s to go back to.", plan->path);
    if (status == THOCK_OK) {
        then.data = thock_unescape_bytes(json_string_value(content), &then.size);
        if (then.data)
            status = thock_write_undone(plan, plan->path, &then, error);
        else
            status = THOCK_OUT_OF_MEMORY(error);
    }
    free(then.data);
    thock_close_history(&history);
    return status;
}

static thock_status apply_to_engine(thock_export_plan *plan, thock_error *error)
{
    if (plan->basis == THOCK_BASIS_UNDO)
        return restore_engine(plan, error);
    thock_bytes before, after = {plan->content, strlen(plan->content)};
    thock_status status = thock_read_engine_file(plan->path, plan->force, &before, error);
    if (status == THOCK_NOT_FOUND) {
        status = thock_write_file(plan->path, after.data, after.size, error);
        plan->written = status == THOCK_OK;
    } else if (status == THOCK_OK && !thock_same_bytes(&before, &after)) {
        status = thock_write_undoably(plan, plan->path, thock_content_json(&before), &before,
                                      &after, error);
    }
    free(before.data);
    return status;
}

thock_status thock_apply_with_memory(thock_export_plan *plan, thock_memory *memory,
                                     thock_error *error)
{
    bool is_engine = plan->game->kind == THOCK_GAME_ENGINE;
    thock_status status = is_engine ? THOCK_OK : check_writable(plan, error);
    if (status != THOCK_OK)
        return status;
    if (!is_engine && plan->change_count == 0 && plan->basis != THOCK_BASIS_UNDO)
        return apply_to_game(plan, memory, error); /* its folder need not be writable */
    thock_path locked =
        plan->by_hand ? thock_stored_path(plan->game->id) : thock_real_path(plan->path);
    thock_file_lock lock;
    status = thock_lock_file(locked.text, &lock, error);
    if (status != THOCK_OK)
        return status;
    status = is_engine ? apply_to_engine(plan, error) : apply_to_game(plan, memory, error);
    thock_os_drop_lock(&lock);
    return status;
}

thock_status thock_export_apply(thock_export_plan *plan, thock_error *error)
{
    thock_memory memory = {0};
    thock_status status = plan->moves ? thock_open_memory(&memory, true, error) : THOCK_OK;
    if (status == THOCK_OK)
        status = thock_apply_with_memory(plan, &memory, error);
    thock_close_memory(&memory);
    return status;
}
