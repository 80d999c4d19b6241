#include "measure/delay/tracker.h"

#include "measure/delay/weighting.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/rank.h"
#include "measure/figure/course.h"

static const double SHORTEST_WINDOW_SECONDS = 0.25, LONGEST_WINDOW_SECONDS = 2;
static const double WINDOW_SIGMAS = 18; /* that a window is made long enough to reach */
/* Shares of the first gain: enough to be the same path, and enough to be it at another delay. */
static const double LEAST_GAIN = 0.15, STEP_GAIN = 0.4;
static const double STEP_LEAD = 1.6; /* of the fit at a new delay, over that at any other */

/* A new signal: the correlation as the estimator would make it, for a reference of unit energy. */
static thock_signal unit_response(thock_signal reference, const delay_source *recording,
                                  thock_lag lag, thock_span lags)
{
    double rate = recording->sample_rate;
    thock_span heard = recording->span;
    reference =
        thock_signal_view(reference, (thock_span){heard.first - lags.end, heard.end - lags.first});
    thock_span played = thock_signal_span(reference);
    heard = thock_span_widened((thock_span){played.first + lags.first, played.end + lags.end},
                               whole_frames(DELAY_PATH_MS / 2, rate));
    delay_pair raw = {reference, delay_read(recording, heard), rate}, white = delay_whitened(&raw);
    thock_signal_replace(&white.reference, delay_stretched(white.reference, lag));
    thock_signal wave = thock_correlate(white.reference, white.recording, lags);
    double energy = thock_signal_energy(delay_covered_reference(&white, llround(lag.frames)));
    for (size_t i = 0; energy > 0 && i < wave.count; i++)
        wave.samples[i] /= (float)energy;
    delay_pair_free(&white);
    thock_signal_free(&raw.recording);
    return wave;
}

bool delay_tracker_start(delay_tracker *tracker, thock_signal reference,
                         const delay_source *recording, const delay_estimate *estimate)
{
    thock_lag lag = estimate->line.lag;
    double rate = recording->sample_rate;
    int64_t length = whole_frames(DELAY_PATH_MS, rate), pulse = whole_frames(DELAY_PULSE_MS, rate);
    thock_span path = {llround(lag.frames - estimate->onset_frames) - pulse,
                       llround(lag.frames) + length};
    thock_span lags = {path.first - 3 * length, path.end + pulse};
    double seconds = (double)thock_span_frames(estimate->heard) / rate *
                     pow(WINDOW_SIGMAS / estimate->peak_to_noise, 2);
    int64_t window =
        frames_in(clamp(seconds, SHORTEST_WINDOW_SECONDS, LONGEST_WINDOW_SECONDS), rate);
    /* Four windows show the path well enough for the noise of one to decide each match. */
    double middle = clamp(lag.pivot, (double)estimate->heard.first, (double)estimate->heard.end);
    reference = thock_signal_view(reference, thock_span_around(llround(middle), 2 * window));
    delay_response response =
        delay_response_from(unit_response(reference, recording, lag, lags), rate);
    *tracker = (delay_tracker){thock_signal_copy(response.wave, path), lag.frames, lag, 0, window};
    bool ok = tracker->taps.samples && response.envelope.samples;
    /* Taps that are only noise would weaken every match. */
    double least =
        DELAY_COVERAGE_SIGMAS * delay_noise_before(&response, delay_strongest_in(&response, path));
    for (size_t i = 0; i < tracker->taps.count; i++)
        if (delay_level_in(&response, thock_span_around(path.first + (int64_t)i, pulse)) < least)
            tracker->taps.samples[i] = 0;
    delay_response_free(&response);
    return ok;
}

/* Where the path's response fits a window best. */
typedef struct {
    thock_lag lag;
    double gain;   /* against the path as it was found; 0 if no fit stands clear */
    bool is_alone; /* a note that is held or played again fits at more delays than one */
} window_fit;

/* Moves fit->lag to the best fit within a path's length of it. */
static bool fit_taps(const delay_tracker *tracker, thock_signal reference,
                     const delay_source *recording, window_fit *fit)
{
    int64_t pulse = whole_frames(DELAY_PULSE_MS, recording->sample_rate);
    thock_span moves = thock_span_around(llround(fit->lag.frames - tracker->taps_delay),
                                         whole_frames(DELAY_PATH_MS, recording->sample_rate));
    thock_span taps = thock_signal_span(tracker->taps);
    thock_signal wave = unit_response(reference, recording, fit->lag,
                                      (thock_span){taps.first + moves.first, taps.end + moves.end});
    thock_signal_replace(&wave, thock_correlate(tracker->taps, wave, moves));
    delay_response match = delay_response_from(wave, recording->sample_rate);
    int64_t top = thock_signal_peak_frame(wave);
    thock_point peak = thock_refine_peak(wave, top);
    int64_t other = delay_strongest_outside(&match, moves, thock_span_around(top, pulse));
    /* At the end of the range, the best may be only the slope of something beyond it. */
    bool is_clear = top - 2 * pulse > moves.first && top + 2 * pulse < moves.end &&
                    peak.value > DELAY_CLEAR_SIGMAS * thock_noise_floor(match.envelope, moves, 0.5);
    fit->lag.frames = tracker->taps_delay + peak.frame;
    fit->gain = is_clear ? peak.value / thock_signal_energy(tracker->taps) : 0;
    fit->is_alone = peak.value > STEP_LEAD * delay_level_at(&match, other);
    bool ok = match.envelope.samples != NULL;
    delay_response_free(&match);
    return ok;
}

bool delay_tracker_follow(delay_tracker *tracker, thock_signal reference,
                          const delay_source *recording, double pivot, thock_span lags)
{
    const thock_lag last = tracker->latest,
                    expected = {thock_lag_at(last, pivot), last.drift, pivot};
    double frames = (double)tracker->window_frames;
    window_fit fit = {.lag = expected};
    bool ok = fit_taps(tracker, reference, recording, &fit);
    /* Where the path is lost, it may have stepped to a place that has no close runner-up. */
    if (ok && (fit.gain < LEAST_GAIN ||
               fabs(fit.lag.frames - expected.frames) > 1 + 2 * DELAY_MAX_DRIFT * frames)) {
        delay_coarse_plan plan = {&last.drift, 1,
                                  .apart = whole_frames(DELAY_PATH_MS, recording->sample_rate)};
        delay_candidate best;
        ok = delay_find_candidate(&(delay_reference){.sound = reference}, recording, lags, plan,
                                  &best);
        fit = (window_fit){.lag = {best.lag.frames, last.drift, pivot}};
        /* A live window is cut from the recording, so a step changes its part of the reference. */
        if (thock_span_frames(recording->span) == (size_t)tracker->window_frames)
            fit.lag.pivot -= best.lag.frames - expected.frames;
        if (best.sigmas >= DELAY_CLEAR_SIGMAS && STEP_LEAD * best.runner_up.share <= 1)
            ok = fit_taps(tracker, reference, recording, &fit);
        fit.gain = fit.gain >= STEP_GAIN && fit.is_alone ? fit.gain : 0;
    }
    tracker->gain = fit.gain;
    tracker->latest = fit.gain > 0 ? fit.lag : last;
    return ok;
}
