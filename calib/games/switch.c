#include "calib/games/switch.h"

#include "calib/games/profiles.h"
#include "calib/games/switcher.h"
#include "calib/games/traps.h"
#include "calib/profile/store.h"
#include "calib/support/text.h"

static bool was_moved_alone(const thock_record *record)
{
    for (size_t i = record->count; i-- > 0;)
        if (record->events[i].kind != THOCK_SEEN && !record->events[i].tuned)
            return record->events[i].kind == THOCK_UNDONE || record->events[i].guessed;
    return false;
}

static thock_status check_output(const thock_switcher *work, const thock_planner *planner,
                                 thock_error *error)
{
    const thock_game_traps *traps = planner->game->traps;
    thock_name device;
    thock_profile to;
    if (!traps || !traps->find_own_output || !traps->find_own_output(&planner->file, device.text) ||
        (thock_profile_load(work->result->to, &to, NULL) == THOCK_OK &&
         thock_is_named(&device, to.output)))
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_NO_DEVICE,
                      "%s is set to play on \"%s\" whatever the system's output, so it was left "
                      "alone. To have it follow, choose the default output in the game.",
                      planner->game->name, device.text);
}

static thock_status want_guess(thock_switcher *work, thock_planner *planner, thock_error *error)
{
    thock_profile to;
    thock_status status = thock_profile_load(work->result->to, &to, error);
    if (status == THOCK_OK && !planner->plan->from[0])
        status = thock_place_game(planner, work->journal.profile.text, thock_chosen_keys(planner),
                                  work->batch, error);
    return status == THOCK_OK ? thock_want_first_guess(planner, &to, error) : status;
}

static void plan_move(thock_switcher *work, thock_planner *planner, thock_switched_game *game)
{
    thock_error *problem = &game->problem;
    bool was_pending = thock_pending_event(planner->record) != NULL;
    bool guesses = work->request.guesses && thock_game_has_sign(planner->game);
    if ((work->request.from && thock_settle_profile(work, planner, problem) != THOCK_OK) ||
        check_output(work, planner, problem) != THOCK_OK)
        return;
    thock_keep_tuning_apart(work, planner);
    if (!work->result->to[0] || (!work->request.from && !guesses &&
                                 thock_settle_profile(work, planner, problem) != THOCK_OK))
        return;
    if (work->catches_up && was_moved_alone(planner->record)) {
        thock_copy_text(game->plan.to, sizeof game->plan.to, game->plan.from);
        return;
    }
    if ((guesses ? want_guess(work, planner, problem)
                 : thock_want_move(planner, work->result->to, work->request.afresh, problem)) !=
        THOCK_OK) {
        thock_drop_pending(planner->record);
        return;
    }
    /* A move that cannot be written is staged too, since the player may make it by hand. */
    thock_finish_game(planner, game);
    thock_error failure;
    if (thock_stage_plan(planner, work->batch, &failure) != THOCK_OK)
        *problem = failure;
    work->recomputes |= !was_pending && !thock_is_idle(&game->plan) &&
                        thock_is_same_name(game->plan.from, game->plan.to);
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
static void warn_if_gone(thock_switcher *work, const thock_game *row)
{
    const thock_past_switch *last = thock_last_switch(&work->journal);
    for (const thock_record *record = work->journal.records; last && record; record = record->next)
        if (record->game == row && !thock_is_file(record->path.text) &&
            thock_find_write(record, record->count, last->batch))
            THOCK_NOTIFY_WITH(&work->result->notices, NOTICE_GAME_GONE, .text = {row->name});
}

static void plan_game(thock_switcher *work, const thock_game *row)
{
    thock_path path = {""};
    bool is_found = thock_game_find_settings(row, NULL, &path);
    if (!is_found)
        warn_if_gone(work, row);
    if (is_found ? is_listed(work->result, path.text) : !row->menu)
        return;
    thock_planner planner;
    thock_switched_game *game =
        thock_open_next_game(work, &(thock_export_request){.game = row}, &planner);
    thock_copy_text(game->plan.to, sizeof game->plan.to, work->result->to);
    if (game->plan.by_hand && !thock_keys_with_values(&planner)) {
        thock_plan_step(work, &planner, game);
    } else {
        if (game->problem.status == THOCK_OK)
            plan_move(work, &planner, game);
        else if (planner.record && !game->plan.from[0] && work->request.from)
            (void)thock_place(planner.record, work->request.from, 0, work->batch, NULL);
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
static void record_switch(thock_switcher *work)
{
    thock_journal *journal = &work->journal;
    thock_past_switch *last = thock_last_switch(journal);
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

static thock_status run_switch(thock_switcher *work, thock_error *error)
{
    /* A file that is migrated meanwhile numbers batches of its own. */
    work->batch = INT64_MAX;
    for (size_t i = 0; i < thock_game_count(); i++)
        plan_game(work, thock_game_at(i));
    if (!work->request.write || !work->result->to[0])
        return THOCK_OK;
    relabel_batch(&work->journal, work->batch, work->journal.last_batch + 1);
    work->batch = work->journal.last_batch + 1;
    record_switch(work);
    thock_status status = thock_write_games(work, error);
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
    thock_switcher work = {.request = *request, .result = result};
    work.request.to = to.name;
    work.request.from = request->from ? from.name : NULL;
    status = thock_begin_switch(&work, error);
    if (status == THOCK_OK && result->is_first && !request->from && !request->guesses)
        status = refuse_first(result, THOCK_BAD_ARGUMENT, error);
    if (request->from && !thock_is_same_name(result->from, to.name) &&
        (request->insists || !thock_profile_exists(result->from)))
        thock_copy_text(result->from, sizeof result->from, from.name);
    thock_copy_text(result->to, sizeof result->to, to.name);
    if (status == THOCK_OK)
        status = run_switch(&work, error);
    thock_end_switch(&work);
    return status;
}

thock_status thock_games_status(const char *output, thock_switch *result, thock_error *error)
{
    thock_switcher work = {.request.to = result->to, .result = result};
    thock_status status = thock_begin_switch(&work, error);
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
    thock_end_switch(&work);
    return status;
}

static thock_status follow(thock_switcher *work, const char *output, thock_error *error)
{
    thock_journal *journal = &work->journal;
    thock_switch *result = work->result;
    bool has_profile = thock_output_profile(&journal->used, output, result->to);
    work->catches_up = thock_is_named(&journal->followed_output, output) &&
                       thock_is_named(&journal->followed_profile, result->to);
    journal->followed_output = thock_name_of(output);
    journal->followed_profile = thock_name_of(result->to);
    result->is_new_output = !has_profile && !thock_put_first(&journal->unknown_outputs, output);
    const thock_past_switch *last = thock_last_switch(journal);
    if (has_profile && work->catches_up && last && last->is_being_undone)
        return thock_run_undo(work, error);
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
    thock_switcher work = {.request = {result->to, .insists = true, .write = true},
                           .result = result};
    thock_status status = thock_begin_switch(&work, error);
    if (status == THOCK_OK)
        status = follow(&work, output, error);
    thock_end_switch(&work);
    return status;
}

bool thock_games_profile(char name[THOCK_PROFILE_TEXT_BYTES])
{
    thock_journal journal;
    (void)thock_open_journal(&journal, false, NULL);
    thock_copy_text(name, THOCK_PROFILE_TEXT_BYTES, journal.profile.text);
    thock_close_journal(&journal);
    return name[0] != '\0';
}
