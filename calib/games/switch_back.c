/* The undo of a switch. */
#include "calib/games/switcher.h"

#include "calib/support/text.h"

/* A game that has left the switch's profile since keeps its values. */
static void plan_back(thock_switcher *work, thock_record *record)
{
    thock_planner planner;
    bool by_hand = thock_is_same_name(record->path.text, thock_by_hand_path(record->game).text);
    thock_export_request request = {
        .game = record->game, .settings_path = record->path.text, .by_hand = by_hand};
    thock_switched_game *game = thock_open_next_game(work, &request, &planner);
    thock_drop_pending(record);
    const thock_event *write = thock_find_write(record, record->count, work->batch);
    if (write && game->problem.status == THOCK_OK && planner.record == record) {
        game->plan.basis = THOCK_BASIS_UNDO;
        thock_copy_text(game->plan.to, sizeof game->plan.to, game->plan.from);
        bool has_moved = !thock_is_named(&write->from, write->to.text);
        if (thock_is_named(&write->to, game->plan.from))
            thock_want_undo(&planner, write,
                            has_moved ? thock_moved_keys(record->game, &planner.file,
                                                         &write->before, &game->plan.after)
                                      : 0);
        thock_finish_game(&planner, game);
        thock_error failure;
        if (thock_stage_plan(&planner, work->batch, &failure) != THOCK_OK)
            game->problem = failure;
    }
    work->result->game_count += write != NULL;
    thock_close_game_file(&planner.file);
}

static bool is_in_batch(const thock_record *record, int64_t batch)
{
    for (size_t i = 0; i < record->count; i++)
        if (record->events[i].batch == batch && record->events[i].kind == THOCK_WRITTEN)
            return true;
    return false;
}

/* A profile that the switch only assumed, or was told, may be why it is undone. */
static void forget_placing(thock_record *record, int64_t batch)
{
    thock_event *last = thock_last_event(record);
    for (size_t i = 0; last && i < record->count; i++) {
        thock_event *event = &record->events[i];
        if (event->kind != THOCK_SEEN || event->batch != batch)
            continue;
        if (thock_is_named(&last->to, event->to.text))
            last->to = (thock_name){""};
        event->to = (thock_name){""};
        event->batch = 0;
    }
}

static void plan_steps_back(thock_switcher *work)
{
    for (size_t i = 0; i < thock_game_count() && work->result->game_count < thock_game_count();
         i++) {
        thock_planner planner;
        thock_export_request request = {.game = thock_game_at(i)};
        if (!request.game->menu)
            continue;
        thock_switched_game *game = thock_open_next_game(work, &request, &planner);
        if (game->plan.by_hand && !thock_keys_with_values(&planner))
            thock_plan_step(work, &planner, game);
        thock_close_game_file(&planner.file);
    }
}

thock_status thock_run_undo(thock_switcher *work, thock_error *error)
{
    thock_switch *result = work->result;
    thock_journal *journal = &work->journal;
    thock_past_switch *last = thock_last_switch(journal);
    if (!last)
        return thock_nothing_to_undo("your games' profile", error);
    work->batch = last->batch;
    thock_copy_text(result->from, sizeof result->from, last->to.text);
    thock_copy_text(result->to, sizeof result->to, last->from.text);
    bool has_room = true;
    for (thock_record *record = journal->records; record; record = record->next)
        if (is_in_batch(record, work->batch) && thock_is_file(record->path.text) &&
            (has_room = result->game_count < thock_game_count()))
            plan_back(work, record);
    if (!last->is_being_undone)
        plan_steps_back(work);
    last->is_being_undone = true;
    journal->profile = last->former;
    thock_status status = thock_write_games(work, error);
    result->undone = status == THOCK_OK;
    bool is_whole = has_room;
    for (size_t i = 0; i < result->game_count; i++)
        is_whole &= result->games[i].problem.status == THOCK_OK;
    for (thock_record *record = journal->records; is_whole && record; record = record->next)
        forget_placing(record, work->batch);
    journal->switch_count -= is_whole;
    return status == THOCK_OK ? thock_save_journal(journal, error) : status;
}

thock_status thock_undo_switch(thock_switch *result, thock_error *error)
{
    thock_switcher work = {.request.write = true, .result = result};
    thock_status status = thock_begin_switch(&work, error);
    if (status == THOCK_OK)
        status = thock_run_undo(&work, error);
    thock_end_switch(&work);
    return status;
}

bool thock_can_undo_switch(void)
{
    thock_journal journal;
    bool can = thock_open_journal(&journal, false, NULL) == THOCK_OK && journal.switch_count > 0;
    thock_close_journal(&journal);
    return can;
}
