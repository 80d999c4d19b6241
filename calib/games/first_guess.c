/* A game's values from one profile alone. */
#include "calib/games/planner.h"

#include "calib/games/shift.h"
#include "calib/profile/figures.h"
#include "calib/support/text.h"

#include <math.h>

static bool has(const thock_figure *figure)
{
    return figure->method != THOCK_METHOD_NONE;
}

static thock_number_text ms_text(double ms)
{
    return thock_short_number(round(ms * 100) / 100);
}

/* Positive is late, until the key's sign is applied. */
static thock_want measured(const thock_figure *figure, const char *name, const char *if_missing)
{
    thock_want want = {.kind = has(figure) ? THOCK_WANT_NUMBER : THOCK_WANT_MISSING,
                       .ms = figure->ms};
    if (has(figure))
        thock_print_to(want.why, sizeof want.why, "%s %s ms", name, ms_text(figure->ms).text);
    else
        thock_copy_text(want.why, sizeof want.why, if_missing);
    return want;
}

static void count_in(thock_want *want, int sign, double ms, const char *name)
{
    if (want->kind != THOCK_WANT_NUMBER)
        return;
    want->ms += sign * ms;
    thock_append_to(want->why, sizeof want->why, ", %s %s %s ms", sign > 0 ? "plus" : "less", name,
                    ms_text(ms).text);
}

static void add_buffer(const thock_planner *work, thock_want *want)
{
    const thock_game_key *buffer = &work->game->buffer;
    if (!buffer->name)
        return;
    double buffer_ms = thock_present_ms(work->game, &work->file, buffer);
    count_in(want, +1, buffer_ms >= 0 ? buffer_ms : buffer->default_ms, "the game's buffer");
}

static void leave_out_reported(const thock_planner *work, const thock_profile *profile,
                               thock_want *sound)
{
    if (sound->kind != THOCK_WANT_NUMBER || !thock_removes_reported(&work->file, work->plan))
        return;
    thock_profile_warn_of_old_reported(profile, &work->plan->notices);
    if (has(&profile->reported))
        count_in(sound, -1, profile->reported.ms, "the driver's reported");
    else
        THOCK_NOTIFY_WITH(&work->plan->notices, NOTICE_NO_REPORTED_LATENCY,
                          .text = {work->game->name});
}

/* As the game will have it once the plan is applied. */
static double first_key_ms(const thock_planner *work)
{
    const thock_game_key *key = &work->game->keys[0];
    if (work->wants[0].kind == THOCK_WANT_NUMBER)
        return thock_value_ms(thock_value_text(work->wants[0].ms, key->form).text, key->form);
    return isnan(work->plan->present_ms[0]) ? key->default_ms : work->plan->present_ms[0];
}

static thock_want lateness(const thock_planner *work, const thock_profile *profile,
                           thock_quantity quantity)
{
    thock_want sound = measured(&profile->audio, "sound", "the sound's delay, from tapping along");
    thock_want picture =
        measured(&profile->video, "picture", "the picture's delay, from tapping along");
    thock_want round_trip =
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
        return picture.kind == THOCK_WANT_MISSING ? picture : sound;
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
    if (has(&profile->video) && profile->video.ms >= 1)
        THOCK_NOTIFY_WITH(notes, NOTICE_ONE_OFFSET_PICTURE_LATE, .number = {profile->video.ms});
    else
        THOCK_NOTIFY(notes, NOTICE_ONE_OFFSET);
}

thock_status thock_want_first_guess(thock_planner *work, const thock_profile *profile,
                                    thock_error *error)
{
    const thock_game *game = work->game;
    thock_export_plan *plan = work->plan;
    plan->basis = THOCK_BASIS_FIRST_GUESS;
    bool any_measured = false;
    for (size_t i = 0; i < thock_game_key_count(game); i++) {
        thock_want want = lateness(work, profile, game->keys[i].quantity);
        want.ms *= game->keys[i].sign;
        any_measured |= want.kind == THOCK_WANT_NUMBER;
        work->wants[i] = want;
    }
    if (!any_measured)
        return THOCK_FAIL(error, THOCK_NOT_MEASURED,
                          "The profile \"%s\" lacks %s, so thock cannot guess a value for %s. "
                          "Calibrate it first.",
                          profile->name, work->wants[0].why, game->name);
    if (!thock_game_has_sign(game)) {
        for (size_t i = 0; i < THOCK_MAX_GAME_KEYS; i++)
            work->wants[i].kind = THOCK_WANT_NOTHING;
        THOCK_NOTIFY_WITH(&plan->notes, NOTICE_SIGN_UNKNOWN, .text = {game->name});
        return THOCK_OK;
    }
    add_notes(work, profile);
    for (size_t i = 0; i < THOCK_MAX_GAME_KEYS; i++)
        plan->guessed |= (unsigned)(work->wants[i].kind == THOCK_WANT_NUMBER) << i;
    if (has(&profile->audio) || has(&profile->round_trip))
        thock_copy_text(plan->to, sizeof plan->to, profile->name);
    return THOCK_OK;
}
