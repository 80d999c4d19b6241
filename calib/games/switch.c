#include "calib/games/switch.h"

#include "calib/games/planner.h"
#include "calib/games/stored.h"
#include "calib/support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const thock_switch_request *request;
    thock_memory memory;
    thock_switch *result;
    json_t *moved; /* by id: the profile that each game leaves, and whether that was only assumed */
} switcher;

static bool same(const char *one, const char *other)
{
    return strcmp(one, other) == 0;
}

static bool is_removed(const char *name)
{
    thock_profile profile;
    return thock_profile_load(name, &profile, NULL) == THOCK_NOT_FOUND;
}

static thock_status start(switcher *work, bool to_write, thock_error *error)
{
    thock_switch *result = work->result;
    *result = (thock_switch){.games = calloc(thock_game_count(), sizeof *result->games)};
    work->moved = json_object();
    if (!result->games || !work->moved)
        return THOCK_OUT_OF_MEMORY(error);
    return thock_open_memory(&work->memory, to_write, error);
}

static void finish(switcher *work)
{
    thock_switch *result = work->result;
    for (size_t i = 0; i < result->game_count; i++) {
        const thock_switched_game *game = &result->games[i];
        result->problem_count += game->problem.status != THOCK_OK;
        const thock_notices *own = &game->plan.notices;
        for (size_t at = 0; at < own->count; at++)
            if (own->items[at].id != NOTICE_GAME_RUNNING)
                thock_notify_of(&result->notices, own->items[at].id, thock_notice_facts(own, at));
        result->notices.unlisted += own->unlisted;
    }
    json_decref(work->moved);
    thock_close_memory(&work->memory);
}

static bool has_no_value(const thock_export_plan *plan)
{
    bool any = false;
    for (size_t i = 0; i < thock_game_key_count(plan->game); i++)
        any |= !isnan(plan->present_ms[i]);
    return plan->by_hand && !any;
}

/* StepMania and its forks all claim a portable install in the current folder. */
static bool is_listed(const thock_switch *result, const char *path)
{
    for (size_t i = 0; i < result->game_count; i++)
        if (thock_os_same_file(result->games[i].plan.path, path))
            return true;
    return false;
}

/* Opens the game as the next of the result. NULL if it takes no part; `planner` is then closed. */
static thock_switched_game *open_game(thock_switch *result, const thock_game *game,
                                      thock_planner *planner)
{
    thock_path path;
    if (!game->menu && !thock_game_find_settings(game, NULL, &path))
        return NULL;
    thock_switched_game *next = &result->games[result->game_count];
    next->problem = (thock_error){0};
    if (thock_begin_plan(&(thock_export_request){.game = game}, planner, &next->plan,
                         &next->problem) != THOCK_OK)
        thock_close_game_file(&planner->file);
    bool nothing_to_say = has_no_value(&next->plan) && !thock_game_has_sign(game);
    if (!nothing_to_say && !is_listed(result, next->plan.path))
        return next;
    thock_close_game_file(&planner->file);
    return NULL;
}

/* thock's own record outweighs the player's word, unless the game has been changed since: a command
 * that is repeated with the same `from` must not shift a game twice. */
static const char *profile_now(switcher *work, const thock_export_plan *plan,
                               const thock_standing *standing)
{
    const thock_switch_request *request = work->request;
    const char *from = request->from;
    if (!standing->recorded && !request->insists && !plan->by_hand)
        return from ? from : "";
    if (!standing->recorded && !from && !plan->by_hand)
        THOCK_NOTIFY_WITH(&work->result->notices, NOTICE_NEW_GAME,
                          .text = {plan->game->name, standing->profile});
    if (!from || same(from, standing->profile))
        return standing->profile;
    if (!standing->profile[0] || is_removed(standing->profile))
        return from;
    if (!request->insists || same(from, thock_last_profile(&work->memory)))
        return standing->profile;
    if (!thock_last_profile(&work->memory)[0]) /* a first guess has placed this one game */
        return standing->profile;
    if (!standing->recorded || (standing->retuned && !same(standing->profile, request->to)))
        return from;
    THOCK_NOTIFY_WITH(&work->result->notices, NOTICE_FROM_IGNORED,
                      .text = {standing->profile, from});
    return standing->profile;
}

static void plan_move(switcher *work, thock_planner *planner, thock_switched_game *game,
                      const char *to, bool afresh)
{
    thock_copy_text(game->plan.to, sizeof game->plan.to, to);
    if (game->problem.status == THOCK_OK &&
        thock_want_move(planner, &work->memory, to, afresh, &game->problem) == THOCK_OK)
        (void)thock_finish_plan(planner, &game->problem);
    if (thock_has_notice(&game->plan.notices, NOTICE_GAME_RUNNING))
        thock_set_error(&game->problem, THOCK_NOT_READY,
                        "%s is running, so it was left for later. Close it and try again.",
                        planner->game->name);
}

