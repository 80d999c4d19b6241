/* Plans to take a write back. One that no longer shows, since the game or a crash has undone it
 * already, is passed over. */
#include "calib/games/planner.h"

#include "calib/games/engine_file.h"
#include "calib/games/history.h"
#include "calib/games/stored.h"
#include "calib/support/text.h"

#include <stdlib.h>

static thock_status open_history(thock_export_plan *plan, const char *path, thock_history *history,
                                 thock_error *error)
{
    plan->basis = THOCK_BASIS_UNDO;
    plan->takes_back = true;
    thock_status status = thock_open_history(plan->game, path, history, error);
    plan->writes_found = plan->writes_left = json_array_size(history->writes);
    if (status == THOCK_OK && plan->writes_found == 0)
        return THOCK_FAIL(error, THOCK_NOT_FOUND,
                          "There is nothing to undo: thock has made no change to %s, or has taken "
                          "them all back.",
                          plan->by_hand ? plan->game->name : path);
    return status;
}

/* False if the game has those values already. */
static bool want_values_before(thock_planner *work, const json_t *write)
{
    thock_export_plan *plan = work->plan;
    if (json_object_get(write, "profile")) {
        plan->moves = true;
        thock_copy_text(plan->to, sizeof plan->to, thock_stored_text(write, "profile"));
    }
    thock_values before = plan->after;
    thock_values_from_json(work->game, json_object_get(write, "before"), &before);
    bool shows = false;
    for (size_t i = 0; i < thock_game_key_count(work->game); i++) {
        if (thock_same_value(&before.of[i], &plan->after.of[i]))
            continue;
        shows = true;
        work->wants[i] = (thock_want){THOCK_WANT_FORMER, .former = before.of[i]};
        thock_copy_text(work->wants[i].why, sizeof work->wants[i].why,
                        before.of[i].present ? "as it was before"
                        : plan->by_hand      ? "thock forgets the value that you gave it"
                                             : "what the game used, for lack of a value");
    }
    return shows;
}

static thock_status plan_engine_undo(const thock_game *game, const char *given,
                                     thock_export_plan *plan, thock_error *error)
{
    *plan = (thock_export_plan){.game = game};
    thock_copy_text(plan->path, sizeof plan->path, thock_engine_path(game, given).text);
    thock_history history;
    thock_bytes now = {0};
    thock_status status = open_history(plan, plan->path, &history, error);
    if (status == THOCK_OK)
        status = thock_read_engine_file(plan->path, false, &now, error);
    json_t *present = status == THOCK_OK ? thock_content_json(&now) : NULL;
    while (present && plan->writes_left > 0 &&
           json_equal(present, json_array_get(history.writes, --plan->writes_left)))
        continue;
    json_decref(present);
    free(now.data);
    thock_close_history(&history);
    return status;
}

thock_status thock_plan_undo(const thock_game *game, const char *settings_path,
                             thock_export_plan *plan, thock_error *error)
{
    if (game->kind == THOCK_GAME_ENGINE)
        return plan_engine_undo(game, settings_path, plan, error);
    thock_planner work;
    thock_history history = {0};
    thock_export_request request = {.game = game, .settings_path = settings_path};
    thock_status status = thock_begin_plan(&request, &work, plan, error);
    if (status == THOCK_OK)
        status = open_history(plan, work.file.path.text, &history, error);
    while (status == THOCK_OK && plan->writes_left > 0 &&
           !want_values_before(&work, json_array_get(history.writes, --plan->writes_left)))
        continue;
    if (status == THOCK_OK)
        status = thock_finish_plan(&work, error);
    thock_close_history(&history);
    thock_close_game_file(&work.file);
    return status;
}
