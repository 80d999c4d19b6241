#include "measure/watch/sound/average.h"

bool watch_average_of(const watch_take *take, thock_signal signal, const double *delays,
                      thock_span span, watch_average *average)
{
    *average = (watch_average){thock_signal_new(span), thock_signal_new(span), 0};
    float *mean = average->mean.samples, *variance = average->variance.samples;
    if (!mean || !variance)
        return false;
    for (size_t press = 0; press < take->count; press++) {
        if (isnan(delays[press]))
            continue;
        thock_signal own = watch_aligned(take, signal, press, delays[press]);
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

void watch_average_free(watch_average *average)
{
    thock_signal_free(&average->mean);
    thock_signal_free(&average->variance);
}

double watch_average_clarity(const watch_average *average, thock_span span)
{
    thock_signal variance = thock_signal_view(average->variance, span);
    double power = thock_signal_energy(thock_signal_view(average->mean, span)), music = 0;
    for (size_t i = 0; i < variance.count; i++)
        music += variance.samples[i];
    return power > 0 ? power / music : 0;
}
