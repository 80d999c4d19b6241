/* Plans for one game on its own: new values, or the undo of the last ones. */
#include "calib/games/planner.h"

#include "calib/support/text.h"

static thock_status target_from_play(thock_planner *work, const thock_export_request *request,
                                     thock_error *error)
{
    thock_export_plan *plan = work->plan;
    size_t judging = thock_game_judging_key(work->game);
    if (request->current.given && plan->by_hand)
        plan->present_ms[judging] = request->current.ms;
    else if (request->played_late_ms == 0)
        return THOCK_OK;
    if (!thock_game_has_sign(work->game))
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "thock does not know which way %s's offsets count, so it names no "
                          "value. Move the setting one way, play, and see whether the error "
                          "shrinks.",
                          work->game->name);
    plan->tuned = 1U << judging;
    plan->late_ms = request->played_late_ms;
    return thock_target_step(work, judging,
                             work->game->keys[judging].sign * request->played_late_ms, error);
}

static thock_status set_targets(thock_planner *work, const thock_export_request *request,
                                thock_error *error)
{
    const thock_profile *profile = request->profile;
    if (profile && request->switches && !work->plan->from[0])
        thock_copy_text(work->plan->from, sizeof work->plan->from, work->journal->profile.text);
    thock_status status = !profile ? target_from_play(work, request, error)
                          : request->switches
                              ? thock_target_profile(work, profile->name, false, error)
                              : thock_target_first_guess(work, profile, error);
    for (size_t i = 0; i < THOCK_MAX_GAME_KEYS; i++) {
        if (!request->typed[i].given)
            continue;
        work->targets[i] =
            (thock_target){THOCK_TARGET_NUMBER, request->typed[i].ms, .why = "as you typed it"};
        work->plan->tuned |= 1U << i;
        work->plan->guessed &= ~(1U << i);
    }
    return status;
}

thock_status thock_plan_export(const thock_export_request *request, thock_export_plan *plan,
                               thock_error *error)
{
    if (request->game->kind == THOCK_GAME_ENGINE)
        return thock_plan_engine_file(request, plan, error);
    thock_journal journal;
    thock_planner work;
    thock_status status = thock_open_plan(request, false, &journal, &work, plan, error);
    if (status == THOCK_OK)
        status = set_targets(&work, request, error);
    if (status == THOCK_OK)
        status = thock_finish_plan(&work, error);
    thock_close_plan(&work);
    return status;
}

/* False once the game has put back all that it changed. */
static bool still_shows(const thock_event *write, const thock_values *present)
{
    return thock_respelt_keys(&write->before, &write->after) &
           thock_respelt_keys(&write->before, present);
}

static thock_status plan_last_write(thock_planner *work, thock_error *error)
{
    const thock_record *record = work->record;
    const thock_event *write = thock_find_write(record, record->count, 0), *earlier;
    if (!write)
        return thock_nothing_to_undo(work->plan->by_hand ? work->game->name : work->plan->path,
                                     error);
    while (!still_shows(write, &work->plan->after) &&
           (earlier = thock_find_write(record, (size_t)(write - record->events), 0)))
        write = earlier;
    thock_target_undo(work, write, 0);
    return thock_finish_plan(work, error);
}

thock_status thock_plan_undo(const thock_game *game, const char *settings_path,
                             thock_export_plan *plan, thock_error *error)
{
    if (game->kind == THOCK_GAME_ENGINE) {
        *plan = thock_begin_engine_plan(game, settings_path, THOCK_BASIS_UNDO);
        return THOCK_OK;
    }
    thock_journal journal;
    thock_planner work;
    thock_export_request request = {.game = game, .settings_path = settings_path};
    thock_status status = thock_open_plan(&request, false, &journal, &work, plan, error);
    if (status == THOCK_OK)
        status = plan_last_write(&work, error);
    thock_close_plan(&work);
    return status;
}
