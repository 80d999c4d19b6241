/* The value that each key should get. On a profile it is the one tuned there, or else the latest
 * tuned one, moved by today's difference between the profiles: a computed value is never the start
 * of another. A first guess comes from one profile alone, and an undo does no arithmetic. */
#include "calib/games/planner.h"

#include "calib/games/quirks.h"
#include "calib/profile/figures.h"
#include "calib/profile/store.h"
#include "calib/support/text.h"

#include <math.h>
#include <string.h>

/* Whether the game, as it is set, takes out the latency that the driver reports. */
static bool removes_reported(const thock_game_file *file, thock_export_plan *plan)
{
    const thock_game_quirks *quirks = plan->game->quirks;
    return plan->game->removes_reported &&
           !(quirks && quirks->keeps_reported && quirks->keeps_reported(file, plan));
}

/* How much more of the sound's delay the game takes out by itself on `to`. */
static double allowed_ms(const thock_game_file *file, thock_export_plan *plan,
                         const thock_difference *difference, const thock_profile *from,
                         const thock_profile *to)
{
    if (!removes_reported(file, plan))
        return 0;
    if (!difference->reported.method)
        THOCK_NOTIFY_WITH(&plan->notices, NOTICE_REPORTED_ASSUMED_SAME,
                          .text = {(from->reported.method ? to : from)->name});
    thock_profile_warn_of_old_reported(from, &plan->notices);
    thock_profile_warn_of_old_reported(to, &plan->notices);
    plan->allowed_ms = difference->reported.ms;
    plan->allowed_margin_ms = difference->reported.margin_ms;
    return plan->allowed_ms;
}

thock_status thock_shift_ms(const thock_game_file *file, thock_export_plan *plan, size_t key,
                            const char *from, const char *to, double *step_ms, thock_error *error)
{
    thock_profile one, other;
    thock_difference difference = {0};
    thock_status status = thock_profile_load(from, &one, error);
    if (status == THOCK_OK)
        status = thock_profile_load(to, &other, error);
    if (status == THOCK_OK)
        status = thock_profile_difference(&one, &other, &difference, &plan->notices, error);
    if (!plan->missing.method)
        plan->missing = difference.missing;
    if (status != THOCK_OK)
        return status;
    double later_ms = difference.sound.ms;
    switch (plan->game->keys[key].quantity) {
    case THOCK_QUANTITY_AUDIO:
        later_ms -= allowed_ms(file, plan, &difference, &one, &other);
        break;
    case THOCK_QUANTITY_AUDIO_MINUS_VIDEO:
        later_ms -= difference.picture.ms;
        break;
    case THOCK_QUANTITY_ROUND_TRIP:
        break;
    default: /* the picture; or the round trip less a first key that takes sound less picture */
        later_ms = difference.picture.ms;
    }
    *step_ms = plan->game->keys[key].sign * later_ms;
    return THOCK_OK;
}

static void target_sum(thock_target *target, double start_ms, double step_ms)
{
    *target = (thock_target){.kind = THOCK_TARGET_NUMBER, .ms = start_ms + step_ms};
    thock_print_to(target->why, sizeof target->why, "%s %c %s = %s ms",
                   thock_short_number(start_ms).text, step_ms < 0 ? '-' : '+',
                   thock_short_number(fabs(step_ms)).text, thock_short_number(target->ms).text);
}

thock_status thock_target_step(thock_planner *work, size_t index, double step_ms,
                               thock_error *error)
{
    thock_target *target = &work->targets[index];
    double present_ms = work->plan->present_ms[index];
    if (isnan(present_ms) && work->file.by_hand) {
        *target = (thock_target){THOCK_TARGET_STEP, step_ms, .why = "added to its present value"};
        return THOCK_OK;
    }
    if (isnan(present_ms))
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s in %s is not a number, so there is nothing to start from. Set it in "
                          "the game, and try again.",
                          work->game->keys[index].name, work->file.path.text);
    target_sum(target, present_ms, step_ms);
    return THOCK_OK;
}

static void target_own(thock_planner *work, size_t key, const thock_event *source, const char *why)
{
    if (thock_moved_keys(&work->file, &source->after, &work->plan->after) >> key & 1) {
        work->targets[key] = (thock_target){THOCK_TARGET_FORMER, .former = source->after.of[key]};
        thock_copy_text(work->targets[key].why, sizeof work->targets[key].why, why);
    }
}

