#include "measure/loopback/meter.h"

#include "calib/support/array.h"
#include "measure/delay/tracker.h"
#include "measure/loopback/seeker.h"

#include <stdlib.h>

static const double METER_WINDOW_SECONDS = 0.1; /* of the level meters */
/* A window counts as checked if its level leaves room for no longer a hole than this. Only the
 * long windows of a noisy path can be heard with one. */
static const double LONGEST_HOLE_SECONDS = 0.4;
static const double FLOOR_DB = -120;

struct loopback_meter {
    meter_config config;
    stream_history history;
    loopback_seeker seeker;
    unsigned xruns;

    /* A stream is followed from the first certain path, so a gate looks for others later. */
    bool owes_a_look;
    double latest_ms; /* of the paths in that look, and of every window */

    bool following;
    delay_tracker tracker;
    int64_t followed_from, followed_to; /* the tracker's next window starts at the second */
    checked_span *heard;                /* in seconds of the stream */
    size_t heard_count, heard_capacity;
    delay_sample *samples;
    size_t sample_count, sample_capacity;
};

loopback_meter *meter_create(const meter_config *config)
{
    loopback_meter *meter = calloc(1, sizeof *meter);
    if (!meter)
        return NULL;
    meter->config = *config;
    double longest_s =
        config->longest_ms > 0 ? config->longest_ms / 1000 : SEEKER_MAX_DELAY_SECONDS;
    size_t channel = config->input_channel;
    meter->seeker = seeker_start(config->sample_rate, channel ? channel - 1 : 0,
                                 channel ? 1 : config->channels, longest_s);
    meter->seeker.waits_for_all = config->gated && config->seconds == 0;
    meter->owes_a_look = config->gated && config->seconds > 0;
    if (history_init(&meter->history, config->channels,
                     (size_t)frames_in(SEEKER_MAX_SECONDS, config->sample_rate)))
        return meter;
    meter_destroy(meter);
    return NULL;
}

void meter_destroy(loopback_meter *meter)
{
    if (!meter)
        return;
    history_free(&meter->history);
    thock_signal_free(&meter->tracker.taps);
    free(meter->samples);
    free(meter->heard);
    free(meter);
}

void meter_feed(loopback_meter *meter, const float *played, const float *heard, size_t frames)
{
    history_add(&meter->history, played, heard, frames);
    if (meter->seeker.state == SEEKER_LISTENING)
        seeker_advance(&meter->seeker, &meter->history, frames);
}

void meter_note_xrun(loopback_meter *meter, int64_t frame)
{
    meter->seeker.last_xrun = frame;
    meter->xruns += meter->following; /* earlier ones are left out of the reading */
}

static double seconds_at(const loopback_meter *meter, double frame)
{
    return frame / meter->config.sample_rate;
}

static bool start_following(loopback_meter *meter)
{
    const delay_estimate *estimate = &meter->seeker.estimate;
    delay_pair window = seeker_window(&meter->seeker, &meter->history);
    meter->following = true;
    meter->followed_from = meter->followed_to =
        estimate->heard.first + llround(estimate->line.lag.frames);
    delay_source recording = delay_source_of(&window.recording, 1, window.sample_rate);
    return delay_tracker_start(&meter->tracker, window.reference, &recording, estimate);
}

static bool note_heard(loopback_meter *meter, thock_span window)
{
    checked_span span = {seconds_at(meter, (double)window.first),
                         seconds_at(meter, (double)window.end)};
    if ((1 - meter->tracker.gain) * (span.to_s - span.from_s) > LONGEST_HOLE_SECONDS)
        return true;
    checked_span *heard =
        thock_grow(meter->heard, &meter->heard_capacity, meter->heard_count + 1, sizeof *heard);
    if (!heard)
        return false;
    meter->heard = heard;
    heard[meter->heard_count++] = span;
    return true;
}

