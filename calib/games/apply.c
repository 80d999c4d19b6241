/* Writes a plan. The file is read anew, since the game saves it when the player closes it after the
 * preview. */
#include "calib/games/locate.h"
#include "calib/games/planner.h"

#include <string.h>

thock_status thock_stage_plan(thock_planner *work, int64_t batch, thock_error *error)
{
    const thock_export_plan *plan = work->plan;
    thock_drop_pending(work->record);
    thock_status status =
        plan->anchors ? thock_assign_profile(work->record, plan->from, plan->anchors, 0, error)
                      : THOCK_OK;
    thock_event event = {.kind = plan->basis == THOCK_BASIS_UNDO ? THOCK_UNDONE : THOCK_WRITTEN,
                         .pending = true,
                         .batch = batch,
                         .from = thock_name_of(plan->from),
                         .to = thock_name_of(plan->to),
                         .before = thock_read_values(&work->file),
                         .after = plan->after,
                         .tuned = plan->tuned,
                         .guessed = plan->guessed,
                         .forgets = plan->forgets,
                         .late_ms = plan->late_ms};
    if (status != THOCK_OK || thock_is_idle(plan))
        return status;
    status = thock_append_event(work->record, event, error);
    if (!thock_respelt_keys(&event.before, &event.after))
        thock_confirm_pending(work->record);
    return status;
}

static thock_status refuse_changed(const thock_export_plan *plan, thock_error *error)
{
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "%s's settings have changed since they were shown. Close the game and try "
                      "again.",
                      plan->game->name);
}

static bool is_as_shown(const thock_export_plan *plan, const thock_game_file *file)
{
    bool same = plan->by_hand || strcmp(file->path.text, plan->path) == 0;
    for (size_t i = 0; i < plan->change_count; i++) {
        const thock_export_change *change = &plan->changes[i];
        const thock_game_key *key = &plan->game->keys[change->index];
        same &= strcmp(thock_read_value(file, key).text, change->old_text) == 0;
    }
    return same;
}

/* A key that was absent goes again if it can, and otherwise gets the game's default. A former value
 * goes back as it was spelt, if the file can hold that. */
static thock_status set_new_values(const thock_export_plan *plan, thock_settings *settings,
                                   thock_error *error)
{
    thock_status status = THOCK_OK;
    for (size_t i = 0; status == THOCK_OK && i < plan->change_count; i++) {
        const thock_export_change *change = &plan->changes[i];
        const char *section = plan->game->section, *key = plan->game->keys[change->index].name;
        const thock_value *after = &plan->after.of[change->index];
        if (after->present
                ? thock_settings_set(settings, section, key, after->text, NULL) != THOCK_OK
                : !thock_settings_remove(settings, section, key))
            status = thock_settings_set(settings, section, key, change->new_text, error);
    }
    return status;
}

static const char *given_path(const thock_export_plan *plan)
{
    return plan->given.text[0] ? plan->given.text : NULL;
}

thock_status thock_commit_plan(thock_export_plan *plan, thock_journal *journal, thock_error *error)
{
    if (plan->change_count == 0)
        return THOCK_OK;
    thock_game_file file;
    thock_status status =
        plan->by_hand ? thock_open_by_hand(plan->game, &file, error)
                      : thock_open_game_file(plan->game, given_path(plan), &file, NULL, error);
    if (status == THOCK_OK && !is_as_shown(plan, &file))
        status = refuse_changed(plan, error);
    if (status == THOCK_OK)
        status = set_new_values(plan, &file.settings, error);
    if (status == THOCK_OK)
        status =
            thock_write_file(file.path.text, file.settings.raw.data, file.settings.raw.size, error);
    plan->written = status == THOCK_OK;
    thock_record *record =
        plan->written ? thock_find_record(journal, plan->game, file.path.text) : NULL;
    if (record)
        thock_confirm_pending(record);
    thock_close_game_file(&file);
    return status;
}

static thock_status check_writable(const thock_export_plan *plan, thock_error *error)
{
    const thock_game *game = plan->game;
    if (plan->by_hand && plan->change_count > 0 && (thock_is_step(plan) || !game->menu))
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "thock does not know %s's present value, so it has nothing to record. "
                          "Type the change into the game.",
                          game->name);
    /* A file that was named by hand may be a copy, which the running game does not touch. */
    thock_path usual;
    bool in_use = !given_path(plan) || (thock_game_find_settings(game, NULL, &usual) &&
                                        thock_os_same_file(usual.text, plan->path));
    if (!plan->by_hand && plan->change_count > 0 && in_use && thock_game_is_running(game))
        return thock_refuse_running(game, error);
    return THOCK_OK;
}

/* The plan is staged on the file as it is now, which may hold other values than were shown. */
static thock_status stage_anew(const thock_export_plan *plan, thock_journal *journal,
                               thock_error *error)
{
    thock_planner work;
    thock_export_plan now;
    thock_export_request request = {
        .game = plan->game, .settings_path = given_path(plan), .by_hand = plan->by_hand};
    thock_status status = thock_begin_plan(&request, journal, &work, &now, error);
    bool is_undo = plan->basis == THOCK_BASIS_UNDO;
    if (status == THOCK_OK &&
        (!is_as_shown(plan, &work.file) ||
         (is_undo && !thock_find_write(work.record, work.record->count, plan->undoes))))
        status = refuse_changed(plan, error);
    if (status == THOCK_OK && !is_undo && !now.from[0]) {
        unsigned keys =
            plan->guessed ? thock_chosen_keys(&work) : thock_numeric_keys(&work.file, &now.after);
        status = thock_assign_game(&work, journal->profile.text, keys, 0, error);
    }
    if (status == THOCK_OK) {
        thock_export_plan staged = *plan;
        memcpy(staged.from, now.from, sizeof staged.from);
        if (!is_undo && !staged.to[0])
            memcpy(staged.to, now.from, sizeof staged.to);
        for (size_t key = 0; key < THOCK_MAX_GAME_KEYS; key++)
            if (!thock_change_of(plan, key))
                staged.after.of[key] = now.after.of[key];
        work.plan = &staged;
        status = thock_stage_plan(&work, is_undo ? plan->undoes : ++journal->last_batch, error);
    }
    thock_close_game_file(&work.file);
    return status;
}

static thock_status apply_to_game(thock_export_plan *plan, thock_journal *journal,
                                  thock_error *error)
{
    thock_status status = check_writable(plan, error);
    if (status == THOCK_OK)
        status = stage_anew(plan, journal, error);
    if (status == THOCK_OK)
        status = thock_save_journal(journal, error);
    return status == THOCK_OK ? thock_commit_plan(plan, journal, error) : status;
}

thock_status thock_export_apply(thock_export_plan *plan, thock_error *error)
{
    bool is_engine = plan->game->kind == THOCK_GAME_ENGINE;
    if (is_engine && plan->basis != THOCK_BASIS_UNDO && !thock_is_file(plan->path)) {
        thock_status status = /* a new file replaces nothing, so a build needs no journal */
            thock_write_file(plan->path, plan->content, strlen(plan->content), error);
        plan->written = status == THOCK_OK;
        return status;
    }
    thock_journal journal;
    thock_status status = thock_open_journal(&journal, true, error);
    if (status == THOCK_OK)
        status = is_engine ? thock_apply_to_engine(plan, &journal, error)
                           : apply_to_game(plan, &journal, error);
    if (status == THOCK_OK)
        (void)thock_save_journal(&journal, NULL); /* or else the file's values tell */
    thock_close_journal(&journal);
    return status;
}