static thock_status target_shifted(thock_planner *work, size_t key, const thock_event *source,
                                   thock_error *error)
{
    thock_export_plan *plan = work->plan;
    const thock_game_key *row = &work->game->keys[key];
    double step_ms, start_ms = thock_used_ms(&work->file, row, source->after.of[key]);
    thock_status status =
        thock_shift_ms(&work->file, plan, key, source->to.text, plan->to, &step_ms, error);
    if (status != THOCK_OK)
        return status;
    double rounded_ms = thock_rounded_ms(start_ms + step_ms, row->form);
    if (step_ms == 0) {
        target_own(work, key, source, "the same on both profiles");
    } else if (!(fabs(rounded_ms - plan->present_ms[key]) < THOCK_SAME_WITHIN_MS)) {
        plan->basis = THOCK_BASIS_SHIFTED;
        if (!plan->start[0])
            memcpy(plan->start, source->to.text, sizeof plan->start);
        target_sum(&work->targets[key], start_ms, step_ms);
        thock_append_to(work->targets[key].why, sizeof work->targets[key].why, ", from \"%s\"",
                        source->to.text);
    }
    return THOCK_OK;
}

/* From the latest that can be compared. A first guess serves only where nothing was tuned.
 * THOCK_NOT_FOUND if there is none. */
