/* A switch and its undo are each one pass over the games, under one opening of the journal. All the
 * games' changes are staged as one batch before any file is written. */
#include "calib/games/switch.h"

#include "calib/games/locate.h"
#include "calib/games/planner.h"
#include "calib/games/quirks.h"
#include "calib/profile/store.h"
#include "calib/support/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    thock_switch_request request;
    bool catches_up;            /* a game that was last moved by hand, on its own, stays */
    const char *unknown_output; /* in use since the last look, and without a profile; or NULL */
    thock_journal journal;
    int64_t batch;
    bool recomputes; /* a game stays on its profile, but gets new values */
    thock_switch *result;
} switcher;

/* NULL if there is none. */
static thock_past_switch *last_switch(thock_journal *journal)
{
    return journal->switch_count > 0 ? &journal->switches[journal->switch_count - 1] : NULL;
}

/* End it, whatever the outcome. That gives each game its state. */
static thock_status begin_switch(switcher *work, thock_error *error)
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
    return game->plan.change_count == 0 && strcmp(game->plan.from, game->plan.to) == 0
               ? THOCK_STATE_RIGHT
               : THOCK_STATE_ELSEWHERE;
}

static void end_switch(switcher *work)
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
    if (strcmp(result->from, result->to) != 0 &&
        thock_profile_load(result->from, &from, NULL) == THOCK_OK &&
        thock_profile_load(result->to, &to, NULL) == THOCK_OK)
        (void)thock_profile_difference(&from, &to, &result->difference, NULL, NULL);
    thock_close_journal(&work->journal);
}

/* The next of the result's games, which the caller may then count. Close planner->file. */
static thock_switched_game *open_next_game(switcher *work, const thock_export_request *request,
                                           thock_planner *planner)
{
    thock_switched_game *game = &work->result->games[work->result->game_count];
    game->problem = (thock_error){0};
    (void)thock_begin_plan(request, &work->journal, planner, &game->plan, &game->problem);
    return game;
}

static unsigned keys_with_values(const thock_planner *planner)
{
    return thock_numeric_keys(&planner->file, &planner->plan->after);
}

static void finish_game(thock_planner *planner, thock_switched_game *game)
{
    if (thock_finish_plan(planner, &game->problem) == THOCK_OK &&
        thock_has_notice(&game->plan.notices, NOTICE_GAME_RUNNING))
        (void)thock_refuse_running(planner->game, &game->problem);
}

/* A change that cannot be written is staged too, since the player may make it by hand. */
static void stage_game(const switcher *work, thock_planner *planner, thock_switched_game *game)
{
    finish_game(planner, game);
    (void)thock_stage_plan(planner, work->batch, &game->problem);
}

/* Of a typed-in game whose value is unknown, there is only the step to give. */
static void plan_step(switcher *work, thock_planner *planner, thock_switched_game *game)
{
    thock_copy_text(game->plan.from, sizeof game->plan.from, work->result->from);
    if (game->problem.status == THOCK_OK && work->result->to[0] &&
        thock_target_profile(planner, work->result->to, false, &game->problem) == THOCK_OK)
        finish_game(planner, game);
    work->result->game_count += game->problem.status == THOCK_OK && thock_is_step(&game->plan);
}

static thock_status write_games(switcher *work, thock_error *error)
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

typedef struct {
    thock_profile last;
    thock_name name;
    double later_ms;
} quickest_search;

static void keep_quickest(const thock_profile *profile, const thock_error *problem, void *user)
{
    quickest_search *search = user;
    thock_difference difference;
    if (!problem &&
        thock_profile_difference(&search->last, profile, &difference, NULL, NULL) == THOCK_OK &&
        difference.sound.ms < search->later_ms) {
        search->later_ms = difference.sound.ms;
        search->name = thock_name_of(profile->name);
    }
}

/* A new game was tuned on the output in use, unless it still has its defaults, which suit the
 * quickest output best. */