static bool follow_one_window(loopback_meter *meter, thock_span window)
{
    const stream_history *history = &meter->history;
    double rate = meter->config.sample_rate;
    thock_signal played =
        thock_signal_view(history->played, (thock_span){meter->seeker.played_from, window.end});
    thock_signal heard = thock_signal_view(history->heard[meter->seeker.estimate.channel], window);
    delay_source recording = delay_source_of(&heard, 1, rate);
    double middle = (double)(window.first + window.end) / 2;
    double pivot = middle - thock_lag_at(meter->tracker.latest, middle);
    if (!delay_tracker_follow(&meter->tracker, played, &recording, pivot,
                              seeker_lags(&meter->seeker)))
        return false;
    if (meter->tracker.gain == 0)
        return true;
    delay_sample *samples = thock_grow(meter->samples, &meter->sample_capacity,
                                       meter->sample_count + 1, sizeof *samples);
    if (!samples)
        return false;
    thock_lag lag = meter->tracker.latest;
    meter->samples = samples;
    samples[meter->sample_count++] =
        (delay_sample){seconds_at(meter, lag.pivot + lag.frames), ms_from_frames(lag.frames, rate)};
    meter->latest_ms = fmax(meter->latest_ms, ms_from_frames(lag.frames, rate));
    return note_heard(meter, window);
}

static bool look_for_later_paths(loopback_meter *meter)
{
    delay_estimate estimate;
    meter->owes_a_look = false;
    if (!seeker_look_again(&meter->seeker, &meter->history, &estimate))
        return false;
    if (estimate.outcome == DELAY_FOUND) {
        delay_reading reading =
            delay_reading_at(&estimate, estimate.line.lag.pivot, meter->config.sample_rate);
        meter->latest_ms = fmax(meter->latest_ms, delay_latest_ms(&reading, DELAY_NOTABLE_PATH_DB));
    }
    return true;
}

/* Takes one window at a time, so that the caller stays responsive while it catches up. */
static bool follow(loopback_meter *meter)
{
    if (!meter->following)
        return start_following(meter);
    if (meter->owes_a_look &&
        history_now(&meter->history) >= meter->seeker.played_from + meter->seeker.all_arrived)
        return look_for_later_paths(meter);
    thock_span window = {meter->followed_to, meter->followed_to + meter->tracker.window_frames};
    if (window.end > history_now(&meter->history))
        return true;
    meter->followed_to = window.end;
    return follow_one_window(meter, window);
}

static double followed_seconds(const loopback_meter *meter)
{
    return seconds_at(meter, (double)(meter->followed_to - meter->followed_from));
}

static loopback_phase phase_of(const loopback_meter *meter)
{
    const loopback_seeker *seeker = &meter->seeker;
    if (seeker->state == SEEKER_LISTENING)
        return seeker->estimate.outcome == DELAY_FOUND ? LOOPBACK_REFINING : LOOPBACK_SEEKING;
    bool more_to_follow = followed_seconds(meter) < meter->config.seconds || meter->owes_a_look;
    return seeker->state == SEEKER_CERTAIN && more_to_follow ? LOOPBACK_FOLLOWING : LOOPBACK_ENDED;
}

void meter_think(loopback_meter *meter)
{
    seeker_think(&meter->seeker, &meter->history);
    if (phase_of(meter) == LOOPBACK_FOLLOWING && !follow(meter))
        meter->seeker.state = SEEKER_OUT_OF_MEMORY;
}

double meter_output_peak(const loopback_meter *meter)
{
    return phase_of(meter) == LOOPBACK_ENDED ? 0 : meter->seeker.peak;
}

/* A delay that drifts is given for the first sound. One that does not is best known mid-way. */
static delay_reading reading_of(const loopback_meter *meter)
{
    const delay_estimate *estimate = &meter->seeker.estimate;
    delay_reading reading =
        delay_reading_at(estimate, estimate->line.lag.pivot, meter->config.sample_rate);
    return delay_drifts(reading.drift) ? delay_reading_at(estimate, 0, meter->config.sample_rate)
                                       : reading;
}

