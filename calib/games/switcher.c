#include "calib/games/switcher.h"

#include "calib/games/running.h"
#include "calib/profile/store.h"
#include "calib/support/text.h"

#include <stdlib.h>

thock_past_switch *thock_last_switch(thock_journal *journal)
{
    return journal->switch_count > 0 ? &journal->switches[journal->switch_count - 1] : NULL;
}

thock_status thock_begin_switch(thock_switcher *work, thock_error *error)
{
    thock_switch *result = work->result;
    *result = (thock_switch){.games = calloc(thock_game_count(), sizeof *result->games)};
    thock_status status = thock_open_journal(&work->journal, work->request.write, error);
    result->is_first = !work->journal.profile.text[0];
    thock_copy_text(result->from, sizeof result->from, work->journal.profile.text);
    if (!result->games)
        return THOCK_OUT_OF_MEMORY(error);
    return status;
}

static thock_game_state state_of(const thock_switched_game *game)
{
    if (game->problem.status != THOCK_OK)
        return game->problem.status == THOCK_NOT_READY ? THOCK_STATE_RUNNING : THOCK_STATE_PROBLEM;
    if (!game->plan.to[0])
        return THOCK_STATE_NO_PROFILE;
    return game->plan.change_count == 0 && thock_is_same_name(game->plan.from, game->plan.to)
               ? THOCK_STATE_RIGHT
               : THOCK_STATE_ELSEWHERE;
}

void thock_end_switch(thock_switcher *work)
{
    thock_switch *result = work->result;
    for (size_t i = 0; i < result->game_count; i++) {
        thock_switched_game *game = &result->games[i];
        game->state = state_of(game);
        result->problem_count += game->problem.status != THOCK_OK;
        const thock_notices *own = &game->plan.notices;
        for (size_t at = 0; at < own->count; at++)
            if (own->items[at].id != NOTICE_GAME_RUNNING)
                thock_notify_of(&result->notices, own->items[at].id, thock_notice_facts(own, at));
        result->notices.unlisted += own->unlisted;
    }
    thock_profile from, to;
    if (!thock_is_same_name(result->from, result->to) &&
        thock_profile_load(result->from, &from, NULL) == THOCK_OK &&
        thock_profile_load(result->to, &to, NULL) == THOCK_OK)
        (void)thock_profile_difference(&from, &to, &result->difference, NULL, NULL);
    thock_close_journal(&work->journal);
}

thock_switched_game *thock_open_next_game(thock_switcher *work, const thock_export_request *request,
                                          thock_planner *planner)
{
    thock_switched_game *game = &work->result->games[work->result->game_count];
    game->problem = (thock_error){0};
    (void)thock_begin_plan(request, &work->journal, planner, &game->plan, &game->problem);
    return game;
}

unsigned thock_keys_with_values(const thock_planner *planner)
{
    return thock_numeric_keys(planner->game, &planner->file, &planner->plan->after);
}

void thock_finish_game(thock_planner *planner, thock_switched_game *game)
{
    if (thock_finish_plan(planner, &game->problem) == THOCK_OK &&
        thock_has_notice(&game->plan.notices, NOTICE_GAME_RUNNING))
        (void)thock_refuse_running(planner->game, &game->problem);
}

void thock_plan_step(thock_switcher *work, thock_planner *planner, thock_switched_game *game)
{
    thock_copy_text(game->plan.from, sizeof game->plan.from, work->result->from);
    if (game->problem.status == THOCK_OK && work->result->to[0] &&
        thock_want_move(planner, work->result->to, false, &game->problem) == THOCK_OK)
        thock_finish_game(planner, game);
    work->result->game_count += game->problem.status == THOCK_OK && thock_is_step(&game->plan);
}

thock_status thock_write_games(thock_switcher *work, thock_error *error)
{
    thock_status status = thock_save_journal(&work->journal, error);
    for (size_t i = 0; status == THOCK_OK && i < work->result->game_count; i++) {
        thock_switched_game *game = &work->result->games[i];
        if (game->problem.status != THOCK_OK || thock_is_step(&game->plan))
            continue;
        (void)thock_commit_plan(&game->plan, &work->journal, &game->problem);
        /* The next switch may be run from another folder. */
        if (game->plan.written && game->plan.path[0] == '.')
            (void)thock_choose_place(game->plan.game, game->plan.path, NULL);
    }
    work->result->written = status == THOCK_OK;
    return status;
}

void thock_free_switch(thock_switch *result)
{
    free(result->games);
    *result = (thock_switch){0};
}
