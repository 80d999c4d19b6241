/* Writes a plan. */
#include "calib/export/export.h"

#include "calib/export/backup.h"
#include "calib/export/engines.h"
#include "calib/export/values.h"

#include <stdlib.h>
#include <string.h>

static thock_status check_unmoved(const thock_export_plan *plan, const thock_settings *settings,
                                  thock_error *error)
{
    const thock_game_key *key = plan->game->keys;
    for (size_t i = 0; i < plan->change_count; i++) {
        while (key->name != plan->changes[i].key)
            key++;
        thock_export_change now = thock_begin_change(plan->game, settings, key);
        if (strcmp(now.old_text, plan->changes[i].old_text) != 0)
            return THOCK_FAIL(error, THOCK_BAD_FILE,
                              "%s in %s has changed since it was shown. Close %s and try again.",
                              key->name, plan->path, plan->game->name);
    }
    return thock_check_game_settings(plan->game, settings, plan->path, error);
}

/* The file is read anew, since the game saves it when the player closes it after the preview. */
static thock_status apply_to_game(thock_export_plan *plan, thock_error *error)
{
    thock_settings before, after = {0};
    thock_status status = thock_settings_read(plan->path, plan->game->syntax, &before, error);
    if (status == THOCK_OK)
        status = check_unmoved(plan, &before, error);
    if (status == THOCK_OK)
        status = thock_settings_copy(&before, &after, error);
    for (size_t i = 0; status == THOCK_OK && i < plan->change_count; i++)
        status = thock_settings_set(&after, plan->game->section, plan->changes[i].key,
                                    plan->changes[i].new_text, error);
    if (status == THOCK_OK)
        status = thock_write_with_backup(plan, &before.raw, &after.raw, error);
    thock_settings_free(&before);
    thock_settings_free(&after);
    return status;
}

static thock_status apply_to_engine(thock_export_plan *plan, thock_error *error)
{
    thock_bytes before, after = {plan->content, strlen(plan->content)};
    thock_status status = thock_read_engine_file(plan->path, &before, error);
    if (status == THOCK_NOT_FOUND) {
        status = thock_write_file(plan->path, after.data, after.size, error);
        plan->written = status == THOCK_OK;
    } else if (status == THOCK_OK && !thock_same_bytes(&before, &after)) {
        status = thock_write_with_backup(plan, &before, &after, error);
    }
    free(before.data);
    return status;
}

thock_status thock_export_apply(thock_export_plan *plan, thock_error *error)
{
    if (plan->game->kind == THOCK_GAME_ENGINE)
        return apply_to_engine(plan, error);
    if (plan->game->kind == THOCK_GAME_TYPE_IN)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "%s has no file that thock can edit. Type the value into the game.",
                          plan->game->name);
    return plan->change_count > 0 ? apply_to_game(plan, error) : THOCK_OK;
}
