/* Takes the last change back. A game saves its file anew on each run, so the backup is put back
 * whole only if nothing else has changed; otherwise it supplies just the values. */
#include "calib/export/export.h"

#include "calib/export/backup.h"
#include "calib/export/engines.h"
#include "calib/export/values.h"
#include "calib/support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum { AS_NOW, AS_BEFORE } which_values;

static thock_status set_values(thock_settings *settings, const thock_export_plan *reversals,
                               which_values which, thock_error *error)
{
    thock_status status = THOCK_OK;
    for (size_t i = 0; status == THOCK_OK && i < reversals->change_count; i++) {
        const thock_export_change *change = &reversals->changes[i];
        status = thock_settings_set(settings, reversals->game->section, change->key,
                                    which == AS_NOW ? change->old_text : change->new_text, error);
    }
    return status;
}

/* From each value now to the one in the backup; or to the one that the game used for lack of it. */
static void list_reversals(const thock_game_file *now, const thock_game_file *then,
                           thock_export_plan *plan)
{
    const thock_game *game = plan->game;
    for (size_t i = 0; i < thock_game_key_count(game); i++) {
        const thock_game_key *key = &game->keys[i];
        thock_export_change change = thock_begin_change(game, &now->settings, key);
        thock_export_change former = thock_begin_change(game, &then->settings, key);
        bool same = change.has_old == former.has_old && !strcmp(change.old_text, former.old_text);
        if (same || !thock_backup_covers(plan->path, key->name))
            continue;
        double former_ms = thock_present_ms(game, then, key);
        thock_number_text text =
            thock_value_text(isnan(former_ms) ? key->default_ms : former_ms, key->form);
        bool plain = former.old_text[0] && !isnan(former_ms) &&
                     !former.old_text[strspn(former.old_text, "+-.0123456789")];
        thock_copy_text(change.new_text, sizeof change.new_text,
                        plain ? former.old_text : text.text);
        thock_copy_text(change.meaning, sizeof change.meaning,
                        plain ? "as in the backup" : "what the game used, for lack of a value");
        plan->changes[plan->change_count++] = change;
    }
}

/* Whether the backup, given the present values, is the present file. */
static bool only_values_differ(const thock_settings *now, const thock_settings *then,
                               const thock_export_plan *plan)
{
    thock_settings redone;
    bool same = thock_settings_copy(then, &redone, NULL) == THOCK_OK &&
                set_values(&redone, plan, AS_NOW, NULL) == THOCK_OK &&
                thock_same_bytes(&redone.raw, &now->raw);
    thock_settings_free(&redone);
    return same;
}

static thock_status restore_game(thock_game_file *file, const char *backup, thock_export_plan *plan,
                                 thock_error *error)
{
    thock_game_file then = {.beneath = file->beneath};
    thock_status status = thock_settings_read(backup, plan->game->syntax, &then.settings, error);
    if (status == THOCK_OK)
        status = thock_check_game_settings(plan->game, &then.settings, backup, error);
    if (status == THOCK_OK) {
        list_reversals(file, &then, plan);
        const thock_bytes *restored = &then.settings.raw;
        if (!only_values_differ(&file->settings, &then.settings, plan)) {
            thock_warn(&plan->notes, "other_changes_kept",
                       "The file has been saved since. Only the offsets went back.");
            status = set_values(&file->settings, plan, AS_BEFORE, error);
            restored = &file->settings.raw;
        }
        if (status == THOCK_OK)
            status = thock_write_file(plan->path, restored->data, restored->size, error);
    }
    thock_settings_free(&then.settings);
    return status;
}

static thock_status restore_engine(const char *backup, thock_export_plan *plan, thock_error *error)
{
    thock_bytes now, then = {0};
    thock_status status = thock_read_engine_file(plan->path, &now, error);
    if (status == THOCK_OK)
        status = thock_read_engine_file(backup, &then, error);
    if (status == THOCK_OK)
        status = thock_write_file(plan->path, then.data, then.size, error);
    free(now.data);
    free(then.data);
    return status;
}

static thock_status restore(thock_game_file *file, thock_export_plan *plan, thock_error *error)
{
    thock_path backup = thock_backup_path(plan->path);
    if (!thock_is_file(backup.text))
        return THOCK_FAIL(error, THOCK_NOT_FOUND,
                          "There is nothing to undo: %s has no backup. A --write that changes a "
                          "file makes one, and --undo uses it up.",
                          plan->path);
    thock_status status = plan->game->kind == THOCK_GAME_ENGINE
                              ? restore_engine(backup.text, plan, error)
                              : restore_game(file, backup.text, plan, error);
    if (status != THOCK_OK)
        return status;
    plan->written = true;
    thock_remove_backup(plan->path); /* it may hold a token, and has no further use */
    thock_copy_text(plan->verdict, sizeof plan->verdict, "The last change is taken back.");
    return THOCK_OK;
}

thock_status thock_export_undo(const thock_game *game, const char *settings_path,
                               thock_export_plan *plan, thock_error *error)
{
    *plan = (thock_export_plan){.game = game};
    if (game->kind == THOCK_GAME_TYPE_IN)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "thock changes no file of %s's. Type the old value into the game.",
                          game->name);
    thock_game_file file = {.path = thock_engine_path(game, settings_path)};
    thock_status status = THOCK_OK;
    if (game->kind == THOCK_GAME_FILE) {
        status = thock_open_game_file(game, settings_path, &file, &plan->warnings, error);
        thock_note_close_game(game, &plan->notes);
    }
    thock_copy_text(plan->path, sizeof plan->path, file.path.text);
    if (status == THOCK_OK)
        status = restore(&file, plan, error);
    thock_close_game_file(&file);
    return status;
}
