/* A game's values on a profile: those tuned on it, or else the latest tuned ones, moved by today's
 * difference. A computed value is never the start of another. */
#include "calib/games/planner.h"

#include "calib/games/shift.h"
#include "calib/profile/store.h"
#include "calib/support/text.h"

#include <math.h>
#include <string.h>

static void want_own(thock_planner *work, size_t key, const thock_event *source, const char *why)
{
    if (thock_moved_keys(work->game, &work->file, &source->after, &work->plan->after) >> key & 1) {
        work->wants[key] = (thock_want){THOCK_WANT_FORMER, .former = source->after.of[key]};
        thock_copy_text(work->wants[key].why, sizeof work->wants[key].why, why);
    }
}

static thock_status want_shifted(thock_planner *work, size_t key, const thock_event *source,
                                 thock_error *error)
{
    thock_export_plan *plan = work->plan;
    const thock_game_key *row = &work->game->keys[key];
    double step_ms, start_ms = thock_used_ms(work->game, &work->file, row, source->after.of[key]);
    thock_status status =
        thock_shift_ms(&work->file, plan, key, source->to.text, plan->to, &step_ms, error);
    if (status != THOCK_OK)
        return status;
    double rounded_ms =
        thock_value_ms(thock_value_text(start_ms + step_ms, row->form).text, row->form);
    if (step_ms == 0) {
        want_own(work, key, source, "the same on both profiles");
    } else if (!(fabs(rounded_ms - plan->present_ms[key]) < THOCK_SAME_WITHIN_MS)) {
        plan->basis = THOCK_BASIS_SHIFTED;
        if (!plan->start[0])
            memcpy(plan->start, source->to.text, sizeof plan->start);
        thock_want_sum(&work->wants[key], start_ms, step_ms);
        thock_append_to(work->wants[key].why, sizeof work->wants[key].why, ", from \"%s\"",
                        source->to.text);
    }
    return THOCK_OK;
}

/* From the latest that can be compared. A first guess serves only where nothing was tuned.
 * THOCK_NOT_FOUND if there is none. */
static thock_status want_from_others(thock_planner *work, size_t key, thock_error *error)
{
    const thock_record *record = work->record;
    thock_error first = {THOCK_NOT_FOUND, ""}, failure;
    for (int guesses = 0; guesses < 2 && first.status == THOCK_NOT_FOUND; guesses++) {
        for (size_t i = record->count; i-- > 0;) {
            const thock_event *event = &record->events[i];
            if (!((guesses ? event->guessed : event->tuned) >> key & 1) || !event->to.text[0] ||
                thock_is_named(&event->to, work->plan->to) || !thock_event_counts(record, i, key))
                continue;
            if (want_shifted(work, key, event, &failure) == THOCK_OK)
                return THOCK_OK;
            if (first.status == THOCK_NOT_FOUND)
                first = failure;
        }
    }
    if (first.status != THOCK_NOT_FOUND)
        *error = first;
    return first.status;
}

static const thock_event *own_value(const thock_planner *work, size_t key)
{
    for (size_t i = work->record->count; i-- > 0;) {
        const thock_event *event = &work->record->events[i];
        if ((event->tuned || event->guessed) && thock_is_named(&event->to, work->plan->to) &&
            thock_event_counts(work->record, i, key))
            return event;
    }
    return NULL;
}

/* With nothing tuned on any profile that is left, the present value is all there is. */
static thock_status want_from_present(thock_planner *work, size_t key, thock_error *error)
{
    thock_export_plan *plan = work->plan;
    if (strcmp(plan->from, plan->to) == 0)
        return THOCK_OK;
    if (!thock_profile_exists(plan->from))
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "thock does not know which profile %s is tuned for now.",
                          work->game->name);
    double step_ms;
    thock_status status =
        thock_shift_ms(&work->file, plan, key, plan->from, plan->to, &step_ms, error);
    if (status != THOCK_OK || step_ms == 0)
        return status;
    plan->basis = THOCK_BASIS_SHIFTED;
    memcpy(plan->start, plan->from, sizeof plan->start);
    plan->anchors |= 1U << key;
    return thock_want_step(work, key, step_ms, error);
}

static thock_status want_key(thock_planner *work, size_t key, bool afresh, thock_error *error)
{
    const thock_event *own = own_value(work, key);
    bool has_sign = thock_game_has_sign(work->game);
    thock_status status =
        has_sign && (afresh || !own) ? want_from_others(work, key, error) : THOCK_NOT_FOUND;
    if (status == THOCK_OK && own)
        work->plan->forgets |= 1U << key;
    if (status != THOCK_NOT_FOUND)
        return status;
    if (own)
        want_own(work, key, own, "as you had it on this profile");
    else if (has_sign)
        return want_from_present(work, key, error);
    else
        work->plan->basis = THOCK_BASIS_UNTUNED;
    return THOCK_OK;
}

thock_status thock_want_move(thock_planner *work, const char *to, bool afresh, thock_error *error)
{
    thock_export_plan *plan = work->plan;
    thock_copy_text(plan->to, sizeof plan->to, to);
    plan->basis = THOCK_BASIS_REMEMBERED;
    thock_error failure = {0};
    thock_status status = THOCK_OK;
    for (size_t key = 0; status == THOCK_OK && key < thock_game_key_count(work->game); key++)
        status = want_key(work, key, afresh, &failure);
    if (status != THOCK_OK)
        return THOCK_FAIL(error, status, "%s", failure.message);
    plan->missing = (thock_missing){0};
    if (plan->basis == THOCK_BASIS_UNTUNED)
        THOCK_NOTIFY_WITH(&plan->notices, NOTICE_CALIBRATE_IN_GAME, .text = {work->game->name, to});
    return THOCK_OK;
}
