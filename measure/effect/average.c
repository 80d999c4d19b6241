#include "measure/effect/steps.h"

bool effect_average_of(const effect_take *take, thock_signal signal, const double *delays,
                       thock_span span, effect_average *average)
{
    *average = (effect_average){thock_signal_new(span), thock_signal_new(span), 0};
    float *mean = average->mean.samples, *variance = average->variance.samples;
    if (!mean || !variance)
        return false;
    for (size_t cue = 0; cue < take->count; cue++) {
        if (isnan(delays[cue]))
            continue;
        thock_signal own = effect_aligned(take, signal, cue, delays[cue]);
        float share = 1 / (float)++average->count;
        for (size_t i = 0; i < average->mean.count; i++) {
            float sample = thock_signal_at(own, span.first + (int64_t)i), off = sample - mean[i];
            mean[i] += share * off;
            variance[i] += off * (sample - mean[i]);
        }
    }
    for (size_t i = 0; i < average->mean.count; i++)
        variance[i] /= (float)(average->count * (average->count - 1));
    return true;
}

void effect_average_free(effect_average *average)
{
    thock_signal_free(&average->mean);
    thock_signal_free(&average->variance);
}

double effect_average_snr(const effect_average *average, thock_span span)
{
    thock_signal variance = thock_signal_view(average->variance, span);
    double power = thock_signal_energy(thock_signal_view(average->mean, span)), music = 0;
    for (size_t i = 0; i < variance.count; i++)
        music += variance.samples[i];
    return power > 0 ? power / music : 0;
}

effect_asset effect_mean_sound(const effect_take *take, const effect_finding *finding)
{
    effect_average average;
    thock_span span = {0, effect_frames(take, EFFECT_PATTERN_MS)};
    if (!effect_average_of(take, take->sound, finding->delays, span, &average))
        thock_signal_free(&average.mean);
    thock_signal_free(&average.variance);
    return (effect_asset){average.mean, take->sample_rate};
}
