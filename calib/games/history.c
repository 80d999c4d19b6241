#include "calib/games/history.h"

#include "calib/games/engine_file.h"
#include "calib/games/stored.h"
#include "calib/support/text.h"

#include <stdlib.h>
#include <string.h>

static const thock_stored_format FORMAT = {
    "thock-undo", 2, "The game would keep its values, but thock could not undo earlier changes."};

thock_path thock_backup_path(const char *path)
{
    thock_path real = thock_real_path(path);
    return thock_make_path("%s.thock-backup", real.text);
}

static thock_path history_path(const char *path)
{
    thock_path real = thock_real_path(path);
    return thock_make_path("%s.thock-undo", real.text);
}

bool thock_same_bytes(const thock_bytes *first, const thock_bytes *second)
{
    return first->size == second->size && memcmp(first->data, second->data, first->size) == 0;
}

json_t *thock_content_json(const thock_bytes *content)
{
    char *text = thock_escape_bytes(content->data, content->size);
    json_t *write = json_pack("{s:s}", "content", text);
    free(text);
    return write;
}

/* Version 1 kept one write: the backup, and an INI file that named its keys unless it set all. */
static thock_status read_first_version(const thock_game *game, const char *backup,
                                       const thock_settings *named, json_t *writes,
                                       thock_error *error)
{
    if (game->kind == THOCK_GAME_ENGINE) {
        thock_bytes content = {0};
        thock_status status = thock_read_engine_file(backup, false, &content, error);
        if (status == THOCK_OK)
            json_array_append_new(writes, thock_content_json(&content));
        free(content.data);
        return status;
    }
    thock_settings then;
    thock_status status = thock_settings_read(backup, game->syntax, &then, error);
    if (status == THOCK_OK)
        status = thock_check_game_settings(game, &then, backup, error);
    if (status == THOCK_OK) {
        thock_values values = thock_read_values(game, &then);
        json_t *before = thock_values_json(game, &values);
        for (size_t i = 0; named && i < thock_game_key_count(game); i++)
            if (!thock_settings_find(named, "changed", game->keys[i].name))
                json_object_del(before, game->keys[i].name);
        json_array_append_new(writes, json_pack("{s:o}", "before", before));
    }
    thock_settings_free(&then);
    return status;
}

thock_status thock_open_history(const thock_game *game, const char *path, thock_history *history,
                                thock_error *error)
{
    thock_path list = history_path(path), backup = thock_backup_path(path);
    thock_settings as_ini;
    (void)thock_settings_read(list.text, (thock_settings_syntax){.format = THOCK_SETTINGS_INI},
                              &as_ini, NULL);
    bool names_keys = thock_settings_find(&as_ini, "", "version") != NULL;
    thock_status status =
        thock_read_stored(names_keys ? "" : list.text, &FORMAT, &history->root, error);
    history->writes = thock_stored_member(history->root, "writes", JSON_ARRAY);
    if (status == THOCK_OK && (names_keys || !thock_is_file(list.text)) &&
        thock_is_file(backup.text))
        status = read_first_version(game, backup.text, names_keys ? &as_ini : NULL, history->writes,
                                    error);
    thock_settings_free(&as_ini);
    return status;
}

void thock_close_history(thock_history *history)
{
    json_decref(history->root);
    *history = (thock_history){0};
}

/* A new list takes the permissions of `path`, which may not exist yet for a typed-in game. An old
 * one keeps its own: it would stay read-only after the game's file was made writable again. */
static thock_status save(const thock_history *history, const char *path, thock_error *error)
{
    thock_path list = history_path(path);
    const char *like_path = thock_is_file(path) && !thock_is_file(list.text) ? path : NULL;
    if (json_array_size(history->writes) > 0)
        return thock_write_stored(list.text, &FORMAT, history->root, like_path, error);
    (void)thock_os_remove(list.text);
    return THOCK_OK;
}

/* The two oldest become one, which still leads to the player's own values. */
static void merge_oldest(json_t *writes)
{
    json_t *first = json_array_get(writes, 0), *second = json_array_get(writes, 1);
    json_object_update_missing(json_object_get(first, "before"), json_object_get(second, "before"));
    json_object_update_missing(first, second);
    json_array_remove(writes, 1);
}

/* The new backup takes the old one's place only once the file is written. */
static thock_status replace_with_backup(thock_export_plan *plan, const char *path,
                                        const thock_bytes *before, const thock_bytes *after,
                                        thock_error *error)
{
    if (plan->by_hand || plan->game->holds_password)
        return thock_write_file(path, after->data, after->size, error);
    thock_path backup = thock_backup_path(path), pending = thock_make_path("%s.new", backup.text);
    (void)thock_os_remove(pending.text);
    int failure = thock_os_replace_file(pending.text, before->data, before->size, path);
    if (failure)
        return thock_file_error(error, "back up", path, failure);
    thock_status status = thock_write_file(path, after->data, after->size, error);
    if (status == THOCK_OK && thock_os_rename(pending.text, backup.text) == 0)
        thock_copy_text(plan->backup, sizeof plan->backup, backup.text);
    else
        (void)thock_os_remove(pending.text);
    return status;
}

/* The history is written first. If the file never follows, an undo passes over that write. */
thock_status thock_write_undoably(thock_export_plan *plan, const char *path, json_t *write,
                                  const thock_bytes *before, const thock_bytes *after,
                                  thock_error *error)
{
    thock_history history;
    thock_status status = thock_open_history(plan->game, path, &history, error);
    if (status == THOCK_OK && json_array_append(history.writes, write) != 0)
        status = THOCK_OUT_OF_MEMORY(error);
    json_decref(write);
    if (status == THOCK_OK) {
        while (json_array_size(history.writes) > THOCK_MAX_WRITES)
            merge_oldest(history.writes);
        status = save(&history, path, error);
    }
    if (status == THOCK_OK) {
        status = replace_with_backup(plan, path, before, after, error);
        plan->written = status == THOCK_OK;
        if (!plan->written) {
            json_array_remove(history.writes, json_array_size(history.writes) - 1);
            (void)save(&history, path, NULL);
        }
    }
    thock_close_history(&history);
    return status;
}

thock_status thock_write_undone(thock_export_plan *plan, const char *path,
                                const thock_bytes *restored, thock_error *error)
{
    thock_history history;
    thock_status status = thock_open_history(plan->game, path, &history, error);
    if (status == THOCK_OK && json_array_size(history.writes) != plan->writes_found)
        status = THOCK_FAIL(error, THOCK_BAD_FILE,
                            "Another thock has just changed %s. Look at it, and try again.", path);
    if (status == THOCK_OK)
        status = thock_write_file(path, restored->data, restored->size, error);
    if (status == THOCK_OK) {
        plan->written = true;
        thock_path backup = thock_backup_path(path);
        (void)thock_os_remove(backup.text); /* it may hold a token, and has no further use */
        while (json_array_size(history.writes) > plan->writes_left)
            json_array_remove(history.writes, plan->writes_left);
        (void)save(&history, path, NULL); /* or else the next undo passes over what is undone */
    }
    thock_close_history(&history);
    return status;
}