/* Only a game that the last switch moved, so that one which was uninstalled is named just once. */
static void warn_if_gone(switcher *work, const thock_game *row)
{
    json_t *switches = thock_switches(&work->memory);
    json_t *latest = json_array_get(switches, json_array_size(switches) - 1);
    thock_path path;
    if (row->kind == THOCK_GAME_FILE &&
        json_object_get(json_object_get(latest, "games"), row->id) &&
        !thock_game_find_settings(row, NULL, &path))
        THOCK_NOTIFY_WITH(&work->result->notices, NOTICE_GAME_GONE, .text = {row->name});
}

static void plan_game(switcher *work, const thock_game *row)
{
    warn_if_gone(work, row);
    thock_planner planner;
    thock_switched_game *game = open_game(work->result, row, &planner);
    if (!game)
        return;
    thock_export_plan *plan = &game->plan;
    thock_standing standing = thock_standing_of(&work->memory, row, &planner.file);
    bool unknown = has_no_value(plan);
    thock_copy_text(plan->from, sizeof plan->from,
                    unknown ? work->result->from : profile_now(work, plan, &standing));
    if (!thock_last_profile(&work->memory)[0] && !same(plan->from, work->result->from))
        thock_claim_unplaced_values(&work->memory, row, &planner.file, work->result->from);
    plan_move(work, &planner, game, work->request->to, work->request->afresh);
    if (!unknown) {
        thock_note_move(&work->memory, &planner.file, plan);
        if (plan->from[0] && !same(plan->from, plan->to))
            json_object_set_new(
                work->moved, row->id,
                json_pack("{s:s, s:b}", "from", plan->from, "assumed",
                          !standing.recorded || !same(plan->from, standing.profile)));
    }
    /* A game that the player may not even have is listed only with a step to give. */
    work->result->game_count +=
        !unknown || (game->problem.status == THOCK_OK && thock_is_step(plan));
    thock_close_game_file(&planner.file);
}

static void apply_games(switcher *work)
{
    for (size_t i = 0; i < work->result->game_count; i++) {
        thock_switched_game *game = &work->result->games[i];
        if (game->problem.status == THOCK_OK && !has_no_value(&game->plan))
            (void)thock_apply_with_memory(&game->plan, &work->memory, &game->problem);
    }
    work->result->written = true;
}

/* Every game's profile is saved before any is written, so that a crash leaves none unplaced. */
static thock_status record_switch(switcher *work, thock_error *error)
{
    const char *last = thock_last_profile(&work->memory), *to = work->request->to;
    json_t *switches = thock_switches(&work->memory);
    json_t *latest = json_array_get(switches, json_array_size(switches) - 1);
    if (same(last, to) && same(thock_stored_text(latest, "to"), to))
        json_object_update_missing(json_object_get(latest, "games"), work->moved); /* latecomers */
    else if (!same(last, to) || json_object_size(work->moved) > 0)
        json_array_append_new(switches,
                              json_pack("{s:s, s:s, s:s, s:O}", "last", last, "from",
                                        work->result->from, "to", to, "games", work->moved));
    while (json_array_size(switches) > THOCK_MAX_SWITCHES)
        json_array_remove(switches, 0);
    thock_set_last_profile(&work->memory, to);
    return thock_save_memory(&work->memory, error);
}

static void find_difference(thock_switch *result)
{
    thock_profile from, to;
    if (!same(result->from, result->to) &&
        thock_profile_load(result->from, &from, NULL) == THOCK_OK &&
        thock_profile_load(result->to, &to, NULL) == THOCK_OK)
        (void)thock_profile_difference(&from, &to, &result->difference, NULL, NULL);
}

static thock_status name_profiles(switcher *work, thock_error *error)
{
    const thock_switch_request *request = work->request;
    thock_switch *result = work->result;
    const char *last = thock_last_profile(&work->memory);
    if (!request->from && !last[0]) {
        THOCK_NOTIFY(&result->notices, NOTICE_NAME_FROM);
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "thock does not know yet which profile your games are tuned for. Name "
                          "it; that is needed only this once.");
    }
    bool by_word = request->from && !same(last, request->to) &&
                   (request->insists || !last[0] || is_removed(last));
    thock_copy_text(result->from, sizeof result->from, by_word ? request->from : last);
    thock_copy_text(result->to, sizeof result->to, request->to);
    return THOCK_OK;
}

thock_status thock_switch_games(const thock_switch_request *request, thock_switch *result,
                                thock_error *error)
{
    *result = (thock_switch){0};
    /* By the names that the profiles give themselves, where the system ignores letter case. */
    thock_profile to, from;
    thock_switch_request named = *request;
    thock_status status = thock_profile_load(request->to, &to, error);
    if (status == THOCK_OK && request->from)
        status = thock_profile_load(request->from, &from, error);
    if (status != THOCK_OK)
        return status;
    named.to = to.name;
    named.from = request->from ? from.name : NULL;

    switcher work = {.request = &named, .result = result};
    status = start(&work, request->write, error);
    if (status == THOCK_OK)
        status = name_profiles(&work, error);
    for (size_t i = 0; status == THOCK_OK && i < thock_game_count(); i++)
        plan_game(&work, thock_game_at(i));
    if (status == THOCK_OK && request->write)
        status = record_switch(&work, error);
    if (status == THOCK_OK && request->write)
        apply_games(&work);
    find_difference(result);
    finish(&work);
    return status;
}