static thock_name likely_profile(const switcher *work, const thock_planner *planner)
{
    quickest_search search = {.name = work->journal.profile};
    if (!thock_chosen_keys(planner) &&
        thock_profile_load(search.name.text, &search.last, NULL) == THOCK_OK)
        (void)thock_profile_list(keep_quickest, &search, NULL);
    return search.name;
}

/* A first guess replaced these values before thock knew their profile. */
static void assign_earlier_values(switcher *work, thock_record *record)
{
    for (size_t i = 0; i < record->count; i++) {
        thock_event *event = &record->events[i];
        if (event->kind == THOCK_SEEN && event->tuned && !event->to.text[0]) {
            event->to = thock_name_of(work->request.from);
            event->batch = work->batch;
        }
    }
}

/* Settles which profile the game's present values were tuned for. The journal outweighs the
 * player's word, unless the game has been changed since: a command that is repeated with the same
 * `from` must not shift a game twice. */
static thock_status settle_profile(switcher *work, thock_planner *planner, thock_error *error)
{
    const thock_switch_request *request = &work->request;
    const char *from = request->from, *known = planner->plan->from;
    thock_switch *result = work->result;
    unsigned keys = keys_with_values(planner);
    if (from && !thock_profile_exists(known))
        return thock_assign_game(planner, from, keys, result->is_first ? work->batch : 0, error);
    if (!known[0] && !result->is_first && (request->insists || planner->plan->by_hand)) {
        thock_name likely = likely_profile(work, planner);
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_NEW_GAME,
                          .text = {planner->game->name, likely.text});
        return thock_assign_game(planner, likely.text, keys, work->batch, error);
    }
    if (!from || strcmp(from, known) == 0 || thock_is_named(&work->journal.profile, from))
        return THOCK_OK;
    if (result->is_first) {
        assign_earlier_values(work, planner->record);
    } else if (request->insists && planner->was_retuned &&
               !thock_is_named(&thock_last_event(planner->record)->from, request->to)) {
        thock_drop_event(planner->record, planner->record->count - 1);
        thock_status status = thock_assign_game(planner, from, keys, 0, error);
        thock_event *assigned = thock_last_event(planner->record);
        assigned->before = assigned->after = planner->plan->after;
        return status;
    } else if (request->insists) {
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_FROM_IGNORED, .text = {known, from});
    }
    return THOCK_OK;
}

/* What was tuned on an output with no profile goes under that output's name, or it would spoil the
 * profile that the game was on. A profile that names no output may be for this one. */
static void keep_tuning_apart(const switcher *work, thock_planner *planner)
{
    thock_event *seen = thock_last_event(planner->record);
    thock_profile former;
    if (!work->unknown_output || !planner->was_retuned || !seen->from.text[0] ||
        (thock_profile_load(seen->from.text, &former, NULL) == THOCK_OK &&
         (!former.output[0] || thock_output_is_generic(former.output))))
        return;
    seen->to = thock_name_of(work->unknown_output);
    thock_copy_text(planner->plan->from, sizeof planner->plan->from, seen->to.text);
}

/* Whether its last move was a guess or an undo of its own, and no switch. */
static bool was_moved_alone(const thock_record *record)
{
    for (size_t i = record->count; i-- > 0;)
        if (record->events[i].kind != THOCK_SEEN && !record->events[i].tuned)
            return record->events[i].kind == THOCK_UNDONE || record->events[i].guessed;
    return false;
}

static thock_status check_output(const switcher *work, const thock_planner *planner,
                                 thock_error *error)
{
    const thock_game_quirks *quirks = planner->game->quirks;
    thock_name device;
    thock_profile to;
    if (!quirks || !quirks->find_own_output ||
        !quirks->find_own_output(&planner->file, device.text) ||
        (thock_profile_load(work->result->to, &to, NULL) == THOCK_OK &&
         thock_is_named(&device, to.output)))
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_NO_DEVICE,
                      "%s is set to play on \"%s\" whatever the system's output, so it was left "
                      "alone. To have it follow, choose the default output in the game.",
                      planner->game->name, device.text);
}

