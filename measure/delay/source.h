/* Sound of any length and any number of channels, read a span at a time. */
#ifndef MEASURE_DELAY_SOURCE_H
#define MEASURE_DELAY_SOURCE_H

#include "measure/dsp/signal.h"

typedef struct {
    /* Fills `to` with its span of one channel; silence where there is none. */
    void (*read)(void *user, size_t channel, thock_signal to);
    void *user;
    size_t channels;
    thock_span span;
    double sample_rate;
    size_t first_channel; /* of the `channels` that are listened to */
} delay_source;

/* A source over one signal for each channel, all of one span. It keeps the pointer. */
delay_source delay_source_of(thock_signal *channels, size_t count, double sample_rate);

/* The same source with that channel alone. */
delay_source delay_one_channel(const delay_source *source, size_t channel);

/* A new signal: the mean of the source's channels, where it has `span`. */
thock_signal delay_read(const delay_source *source, thock_span span);

/* The same of a source that is resampled to `ratio` times its rate, with both ends faded where
 * they cut into it. `span` counts frames at the new rate, from the source's frame 0. */
thock_signal delay_read_excerpt(const delay_source *source, double ratio, thock_span span);

#endif
