/* What a song clock has found, in words. */
#include "calib/timing/song_clock.h"

#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <math.h>

/* The ± of `value` once that is rounded to a whole number, so that the truth stays inside. */
static double whole_uncertainty(double value, double uncertainty)
{
    return ceil(uncertainty + fabs(round(value) - value));
}

static void describe_speed(thock_speed found, double told, char *text, size_t capacity)
{
    int decimals = (int)clamp(ceil(-log10(found.uncertainty)), 2, 6);
    double scale = pow(10, decimals);
    double within = whole_uncertainty(found.ratio * scale, found.uncertainty * scale) / scale;
    thock_append_to(text, capacity,
                    "The song plays at %s ± %s times its normal speed, but the clock was told %s,"
                    " so its song time is wrong. Pass the speed to thock_song_clock_restart. If"
                    " the song is not meant to play so, check the position's unit and sample rate,"
                    " and look for underruns.",
                    thock_format_number(found.ratio, decimals).text,
                    thock_format_number(within, decimals).text, thock_format_number(told, 2).text);
}

static void describe_step(const thock_song_clock *clock, char *text, size_t capacity)
{
    double step_ms, lag_ms = thock_song_clock_lockstep_ms(clock);
    if (thock_song_clock_step(clock, &step_ms) != THOCK_OK)
        thock_append_to(text, capacity, "The song has barely moved.");
    else if (lag_ms > 0)
        thock_append_to(text, capacity,
                        "Any steps keep time with the frames, so the clock may lag by up to %s ms:"
                        " use thock_song_clock_update_stamped.",
                        thock_format_number(lag_ms, 1).text);
    else if (step_ms == 0)
        thock_append_to(text, capacity, "The song position shows no steps.");
    else
        thock_append_to(text, capacity, "The song position moves in steps of %s ms.",
                        thock_format_number(step_ms, 1).text);
}

static void describe_drift(const thock_song_clock *clock, char *text, size_t capacity)
{
    thock_song_drift drift;
    if (thock_song_clock_drift(clock, &drift) != THOCK_OK) {
        thock_append_to(text, capacity, " Drift takes some 20 s of song to measure.");
        return;
    }
    double size_ppm = round(fabs(drift.drift_ppm));
    double within_ppm = whole_uncertainty(drift.drift_ppm, drift.uncertainty_ppm);
    if (size_ppm <= within_ppm) {
        thock_append_to(text, capacity, " No drift shows: it is within %.0f ppm.",
                        size_ppm + within_ppm);
        return;
    }
    thock_append_to(text, capacity,
                    " The game's clock runs %.0f ± %.0f ppm %s the song: %.0f ms after %.0f s."
                    " A fixed offset cannot cure that; time the game by the song clock.",
                    size_ppm, within_ppm, drift.drift_ppm > 0 ? "ahead of" : "behind",
                    fabs(drift.game_ahead_ms), drift.played_s);
}

void thock_song_clock_describe(const thock_song_clock *clock, char *text, size_t capacity)
{
    if (capacity == 0)
        return;
    text[0] = '\0';
    thock_speed found;
    double told;
    if (thock_song_clock_has_wrong_speed(clock, &found, &told)) {
        describe_speed(found, told, text, capacity);
        return;
    }
    describe_step(clock, text, capacity);
    describe_drift(clock, text, capacity);
}
