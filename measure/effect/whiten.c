#include "measure/effect/steps.h"

#include "calib/support/summary.h"

#include <stdlib.h>

/* No band is raised by more than 40 dB, so that a codec's hiss does not come to the fore. */
static const double SPECTRUM_FLOOR = 1e-4;

/* In power: a moment may be this much above the median before it is turned down. Where the median
 * is silence, the mean sets the level. */
static const double HEADROOM = 4, SHARE_OF_MEAN = 0.01;
enum { LEVEL_STEP_MS = 2 };

thock_signal effect_whiten_alike(const effect_whitened *whitened, thock_signal sound,
                                 thock_span span)
{
    thock_signal white =
        thock_signal_copy(sound, (thock_span){span.first - PREDICTOR_ORDER, span.end});
    if (white.samples)
        predictor_whiten(&whitened->filter, white);
    return white;
}

static bool limit_level(thock_signal signal, size_t step)
{
    size_t steps = signal.count / step;
    double *powers = calloc(2 * steps + 1, sizeof *powers);
    if (!powers)
        return false;
    double *sorted = powers + steps, mean = 0;
    for (size_t i = 0; i < steps; i++) {
        const float *samples = signal.samples + i * step;
        sorted[i] = powers[i] = thock_dot(samples, samples, step) / (double)step;
        mean += powers[i] / (double)steps;
    }
    double limit = fmax(HEADROOM * thock_median(sorted, steps), SHARE_OF_MEAN * mean);
    for (size_t i = 0; i < steps && limit > 0; i++) {
        /* The gain glides from step to step, and is already down where a loud one begins. */
        double before = powers[i ? i - 1 : i], after = powers[i + 1 < steps ? i + 1 : i];
        double from = 1 / sqrt(fmax(limit, fmax(before, powers[i])));
        double to = 1 / sqrt(fmax(limit, fmax(powers[i], after)));
        for (size_t frame = 0; frame < step; frame++)
            signal.samples[i * step + frame] *=
                (float)(from + (to - from) * (double)frame / (double)step);
    }
    free(powers);
    return true;
}

bool effect_whiten(const effect_take *take, effect_whitened *whitened)
{
    thock_span all = thock_signal_span(take->sound);
    *whitened = (effect_whitened){.limited = thock_signal_new(all)};
    if (!whitened->limited.samples)
        return false;
    whitened->filter = predictor_fit(take->sound, SPECTRUM_FLOOR, whitened->limited.samples);
    whitened->white = effect_whiten_alike(whitened, take->sound, all);
    if (!whitened->white.samples)
        return false;
    thock_signal_fill(whitened->limited, whitened->white);
    return limit_level(whitened->limited, (size_t)effect_frames(take, LEVEL_STEP_MS));
}

void effect_whitened_free(effect_whitened *whitened)
{
    thock_signal_free(&whitened->white);
    thock_signal_free(&whitened->limited);
}
