/* Plans to put back what a write replaced. It does no arithmetic. */
#include "calib/games/planner.h"

#include "calib/games/engine_file.h"
#include "calib/support/text.h"

thock_status thock_nothing_to_undo(const char *subject, thock_error *error)
{
    return THOCK_FAIL(error, THOCK_NOT_FOUND,
                      "There is nothing to undo: thock has made no change to %s, or has taken them "
                      "all back.",
                      subject);
}

void thock_want_undo(thock_planner *work, const thock_event *write, unsigned keys)
{
    thock_export_plan *plan = work->plan;
    plan->basis = THOCK_BASIS_UNDO;
    plan->undoes = write->batch;
    bool has_moved = !thock_is_named(&write->from, write->to.text);
    thock_copy_text(plan->to, sizeof plan->to, has_moved ? write->from.text : plan->from);
    keys |= thock_respelt_keys(&write->before, &write->after);
    for (size_t i = 0; i < thock_game_key_count(work->game); i++) {
        if (!(keys >> i & 1))
            continue;
        work->wants[i] = (thock_want){THOCK_WANT_FORMER, .former = write->before.of[i]};
        thock_copy_text(work->wants[i].why, sizeof work->wants[i].why,
                        write->before.of[i].present ? "as it was before"
                        : plan->by_hand             ? "thock forgets the value that you gave it"
                                                    : "what the game used, for lack of a value");
    }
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
    thock_want_undo(work, write, 0);
    return thock_finish_plan(work, error);
}

thock_status thock_plan_undo(const thock_game *game, const char *settings_path,
                             thock_export_plan *plan, thock_error *error)
{
    *plan = (thock_export_plan){.game = game, .basis = THOCK_BASIS_UNDO};
    if (game->kind == THOCK_GAME_ENGINE) {
        thock_copy_text(plan->path, sizeof plan->path, thock_engine_path(game, settings_path).text);
        return THOCK_OK;
    }
    thock_journal journal;
    thock_planner work = {0};
    thock_export_request request = {.game = game, .settings_path = settings_path};
    thock_status status = thock_open_journal(&journal, false, error);
    if (status == THOCK_OK)
        status = thock_begin_plan(&request, &journal, &work, plan, error);
    if (status == THOCK_OK)
        status = plan_last_write(&work, error);
    thock_close_game_file(&work.file);
    thock_close_journal(&journal);
    return status;
}