static thock_status target_guess(switcher *work, thock_planner *planner, thock_error *error)
{
    thock_profile to;
    thock_status status = thock_profile_load(work->result->to, &to, error);
    if (status == THOCK_OK && !planner->plan->from[0])
        status = thock_assign_game(planner, work->journal.profile.text, thock_chosen_keys(planner),
                                   work->batch, error);
    return status == THOCK_OK ? thock_target_first_guess(planner, &to, error) : status;
}

static void plan_move(switcher *work, thock_planner *planner, thock_switched_game *game)
{
    thock_error *problem = &game->problem;
    bool was_pending = thock_pending_event(planner->record) != NULL;
    bool guesses = work->request.guesses && thock_game_has_sign(planner->game);
    /* A profile that the player names holds even for a game that stays; an assumed one does not. */
    if ((work->request.from && settle_profile(work, planner, problem) != THOCK_OK) ||
        check_output(work, planner, problem) != THOCK_OK)
        return;
    keep_tuning_apart(work, planner);
    if (!work->result->to[0] ||
        (!work->request.from && !guesses && settle_profile(work, planner, problem) != THOCK_OK))
        return;
    if (work->catches_up && was_moved_alone(planner->record)) {
        thock_copy_text(game->plan.to, sizeof game->plan.to, game->plan.from);
        return;
    }
    if ((guesses ? target_guess(work, planner, problem)
                 : thock_target_profile(planner, work->result->to, work->request.afresh,
                                        problem)) != THOCK_OK) {
        thock_drop_pending(planner->record);
        return;
    }
    stage_game(work, planner, game);
    work->recomputes |=
        !was_pending && !thock_is_idle(&game->plan) && strcmp(game->plan.from, game->plan.to) == 0;
}

/* StepMania and its forks all claim a portable install in the current folder. */
static bool is_listed(const thock_switch *result, const char *path)
{
    for (size_t i = 0; i < result->game_count; i++)
        if (thock_os_same_file(result->games[i].plan.path, path))
            return true;
    return false;
}

/* Only a game that the last switch moved, so that one which was uninstalled is named just once. */
static void warn_if_gone(switcher *work, const thock_game *row)
{
    const thock_past_switch *last = last_switch(&work->journal);
    for (const thock_record *record = work->journal.records; last && record; record = record->next)
        if (record->game == row && !thock_is_file(record->path.text) &&
            thock_find_write(record, record->count, last->batch))
            THOCK_NOTIFY_WITH(&work->result->notices, NOTICE_GAME_GONE, .text = {row->name});
}

static void plan_game(switcher *work, const thock_game *row)
{
    thock_path path = {""};
    bool is_found = thock_game_find_settings(row, NULL, &path);
    if (!is_found)
        warn_if_gone(work, row);
    if (is_found ? is_listed(work->result, path.text) : !row->menu)
        return;
    thock_planner planner;
    thock_switched_game *game =
        open_next_game(work, &(thock_export_request){.game = row}, &planner);
    thock_copy_text(game->plan.to, sizeof game->plan.to, work->result->to);
    if (game->plan.by_hand && !keys_with_values(&planner)) {
        plan_step(work, &planner, game);
    } else {
        if (game->problem.status == THOCK_OK)
            plan_move(work, &planner, game);
        else if (planner.record && !game->plan.from[0] && work->request.from)
            (void)thock_assign_profile(planner.record, work->request.from, 0, work->batch, NULL);
        work->result->game_count++;
    }
    thock_close_game_file(&planner.file);
}

static void relabel_batch(thock_journal *journal, int64_t old, int64_t new)
{
    for (thock_record *record = journal->records; record; record = record->next)
        for (size_t i = 0; i < record->count; i++)
            if (record->events[i].batch == old)
                record->events[i].batch = new;
}

