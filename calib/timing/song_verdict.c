/* What a song clock has found, in words. */
#include <thock/song_clock.h>

#include "calib/support/number.h"
#include "calib/support/text.h"

#include <math.h>

static void describe_step(const thock_song_clock *clock, char *text, size_t capacity)
{
    double step_ms;
    if (thock_song_clock_step(clock, &step_ms) != THOCK_OK)
        thock_append_to(text, capacity, "The song has barely moved.");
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
    /* Whole numbers, widened so that rounding keeps the truth inside. */
    double size_ppm = round(fabs(drift.drift_ppm));
    double within_ppm = ceil(drift.uncertainty_ppm + fabs(size_ppm - fabs(drift.drift_ppm)));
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
    describe_step(clock, text, capacity);
    describe_drift(clock, text, capacity);
}
