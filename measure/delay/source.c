#include "measure/delay/source.h"

#include "measure/delay/response.h"
#include "measure/dsp/resample.h"

static const double FADE_MS = 5; /* keeps a cut's click under 200 Hz */

static void read_signal(void *user, size_t channel, thock_signal to)
{
    thock_signal_fill(to, ((const thock_signal *)user)[channel]);
}

delay_source delay_source_of(thock_signal *channels, size_t count, double sample_rate)
{
    return (delay_source){read_signal, channels, count, thock_signal_span(channels[0]),
                          sample_rate, 0};
}

delay_source delay_one_channel(const delay_source *source, size_t channel)
{
    return (delay_source){source->read, source->user,        1,
                          source->span, source->sample_rate, channel};
}

thock_signal delay_read(const delay_source *source, thock_span span)
{
    thock_signal mean = thock_signal_new(thock_span_overlap(span, source->span));
    if (mean.samples)
        source->read(source->user, source->first_channel, mean);
    for (size_t i = 1; i < source->channels; i++) {
        delay_source one = delay_one_channel(source, source->first_channel + i);
        thock_signal next = delay_read(&one, span);
        for (size_t frame = 0; frame < next.count && mean.samples; frame++)
            mean.samples[frame] += (next.samples[frame] - mean.samples[frame]) / (float)(i + 1);
        if (!next.samples)
            thock_signal_free(&mean);
        thock_signal_free(&next);
    }
    return mean;
}

thock_signal delay_read_excerpt(const delay_source *source, double ratio, thock_span span)
{
    thock_span whole = {0, llround((double)source->span.end * ratio)};
    span = thock_span_overlap(span, whole);
    thock_signal excerpt = delay_read(source, thock_resampling_input(span, ratio));
    thock_signal_replace(&excerpt, thock_resample_span(excerpt, ratio, span));
    size_t frames = (size_t)whole_frames(FADE_MS, source->sample_rate * ratio);
    thock_signal_fade_ends(excerpt, span.first > 0 ? frames : 0, span.end < whole.end ? frames : 0);
    return excerpt;
}