/* Games that only catch up join the switch that they missed, so that one undo takes all back. */
static void record_switch(switcher *work)
{
    thock_journal *journal = &work->journal;
    thock_past_switch *last = last_switch(journal);
    const char *to = work->result->to;
    if (last)
        last->is_being_undone = false;
    if (last && !work->recomputes && thock_is_named(&last->to, to) &&
        thock_is_named(&journal->profile, to)) {
        relabel_batch(journal, work->batch, last->batch);
        return;
    }
    journal->last_batch = work->batch;
    thock_add_switch(journal, (thock_past_switch){.batch = work->batch,
                                                  .from = thock_name_of(work->result->from),
                                                  .to = thock_name_of(to),
                                                  .former = journal->profile});
    journal->profile = thock_name_of(to);
    (void)thock_put_first(&journal->used, to);
}

static thock_status run_switch(switcher *work, thock_error *error)
{
    /* The batch gets its number last, since a file that is migrated meanwhile uses some up. */
    work->batch = INT64_MAX;
    for (size_t i = 0; i < thock_game_count(); i++)
        plan_game(work, thock_game_at(i));
    if (!work->request.write || !work->result->to[0])
        return THOCK_OK;
    relabel_batch(&work->journal, work->batch, work->journal.last_batch + 1);
    work->batch = work->journal.last_batch + 1;
    record_switch(work);
    thock_status status = write_games(work, error);
    if (status == THOCK_OK)
        (void)thock_save_journal(&work->journal, NULL); /* or else the files' values tell */
    return status;
}

static thock_status refuse_first(thock_switch *result, thock_status status, thock_error *error)
{
    THOCK_NOTIFY(&result->notices, NOTICE_NAME_FROM);
    return THOCK_FAIL(error, status, "It is not known yet which profile your games feel right on.");
}

thock_status thock_switch_games(const thock_switch_request *request, thock_switch *result,
                                thock_error *error)
{
    *result = (thock_switch){0};
    thock_profile to, from;
    thock_status status = thock_profile_load(request->to, &to, error);
    if (status == THOCK_OK && request->from)
        status = thock_profile_load(request->from, &from, error);
    if (status != THOCK_OK)
        return status;
    switcher work = {.request = *request, .result = result};
    work.request.to = to.name;
    work.request.from = request->from ? from.name : NULL;
    status = begin_switch(&work, error);
    if (status == THOCK_OK && result->is_first && !request->from && !request->guesses)
        status = refuse_first(result, THOCK_BAD_ARGUMENT, error);
    if (request->from && strcmp(result->from, to.name) != 0 &&
        (request->insists || !thock_profile_exists(result->from)))
        thock_copy_text(result->from, sizeof result->from, from.name);
    thock_copy_text(result->to, sizeof result->to, to.name);
    if (status == THOCK_OK)
        status = run_switch(&work, error);
    end_switch(&work);
    return status;
}

