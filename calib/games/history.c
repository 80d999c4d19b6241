#include "calib/games/history.h"

#include "calib/games/planner.h"
#include "calib/support/text.h"

/* Walks back from now. A game whose profile was unknown is taken to have been on this one. */
static void find_stays(const thock_planner *work, thock_game_history *history)
{
    const thock_record *record = work->record;
    size_t key = thock_game_judging_key(work->game);
    thock_stays *stays = &history->stays;
    int64_t end_s = INT64_MAX;
    size_t oldest = record->count > THOCK_RECENT_ENTRIES ? record->count - THOCK_RECENT_ENTRIES : 0;
    for (size_t i = record->count; i-- > oldest && stays->count < THOCK_MAX_STAYS;) {
        const thock_event *event = &record->events[i];
        if (event->pending)
            continue;
        bool is_here = !event->to.text[0] || thock_is_named(&event->to, history->profile);
        if (is_here &&
            thock_moved_keys(work->game, &work->file, &event->after, &work->plan->after) >> key & 1)
            return;
        if (is_here && stays->count > 0 && stays->items[stays->count - 1].start_s == end_s)
            stays->items[stays->count - 1].start_s = event->at_s;
        else if (is_here)
            stays->items[stays->count++] = (thock_stay){event->at_s, end_s};
        if (is_here && event->late_ms != 0)
            history->corrected_late_ms = event->late_ms;
        /* What an undo took back is gone from the record, and so is when it began. */
        if (event->kind == THOCK_UNDONE)
            return;
        end_s = event->at_s;
    }
}

/* A change made in the game is dated by its file, which the game rewrites at every exit. */
static void save_date_of_change(const thock_export_request *request, thock_export_plan *plan)
{
    thock_journal journal;
    thock_planner work = {0};
    if (thock_open_journal(&journal, true, NULL) == THOCK_OK &&
        thock_begin_plan(request, &journal, &work, plan, NULL) == THOCK_OK)
        (void)thock_save_journal(&journal, NULL);
    thock_close_game_file(&work.file);
    thock_close_journal(&journal);
}

thock_status thock_read_history(const thock_game *game, const char *settings_path,
                                thock_game_history *history, thock_error *error)
{
    thock_journal journal;
    thock_planner work = {0};
    thock_export_plan plan;
    thock_export_request request = {.game = game, .settings_path = settings_path};
    thock_status status = thock_open_journal(&journal, false, error);
    if (status == THOCK_OK)
        status = thock_begin_plan(&request, &journal, &work, &plan, error);
    if (status == THOCK_OK) {
        *history = (thock_game_history){.path = thock_make_path("%s", plan.path),
                                        .offset_ms = plan.present_ms[thock_game_judging_key(game)]};
        thock_copy_text(history->profile, sizeof history->profile, plan.from);
        find_stays(&work, history);
    }
    thock_close_game_file(&work.file);
    thock_close_journal(&journal);
    if (status == THOCK_OK && work.was_retuned)
        save_date_of_change(&request, &plan);
    return status;
}

bool thock_stays_hold(const thock_stays *stays, int64_t at_s)
{
    for (size_t i = 0; i < stays->count; i++)
        if (at_s >= stays->items[i].start_s && at_s < stays->items[i].end_s)
            return true;
    return false;
}
