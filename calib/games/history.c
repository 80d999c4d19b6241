#include "calib/games/history.h"

#include "calib/games/planner.h"
#include "calib/support/text.h"

/* Walks back from now. A game whose profile was unknown is taken to have been on this one. */
static void find_periods(const thock_planner *work, thock_game_history *history)
{
    const thock_record *record = work->record;
    size_t key = thock_game_judging_key(work->game);
    thock_periods *periods = &history->periods;
    int64_t end_s = INT64_MAX;
    size_t oldest = record->count > THOCK_RECENT_ENTRIES ? record->count - THOCK_RECENT_ENTRIES : 0;
    for (size_t i = record->count; i-- > oldest && periods->count < THOCK_MAX_PERIODS;) {
        const thock_event *event = &record->events[i];
        if (event->pending)
            continue;
        bool is_here = !event->to.text[0] || thock_is_named(&event->to, history->profile);
        if (is_here && thock_moved_keys(&work->file, &event->after, &work->plan->after) >> key & 1)
            return;
        if (is_here && periods->count > 0 && periods->items[periods->count - 1].start_s == end_s)
            periods->items[periods->count - 1].start_s = event->at_s;
        else if (is_here)
            periods->items[periods->count++] = (thock_period){event->at_s, end_s};
        if (is_here && event->late_ms != 0)
            history->corrected_late_ms = event->late_ms;
        /* What an undo took back is gone from the record, and so is when it began. */
        if (event->kind == THOCK_UNDONE)
            return;
        end_s = event->at_s;
    }
}

thock_status thock_read_history(const thock_game *game, const char *settings_path,
                                thock_game_history *history, thock_error *error)
{
    thock_journal journal;
    thock_planner work;
    thock_export_plan plan;
    thock_export_request request = {.game = game, .settings_path = settings_path};
    thock_status status = thock_open_plan(&request, false, &journal, &work, &plan, error);
    if (status == THOCK_OK) {
        *history = (thock_game_history){.path = thock_make_path("%s", plan.path),
                                        .offset_ms = plan.present_ms[thock_game_judging_key(game)]};
        thock_copy_text(history->profile, sizeof history->profile, plan.from);
        find_periods(&work, history);
    }
    thock_close_plan(&work);
    /* A change made in the game is dated by its file, which the game rewrites at every exit. */
    if (status == THOCK_OK && work.was_retuned) {
        if (thock_open_plan(&request, true, &journal, &work, &plan, NULL) == THOCK_OK)
            (void)thock_save_journal(&journal, NULL);
        thock_close_plan(&work);
    }
    return status;
}

bool thock_periods_hold(const thock_periods *periods, int64_t at_s)
{
    for (size_t i = 0; i < periods->count; i++)
        if (at_s >= periods->items[i].start_s && at_s < periods->items[i].end_s)
            return true;
    return false;
}