/* A game that has left the switch's profile since keeps its values. */
static void plan_back(switcher *work, thock_record *record)
{
    thock_planner planner;
    bool by_hand = strcmp(record->path.text, thock_by_hand_path(record->game).text) == 0;
    thock_export_request request = {
        .game = record->game, .settings_path = record->path.text, .by_hand = by_hand};
    thock_switched_game *game = open_next_game(work, &request, &planner);
    thock_drop_pending(record);
    const thock_event *write = thock_find_write(record, record->count, work->batch);
    if (write && game->problem.status == THOCK_OK && planner.record == record) {
        game->plan.basis = THOCK_BASIS_UNDO;
        thock_copy_text(game->plan.to, sizeof game->plan.to, game->plan.from);
        bool has_moved = thock_event_moves(write);
        if (thock_is_named(&write->to, game->plan.from))
            thock_target_undo(
                &planner, write,
                has_moved ? thock_moved_keys(&planner.file, &write->before, &game->plan.after) : 0);
        stage_game(work, &planner, game);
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
static void forget_assumed_profile(thock_record *record, int64_t batch)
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

static void plan_steps_back(switcher *work)
{
    for (size_t i = 0; i < thock_game_count() && work->result->game_count < thock_game_count();
         i++) {
        thock_planner planner;
        thock_export_request request = {.game = thock_game_at(i)};
        if (!request.game->menu)
            continue;
        thock_switched_game *game = open_next_game(work, &request, &planner);
        if (game->plan.by_hand && !keys_with_values(&planner))
            plan_step(work, &planner, game);
        thock_close_game_file(&planner.file);
    }
}

/* Takes the last switch back, or finishes doing so. */
static thock_status run_undo(switcher *work, thock_error *error)
{
    thock_switch *result = work->result;
    thock_journal *journal = &work->journal;
    thock_past_switch *last = last_switch(journal);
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
    thock_status status = write_games(work, error);
    result->undone = status == THOCK_OK;
    bool is_whole = has_room;
    for (size_t i = 0; i < result->game_count; i++)
        is_whole &= result->games[i].problem.status == THOCK_OK;
    for (thock_record *record = journal->records; is_whole && record; record = record->next)
        forget_assumed_profile(record, work->batch);
    journal->switch_count -= is_whole;
    return status == THOCK_OK ? thock_save_journal(journal, error) : status;
}

thock_status thock_undo_switch(thock_switch *result, thock_error *error)
{
    switcher work = {.request.write = true, .result = result};
    thock_status status = begin_switch(&work, error);
    if (status == THOCK_OK)
        status = run_undo(&work, error);
    end_switch(&work);
    return status;
}

thock_status thock_games_status(const char *output, thock_switch *result, thock_error *error)
{
    switcher work = {.request.to = result->to, .result = result};
    thock_status status = begin_switch(&work, error);
    (void)thock_output_profile(&work.journal.used, output, result->to);
    if (status == THOCK_OK)
        status = run_switch(&work, error);
    for (size_t i = 0; i < result->game_count; i++) {
        thock_switched_game *game = &result->games[i];
        if (game->problem.status == THOCK_OK && game->plan.basis == THOCK_BASIS_UNTUNED)
            thock_set_error(
                &game->problem, THOCK_NO_SIGNAL,
                "Calibrate %s once on this output, in the game. thock then remembers it.",
                game->plan.game->name);
    }
    end_switch(&work);
    return status;
}

static thock_status follow(switcher *work, const char *output, thock_error *error)
{
    thock_journal *journal = &work->journal;
    thock_switch *result = work->result;
    bool has_profile = thock_output_profile(&journal->used, output, result->to);
    work->catches_up = thock_is_named(&journal->followed_output, output) &&
                       thock_is_named(&journal->followed_profile, result->to);
    journal->followed_output = thock_name_of(output);
    journal->followed_profile = thock_name_of(result->to);
    result->is_new_output = !has_profile && !thock_put_first(&journal->unknown_outputs, output);
    const thock_past_switch *last = last_switch(journal);
    if (has_profile && work->catches_up && last && last->is_being_undone)
        return run_undo(work, error);
    if (has_profile && work->catches_up)
        thock_copy_text(result->to, sizeof result->to, journal->profile.text);
    if (has_profile && !result->is_first)
        return run_switch(work, error);
    if (work->catches_up && !thock_output_is_generic(output))
        work->unknown_output = output;
    thock_status status = result->is_first ? THOCK_OK : run_switch(work, error);
    if (status == THOCK_OK)
        status = thock_save_journal(journal, error);
    return status == THOCK_OK && has_profile ? refuse_first(result, THOCK_AMBIGUOUS, error)
                                             : status;
}

thock_status thock_follow_output(const char *output, thock_switch *result, thock_error *error)
{
    switcher work = {.request = {result->to, .insists = true, .write = true}, .result = result};
    thock_status status = begin_switch(&work, error);
    if (status == THOCK_OK)
        status = follow(&work, output, error);
    end_switch(&work);
    return status;
}
