#include "measure/watch/result.h"

#include <math.h>

/* About what a frame at 60 Hz and a block of 256 frames cost; few games can do better. */
static const double WORTH_CHANGING_MS = 12, USUAL_FRAME_MS = 1000 / 60.0;

static double or_zero(double value)
{
    return isnan(value) ? 0 : value;
}

/* Takes a share out of what is left. The parts are means and the whole a median of few presses,
 * so together they could exceed it. */
static double take(double *left_ms, double share_ms)
{
    if (isnan(share_ms))
        return NAN;
    double taken_ms = fmax(0, fmin(share_ms, *left_ms));
    *left_ms -= taken_ms;
    return taken_ms;
}

watch_shares watch_split(const watch_facts *facts)
{
    /* A press waits half of each period on average. Without them, the quickest press is taken to
     * have waited for nothing. */
    double wait_ms = (facts->frame_ms + facts->block_ms) / 2;
    if (isnan(wait_ms))
        wait_ms = facts->sound.median - facts->sound.min;
    /* The queue drains while a press waits for the next block, so that half is in both. */
    double queue_ms = facts->queued_ms - or_zero(facts->block_ms) / 2;

    double left_ms = facts->sound.median;
    watch_shares shares = {0};
    shares.silence_ms = take(&left_ms, facts->silence_ms);
    shares.wait_ms = take(&left_ms, wait_ms);
    shares.queue_ms = take(&left_ms, queue_ms);
    shares.rest_ms = left_ms;

    double *cures_ms = shares.by_cure_ms, waiting_ms = shares.wait_ms;
    cures_ms[WATCH_SHARE_NONE] = WORTH_CHANGING_MS;
    cures_ms[WATCH_SHARE_FRAME] = take(&waiting_ms, facts->frame_ms / 2);
    cures_ms[WATCH_SHARE_BUFFER] = waiting_ms + or_zero(shares.queue_ms);
    cures_ms[WATCH_SHARE_SILENCE] = shares.silence_ms;
    /* A prompt picture waits half a frame for the key to be read, and a frame to be drawn. */
    double frame_ms = isnan(facts->frame_ms) ? USUAL_FRAME_MS : facts->frame_ms;
    cures_ms[WATCH_SHARE_LOGIC] = take(&left_ms, facts->picture_ms - 1.5 * frame_ms);
    cures_ms[WATCH_SHARE_UNEXPLAINED] = left_ms;
    for (watch_share share = WATCH_SHARE_FRAME; share < WATCH_SHARES; share++)
        if (cures_ms[share] > cures_ms[shares.first_to_change])
            shares.first_to_change = share;
    return shares;
}

thock_status watch_hardware_share(const thock_profile *profile, bool has_counted_reported,
                                  audio_output_share *share, thock_error *error)
{
    double reported_ms = profile->reported.method ? profile->reported.ms : NAN;
    if (profile->round_trip.method) {
        audio_stream_info stream = {.reported_output_ms = reported_ms};
        *share = audio_estimate_output_ms(&stream, profile->round_trip.ms,
                                          profile->round_trip.margin_ms);
    } else if (profile->audio.method) {
        double audio_ms = profile->audio.ms;
        *share = (audio_output_share){audio_ms, 0, audio_ms + profile->audio.margin_ms};
    } else {
        return THOCK_FAIL(
            error, THOCK_NOT_MEASURED,
            "The profile \"%s\" holds no figure for sound. Calibrate it, or leave it out.",
            profile->name);
    }
    /* The profile's figure includes the buffer of the stream that measured it, in whose place the
     * game has its own. How much of the reported latency that was is not saved. */
    double counted_ms = has_counted_reported && reported_ms <= share->estimate ? reported_ms : 0;
    *share = (audio_output_share){fmax(0, share->estimate - counted_ms), 0,
                                  fmax(0, share->max - counted_ms)};
    return THOCK_OK;
}
