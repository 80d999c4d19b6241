#include "measure/delay/search.h"

#include "measure/delay/outline.h"

static const double RIVAL_SHARE = 0.9; /* of the best peak; noise moves either by less */
static const double LOUDER_DB = 0.5;   /* of two channels that carry the same, the first is kept */

/* The one test for a rival. An equal peak is a second path, unless the reference repeats at that
 * distance, or the recording holds it twice over. */
static bool is_rival(const delay_pair *pair, const delay_estimate *estimate, delay_runner_up other)
{
    if (other.share < RIVAL_SHARE)
        return false;
    thock_span distances = thock_span_around(llround(other.after_frames),
                                             whole_frames(DELAY_PULSE_MS, pair->sample_rate));
    /* A tone is always somewhat like itself, wherever two of its bursts overlap. */
    double repeats = estimate->timing == DELAY_BY_OUTLINE ? 2 * DELAY_REPEATS : DELAY_REPEATS;
    return fabs(other.after_frames) >= (double)thock_span_frames(estimate->covered) ||
           delay_autocorrelation(pair->reference, distances) >= repeats;
}

bool delay_examine(const delay_reference *reference, const delay_source *source, delay_place place,
                   thock_span lags, delay_estimate *estimate)
{
    double rate = source->sample_rate;
    lags = thock_span_overlap(
        lags, thock_span_around(llround(place.lag.frames), delay_search_reach(rate)));
    delay_source one = delay_one_channel(source, place.channel);
    delay_pair pair = {reference->sound,
                       delay_read(&one, delay_arrival_span(reference->sound, lags, rate)), rate};
    *estimate = (delay_estimate){.channel = place.channel};
    bool ok = pair.recording.samples != NULL;
    if (ok && place.sigmas > 0)
        ok = reference->kind == DELAY_TONE
                 ? delay_estimate_by_outline(&pair, lags, estimate)
                 : delay_estimate_by_pulse(&pair, place.lag, lags, estimate);
    if (ok && estimate->agreed && is_rival(&pair, estimate, place.runner_up))
        estimate->runner_up = place.runner_up;
    if (ok && estimate->agreed && is_rival(&pair, estimate, estimate->runner_up))
        estimate->outcome = DELAY_AMBIGUOUS;
    for (size_t i = 0; i < estimate->paths.count; i++)
        estimate->paths.items[i].channel = place.channel;
    thock_signal_free(&pair.recording);
    return ok;
}

bool delay_search(const delay_reference *reference, const delay_source *source, thock_span lags,
                  delay_estimate *estimate)
{
    delay_place place;
    return delay_scan(reference, source, lags, (delay_scan_plan){0}, &place) &&
           delay_examine(reference, source, place, lags, estimate);
}

bool delay_merge_channel(delay_estimate *estimate, const delay_estimate *other)
{
    if (other->outcome != DELAY_FOUND)
        return false;
    bool stronger = db_from_gain(other->gain / estimate->gain) >
                    (other->channel < estimate->channel ? -LOUDER_DB : LOUDER_DB);
    const delay_estimate weaker = stronger ? *estimate : *other;
    if (stronger)
        *estimate = *other;
    double after_frames =
        weaker.line.lag.frames - thock_lag_at(estimate->line.lag, weaker.line.lag.pivot);
    for (size_t i = 0; i < weaker.paths.count; i++) {
        delay_arrival arrival = weaker.paths.items[i];
        arrival.after_frames += after_frames;
        arrival.level_db += db_from_gain(weaker.gain / estimate->gain);
        delay_add_path(&estimate->paths, arrival);
    }
    return stronger;
}

bool delay_search_other_channels(const delay_reference *reference, const delay_source *source,
                                 thock_span lags, delay_estimate *estimate)
{
    const size_t known = estimate->channel;
    for (size_t i = 0; i < source->channels; i++) {
        delay_source one = delay_one_channel(source, source->first_channel + i);
        delay_estimate other = {0};
        if (one.first_channel != known && !delay_search(reference, &one, lags, &other))
            return false;
        delay_merge_channel(estimate, &other);
    }
    return true;
}
