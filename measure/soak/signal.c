#include "measure/soak/signal.h"

#include "calib/support/array.h"
#include "calib/support/units.h"

enum { CYCLE_FRAMES = 1 << 17 };

/* The best of a random search for the chord that is least like itself at any other delay. */
static const int cycles[] = {953, 1267, 2251, 3077, 4015, 6431, 8945, 11899};
static const double peak = 0.25;

/* Longer at high rates, which keeps the chord within what a loudspeaker plays. */
static int64_t cycle_frames(double sample_rate)
{
    const double usual_rate = 48000;
    return CYCLE_FRAMES * (int64_t)clamp(floor(sample_rate / usual_rate), 1, 2);
}

steady_tone soak_chord(double sample_rate)
{
    int64_t frames = cycle_frames(sample_rate);
    steady_tone chord = {.count = THOCK_COUNT(cycles)};
    for (size_t k = 0; k < chord.count; k++)
        chord.partials[k] =
            (tone_partial){.radians_per_frame = 2 * THOCK_PI * cycles[k] / (double)frames,
                           .sine = peak / (double)chord.count};
    return chord;
}

thock_signal soak_signal(double sample_rate)
{
    steady_tone chord = soak_chord(sample_rate);
    thock_signal signal = thock_signal_new((thock_span){0, cycle_frames(sample_rate)});
    tone_render(&chord, 0, 1, signal.samples, signal.count);
    return signal;
}