/* Where the switch was the file's last write, it leaves the file's history too. */
static void prefer_plain_undo(thock_planner *planner, thock_export_plan *plan)
{
    thock_export_plan *undo = malloc(sizeof *undo);
    if (undo && thock_plan_undo(plan->game, NULL, undo, NULL) == THOCK_OK && undo->moves &&
        same(undo->to, plan->to) &&
        thock_values_gap_ms(plan->game, &planner->file, &undo->after, &plan->after) == 0) {
        thock_copy_text(undo->from, sizeof undo->from, plan->from);
        *plan = *undo;
    }
    free(undo);
}

static void step_back(switcher *work, const thock_game *row)
{
    thock_planner planner;
    thock_switched_game *game = open_game(work->result, row, &planner);
    if (!game)
        return;
    if (has_no_value(&game->plan)) {
        thock_copy_text(game->plan.from, sizeof game->plan.from, work->result->from);
        game->plan.takes_back = true;
        plan_move(work, &planner, game, work->result->to, false);
        work->result->game_count += game->problem.status == THOCK_OK && thock_is_step(&game->plan);
    }
    thock_close_game_file(&planner.file);
}

static void move_back(switcher *work, const thock_game *row, const json_t *moved)
{
    thock_planner planner;
    thock_switched_game *game = open_game(work->result, row, &planner);
    if (!game)
        return;
    thock_export_plan *plan = &game->plan;
    const char *former = thock_stored_text(moved, "from");
    thock_copy_text(plan->from, sizeof plan->from,
                    thock_standing_of(&work->memory, row, &planner.file).profile);
    plan->takes_back = true;
    if (same(plan->from, work->result->from)) {
        work->result->game_count++;
        plan_move(work, &planner, game, former, false);
        if (game->problem.status == THOCK_OK) {
            prefer_plain_undo(&planner, plan);
            (void)thock_apply_with_memory(plan, &work->memory, &game->problem);
        }
    } else if (same(plan->from, former)) { /* it never left, and is no longer expected to */
        thock_copy_text(plan->to, sizeof plan->to, former);
        thock_note_move(&work->memory, &planner.file, plan);
    }
    if (game->problem.status != THOCK_OK && same(plan->from, work->result->from))
        json_object_set(work->moved, row->id, (json_t *)moved);
    else if (json_is_true(json_object_get(moved, "assumed")) && same(plan->to, former))
        thock_forget_standing(&work->memory, row, &planner.file, former);
    thock_close_game_file(&planner.file);
}

static thock_status undo_latest(switcher *work, thock_error *error)
{
    thock_switch *result = work->result;
    json_t *switches = thock_switches(&work->memory);
    size_t count = json_array_size(switches);
    if (count == 0)
        return THOCK_FAIL(error, THOCK_NOT_FOUND,
                          "There is nothing to undo: the games have not been switched, or every "
                          "switch has been taken back.");
    json_t *latest = json_array_get(switches, count - 1);
    thock_copy_text(result->from, sizeof result->from, thock_stored_text(latest, "to"));
    thock_copy_text(result->to, sizeof result->to, thock_stored_text(latest, "from"));
    for (size_t i = 0; i < thock_game_count(); i++) {
        const json_t *moved =
            json_object_get(json_object_get(latest, "games"), thock_game_at(i)->id);
        if (moved)
            move_back(work, thock_game_at(i), moved);
        else if (same(thock_last_profile(&work->memory), result->from))
            step_back(work, thock_game_at(i));
    }
    thock_set_last_profile(&work->memory, thock_stored_text(latest, "last"));
    if (json_object_size(work->moved) > 0)
        json_object_set(latest, "games", work->moved);
    else
        json_array_remove(switches, count - 1);
    result->written = result->undone = true;
    return thock_save_memory(&work->memory, error);
}

thock_status thock_undo_switch(thock_switch *result, thock_error *error)
{
    switcher work = {.result = result};
    thock_status status = start(&work, true, error);
    if (status == THOCK_OK)
        status = undo_latest(&work, error);
    finish(&work);
    return status;
}

bool thock_can_undo_switch(void)
{
    thock_memory memory;
    bool can = thock_open_memory(&memory, false, NULL) == THOCK_OK &&
               json_array_size(thock_switches(&memory)) > 0;
    thock_close_memory(&memory);
    return can;
}

bool thock_games_profile(char name[THOCK_PROFILE_TEXT_BYTES])
{
    thock_memory memory;
    (void)thock_open_memory(&memory, false, NULL);
    thock_copy_text(name, THOCK_PROFILE_TEXT_BYTES, thock_last_profile(&memory));
    thock_close_memory(&memory);
    return name[0] != '\0';
}

void thock_free_switch(thock_switch *result)
{
    free(result->games);
    *result = (thock_switch){0};
}