static thock_status target_from_others(thock_planner *work, size_t key, thock_error *error)
{
    const thock_record *record = work->record;
    thock_error first = {THOCK_NOT_FOUND, ""}, failure;
    for (int guesses = 0; guesses < 2 && first.status == THOCK_NOT_FOUND; guesses++) {
        for (size_t i = record->count; i-- > 0;) {
            const thock_event *event = &record->events[i];
            if (!((guesses ? event->guessed : event->tuned) >> key & 1) || !event->to.text[0] ||
                thock_is_named(&event->to, work->plan->to) || !thock_event_counts(record, i, key))
                continue;
            if (target_shifted(work, key, event, &failure) == THOCK_OK)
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
static thock_status target_from_present(thock_planner *work, size_t key, thock_error *error)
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
    return thock_target_step(work, key, step_ms, error);
}

static thock_status target_key(thock_planner *work, size_t key, bool afresh, thock_error *error)
{
    const thock_event *own = own_value(work, key);
    bool has_sign = thock_game_has_sign(work->game);
    thock_status status =
        has_sign && (afresh || !own) ? target_from_others(work, key, error) : THOCK_NOT_FOUND;
    if (status == THOCK_OK && own)
        work->plan->forgets |= 1U << key;
    if (status != THOCK_NOT_FOUND)
        return status;
    if (own)
        target_own(work, key, own, "as you had it on this profile");
    else if (has_sign)
        return target_from_present(work, key, error);
    else
        work->plan->basis = THOCK_BASIS_UNTUNED;
    return THOCK_OK;
}

thock_status thock_target_profile(thock_planner *work, const char *to, bool afresh,
                                  thock_error *error)
{
    thock_export_plan *plan = work->plan;
    thock_copy_text(plan->to, sizeof plan->to, to);
    plan->basis = THOCK_BASIS_REMEMBERED;
    thock_error failure = {0};
    thock_status status = THOCK_OK;
    for (size_t key = 0; status == THOCK_OK && key < thock_game_key_count(work->game); key++)
        status = target_key(work, key, afresh, &failure);
    if (status != THOCK_OK)
        return THOCK_FAIL(error, status, "%s", failure.message);
    plan->missing = (thock_missing){0};
    if (plan->basis == THOCK_BASIS_UNTUNED)
        THOCK_NOTIFY_WITH(&plan->notices, NOTICE_CALIBRATE_IN_GAME, .text = {work->game->name, to});
    return THOCK_OK;
}

static thock_number_text ms_text(double ms)
{
    return thock_short_number(round(ms * 100) / 100);
}

/* Positive is late, until the key's sign is applied. */
static thock_target measured(const thock_figure *figure, const char *name, const char *if_missing)
{
    thock_target target = {.kind = figure->method ? THOCK_TARGET_NUMBER : THOCK_TARGET_MISSING,
                           .ms = figure->ms};
    if (figure->method)
        thock_print_to(target.why, sizeof target.why, "%s %s ms", name, ms_text(figure->ms).text);
    else
        thock_copy_text(target.why, sizeof target.why, if_missing);
    return target;
}

static void count_in(thock_target *target, int sign, double ms, const char *name)
{
    if (target->kind != THOCK_TARGET_NUMBER)
        return;
    target->ms += sign * ms;
    thock_append_to(target->why, sizeof target->why, ", %s %s %s ms", sign > 0 ? "plus" : "less",
                    name, ms_text(ms).text);
}

static void add_buffer(const thock_planner *work, thock_target *target)
{
    const thock_game_key *buffer = &work->game->buffer;
    if (!buffer->name)
        return;
    double buffer_ms = thock_present_ms(&work->file, buffer);
    count_in(target, +1, buffer_ms >= 0 ? buffer_ms : buffer->default_ms, "the game's buffer");
}

static void leave_out_reported(const thock_planner *work, const thock_profile *profile,
                               thock_target *sound)
{
    if (sound->kind != THOCK_TARGET_NUMBER || !removes_reported(&work->file, work->plan))
        return;
    thock_profile_warn_of_old_reported(profile, &work->plan->notices);
    if (profile->reported.method)
        count_in(sound, -1, profile->reported.ms, "the driver's reported");
    else
        THOCK_NOTIFY_WITH(&work->plan->notices, NOTICE_NO_REPORTED_LATENCY,
                          .text = {work->game->name});
}

/* As the game will have it once the plan is applied. */
static double first_key_ms(const thock_planner *work)
{
    const thock_game_key *key = &work->game->keys[0];
    if (work->targets[0].kind == THOCK_TARGET_NUMBER)
        return thock_rounded_ms(work->targets[0].ms, key->form);
    return isnan(work->plan->present_ms[0]) ? key->default_ms : work->plan->present_ms[0];
}

static thock_target lateness(const thock_planner *work, const thock_profile *profile,
                             thock_quantity quantity)
{
    thock_target sound =
        measured(&profile->audio, "sound", "the sound's delay, from tapping along");
    thock_target picture =
        measured(&profile->video, "picture", "the picture's delay, from tapping along");
    thock_target round_trip =
        measured(&profile->round_trip, "round trip", "the round trip, from a microphone");
    add_buffer(work, &sound);
    add_buffer(work, &round_trip);
    switch (quantity) {
    case THOCK_QUANTITY_AUDIO:
        leave_out_reported(work, profile, &sound);
        return sound;
    case THOCK_QUANTITY_VIDEO:
        return picture;
    case THOCK_QUANTITY_AUDIO_MINUS_VIDEO:
        count_in(&sound, -1, picture.ms, "picture");
        return picture.kind == THOCK_TARGET_MISSING ? picture : sound;
    case THOCK_QUANTITY_ROUND_TRIP_PAST_FIRST_KEY:
        count_in(&round_trip, -1, first_key_ms(work), work->game->keys[0].name);
        return round_trip;
    default:
        return round_trip;
    }
}

static void add_notes(const thock_planner *work, const thock_profile *profile)
{
    thock_notices *notes = &work->plan->notes;
    THOCK_NOTIFY_WITH(notes, NOTICE_REFINE, .number = {work->game->buffer.name != NULL});
    if (!work->game->one_offset)
        return;
    if (profile->video.method && profile->video.ms >= 1)
        THOCK_NOTIFY_WITH(notes, NOTICE_ONE_OFFSET_PICTURE_LATE, .number = {profile->video.ms});
    else
        THOCK_NOTIFY(notes, NOTICE_ONE_OFFSET);
}

thock_status thock_target_first_guess(thock_planner *work, const thock_profile *profile,
                                      thock_error *error)
{
    const thock_game *game = work->game;
    thock_export_plan *plan = work->plan;
    plan->basis = THOCK_BASIS_FIRST_GUESS;
    bool any_measured = false;
    for (size_t i = 0; i < thock_game_key_count(game); i++) {
        thock_target target = lateness(work, profile, game->keys[i].quantity);
        target.ms *= game->keys[i].sign;
        any_measured |= target.kind == THOCK_TARGET_NUMBER;
        work->targets[i] = target;
    }
    if (!any_measured)
        return THOCK_FAIL(error, THOCK_NOT_MEASURED,
                          "The profile \"%s\" lacks %s, so thock cannot guess a value for %s. "
                          "Calibrate it first.",
                          profile->name, work->targets[0].why, game->name);
    if (!thock_game_has_sign(game)) {
        for (size_t i = 0; i < THOCK_MAX_GAME_KEYS; i++)
            work->targets[i].kind = THOCK_TARGET_NOTHING;
        THOCK_NOTIFY_WITH(&plan->notes, NOTICE_SIGN_UNKNOWN, .text = {game->name});
        return THOCK_OK;
    }
    add_notes(work, profile);
    for (size_t i = 0; i < THOCK_MAX_GAME_KEYS; i++)
        plan->guessed |= (unsigned)(work->targets[i].kind == THOCK_TARGET_NUMBER) << i;
    if (profile->audio.method || profile->round_trip.method)
        thock_copy_text(plan->to, sizeof plan->to, profile->name);
    return THOCK_OK;
}

void thock_target_undo(thock_planner *work, const thock_event *write, unsigned keys)
{
    thock_export_plan *plan = work->plan;
    plan->basis = THOCK_BASIS_UNDO;
    plan->undoes = write->batch;
    bool has_moved = thock_event_moves(write);
    thock_copy_text(plan->to, sizeof plan->to, has_moved ? write->from.text : plan->from);
    keys |= thock_respelt_keys(&write->before, &write->after);
    for (size_t i = 0; i < thock_game_key_count(work->game); i++) {
        if (!(keys >> i & 1))
            continue;
        work->targets[i] = (thock_target){THOCK_TARGET_FORMER, .former = write->before.of[i]};
        thock_copy_text(work->targets[i].why, sizeof work->targets[i].why,
                        write->before.of[i].present ? "as it was before"
                        : plan->by_hand             ? "thock forgets the value that you gave it"
                                                    : "what the game used, for lack of a value");
    }
}
