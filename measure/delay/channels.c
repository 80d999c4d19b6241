#include "measure/delay/channels.h"

/* Of two channels that carry the same, the first is kept. */
static const double LOUDER_DB = 0.5;

thock_signal delay_read_channel(const delay_source *source, size_t channel, thock_span span)
{
    thock_signal sum = thock_signal_new(span), one = thock_signal_new(span);
    if (!one.samples)
        thock_signal_free(&sum);
    delay_source read = channel == DELAY_MIX ? *source : delay_one_channel(source, channel);
    for (size_t i = 0; sum.samples && i < read.channels; i++) {
        read.read(read.user, read.first_channel + i, one);
        thock_signal_add(sum, one, 1 / (double)read.channels);
    }
    thock_signal_free(&one);
    return sum;
}

delay_source delay_one_channel(const delay_source *source, size_t channel)
{
    delay_source one = *source;
    one.first_channel = channel;
    one.channels = 1;
    return one;
}

/* Keeps all but the first in order of level. */
static void add_arrival(delay_estimate *estimate, delay_arrival arrival)
{
    size_t place = estimate->arrival_count;
    for (; place > 1 && estimate->arrivals[place - 1].level_db < arrival.level_db; place--)
        if (place < DELAY_MAX_ARRIVALS)
            estimate->arrivals[place] = estimate->arrivals[place - 1];
    if (place < DELAY_MAX_ARRIVALS)
        estimate->arrivals[place] = arrival;
    estimate->arrival_count = min_size(estimate->arrival_count + 1, DELAY_MAX_ARRIVALS);
}

bool delay_merge_channel(delay_match *match, const delay_match *other)
{
    if (other->estimate.outcome != DELAY_FOUND)
        return false;
    bool stronger = db_from_gain(other->estimate.gain / match->estimate.gain) > LOUDER_DB;
    const delay_estimate weaker = stronger ? match->estimate : other->estimate;
    if (stronger)
        *match = *other;
    delay_estimate *main = &match->estimate;
    double frame = weaker.line.lag.pivot;
    double after_frames = weaker.line.lag.frames - thock_lag_at(main->line.lag, frame);
    for (size_t i = 0; i < weaker.arrival_count; i++) {
        delay_arrival arrival = weaker.arrivals[i];
        arrival.after_frames += after_frames;
        arrival.level_db += db_from_gain(weaker.gain / main->gain);
        add_arrival(main, arrival);
    }
    return stronger;
}

bool delay_search_other_channels(thock_signal reference, const delay_source *source,
                                 thock_span lags, delay_match *match)
{
    const size_t known = match->channel;
    for (size_t i = 0; i < source->channels; i++) {
        delay_source one = delay_one_channel(source, source->first_channel + i);
        delay_match other = {0};
        if (one.first_channel != known && !delay_search(reference, &one, lags, &other))
            return false;
        delay_merge_channel(match, &other);
    }
    return true;
}
