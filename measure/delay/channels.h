/* Sound on several channels: which of the reference to listen for, and what came on each input. */
#ifndef MEASURE_DELAY_CHANNELS_H
#define MEASURE_DELAY_CHANNELS_H

#include "measure/delay/search.h"

/* In place of a channel of the reference: all of them, mixed to one. */
#define DELAY_MIX SIZE_MAX

/* A new signal: one channel of the source, or DELAY_MIX. */
thock_signal delay_read_channel(const delay_source *source, size_t channel, thock_span span);

/* The same source with that channel alone. */
delay_source delay_one_channel(const delay_source *source, size_t channel);

/* Adds to `match` the arrivals of `other`, which was found on another channel. If that one is the
 * stronger it takes the place of `match`, and the result is true. */
bool delay_merge_channel(delay_match *match, const delay_match *other);

/* Searches every channel but that of `match`, and merges what it finds. False when memory runs
 * out. */
bool delay_search_other_channels(thock_signal reference, const delay_source *source,
                                 thock_span lags, delay_match *match);

#endif
