/* Chooses how one game gets its new values. */
#include "calib/games/planner.h"

#include "calib/games/engine_file.h"
#include "calib/support/text.h"

#include <math.h>

static thock_status want_from_play(thock_planner *work, const thock_export_request *request,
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
    return thock_want_step(work, judging, work->game->keys[judging].sign * request->played_late_ms,
                           error);
}

static thock_status want_switch(thock_planner *work, const char *to, thock_error *error)
{
    if (!work->plan->from[0])
        thock_copy_text(work->plan->from, sizeof work->plan->from, work->journal->profile.text);
    return thock_want_move(work, to, false, error);
}

static thock_status want(thock_planner *work, const thock_export_request *request,
                         thock_error *error)
{
    thock_status status = !request->profile ? want_from_play(work, request, error)
                          : request->switches
                              ? want_switch(work, request->profile->name, error)
                              : thock_want_first_guess(work, request->profile, error);
    for (size_t i = 0; i < THOCK_MAX_GAME_KEYS; i++) {
        if (!request->typed[i].given)
            continue;
        work->wants[i] =
            (thock_want){THOCK_WANT_NUMBER, request->typed[i].ms, .why = "as you typed it"};
        work->plan->tuned |= 1U << i;
        work->plan->guessed &= ~(1U << i);
    }
    return status;
}

thock_status thock_plan_export(const thock_export_request *request, thock_export_plan *plan,
                               thock_error *error)
{
    if (request->game->kind == THOCK_GAME_ENGINE) {
        *plan = (thock_export_plan){
            .game = request->game, .basis = THOCK_BASIS_FIRST_GUESS, .force = request->force};
        return thock_plan_engine_file(request, plan, error);
    }
    *plan = (thock_export_plan){.game = request->game, .present_ms = {NAN, NAN, NAN}};
    thock_journal journal;
    thock_planner work = {0};
    thock_status status = thock_open_journal(&journal, false, error);
    if (status == THOCK_OK)
        status = thock_begin_plan(request, &journal, &work, plan, error);
    if (status == THOCK_OK)
        status = want(&work, request, error);
    if (status == THOCK_OK)
        status = thock_finish_plan(&work, error);
    thock_close_game_file(&work.file);
    thock_close_journal(&journal);
    return status;
}