static double recent_peak_db(const loopback_meter *meter, thock_signal signal)
{
    int64_t now = history_now(&meter->history);
    thock_span recent = {now - frames_in(METER_WINDOW_SECONDS, meter->config.sample_rate), now};
    return fmax(FLOOR_DB, db_from_gain(thock_signal_peak_in(signal, recent)));
}

loopback_progress meter_progress(const loopback_meter *meter)
{
    double longest_s =
        fmax(meter->config.seconds, seconds_at(meter, (double)meter->seeker.deadline));
    if (meter->following)
        longest_s = seconds_at(meter, (double)meter->followed_from) + meter->config.seconds;
    loopback_progress progress = {
        .phase = phase_of(meter),
        .share_done = fmin(1, seconds_at(meter, (double)history_now(&meter->history)) / longest_s),
        .output_db = recent_peak_db(meter, meter->history.played),
        .input_db = FLOOR_DB,
        .reading_ms = NAN,
        .reading_uncertainty_ms = NAN,
    };
    for (size_t channel = 0; channel < meter->config.channels; channel++)
        progress.input_db =
            fmax(progress.input_db, recent_peak_db(meter, meter->history.heard[channel]));
    if (meter->seeker.estimate.outcome == DELAY_FOUND) {
        delay_reading reading = reading_of(meter);
        progress.reading_ms = meter->sample_count ? meter->samples[meter->sample_count - 1].delay_ms
                                                  : reading.delay_ms;
        progress.reading_uncertainty_ms = reading.uncertainty_ms;
    }
    return progress;
}

static void warn_of_trouble(const loopback_meter *meter, thock_notices *notices)
{
    const loopback_seeker *seeker = &meter->seeker;
    if (seeker->cuts)
        THOCK_NOTIFY_WITH(notices, NOTICE_PROBE_CLIPPED, .number = {db_from_gain(seeker->ceiling)});
    if (meter->xruns)
        THOCK_NOTIFY_WITH(notices, NOTICE_XRUN_WHILE_FOLLOWED, .number = {(double)meter->xruns});
    else if (seeker->last_xrun >= 0 || seeker->losses)
        THOCK_NOTIFY(notices, NOTICE_XRUN_AT_START);
}

/* The time that was asked for counts from the first sound, since an output may have to wake. */
static checked_part judge_following(const loopback_meter *meter, thock_notices *notices)
{
    double from_s = seconds_at(meter, (double)meter->followed_from);
    checked_part so_far = checked_spans((checked_span){from_s, from_s + followed_seconds(meter)},
                                        meter->heard, meter->heard_count);
    if (so_far.gap_count)
        THOCK_NOTIFY_WITH(notices, NOTICE_PROBE_UNHEARD,
                          .number = {so_far.asked - so_far.checked, so_far.gaps[0].from_s});
    return checked_spans((checked_span){from_s, from_s + meter->config.seconds}, meter->heard,
                         meter->heard_count);
}

thock_status meter_finish(loopback_meter *meter, loopback_take *take, thock_notices *notices,
                          thock_error *error)
{
    thock_status status = seeker_explain(&meter->seeker, notices, error);
    if (status != THOCK_OK)
        return status;
    warn_of_trouble(meter, notices);
    take->reading = reading_of(meter);
    take->latest_ms = meter->latest_ms;
    take->followed_seconds = followed_seconds(meter);
    take->followed = judge_following(meter, notices);
    delay_sampling sampling = {.window_s = seconds_at(meter, (double)meter->tracker.window_frames)};
    if (!delay_find_course(sampling, meter->samples, meter->sample_count, meter->config.sample_rate,
                           &take->course))
        return THOCK_OUT_OF_MEMORY(error);
    if (!isnan(take->course.drift.ppm))
        take->reading.drift = take->course.drift;
    return THOCK_OK;
}
