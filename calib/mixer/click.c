#include "calib/support/random.h"

#include <thock/mixer.h>

/* A tone gives the click its pitch, and a burst of noise lets a recording place it exactly. */
static const double TONE_DECAY_S = 0.005, NOISE_DECAY_S = 0.003, NOISE_SHARE = 0.6;

void thock_make_click(float *samples, size_t frames, double sample_rate, double pitch_hz,
                      uint64_t seed)
{
    thock_random random = {seed};
    double peak = 0, last_noise = 1;
    for (size_t i = 0; i < frames; i++) {
        double age_s = (double)i / sample_rate;
        double fade = fmin(1, 4 * (double)(frames - i) / (double)frames);
        /* Averaging two values keeps the noise away from the top of the band, which paths cut. */
        double noise = i == 0 ? 1 : thock_random_between(&random, -1, 1);
        double grain = (noise + last_noise) / 2 * exp(-age_s / NOISE_DECAY_S);
        double tone = cos(2 * THOCK_PI * pitch_hz * age_s) * exp(-age_s / TONE_DECAY_S);
        double value = fade * (NOISE_SHARE * grain + (1 - NOISE_SHARE) * tone);
        last_noise = noise;
        samples[i] = (float)value;
        peak = fmax(peak, fabs(value));
    }
    for (size_t i = 0; i < frames; i++)
        samples[i] = (float)(samples[i] / peak);
}
