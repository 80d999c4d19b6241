#include "measure/delay/tracker.h"

#include "measure/delay/weighting.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/rank.h"

static const double SHORTEST_WINDOW_SECONDS = 0.25, LONGEST_WINDOW_SECONDS = 2;
static const double WINDOW_SIGMAS = 18; /* that a window is made long enough to reach */
/* Shares of the first gain: enough to be the same path, and enough to be it at another delay. */
static const double LEAST_GAIN = 0.15, STEP_GAIN = 0.4;
static const double STEP_LEAD = 1.6; /* of the fit at a new delay, over that at any other */

/* A new signal: the pair's correlation as the estimator would make it, for a reference of unit
 * energy. */
static thock_signal unit_response(const delay_pair *pair, thock_lag lag, thock_span lags)
{
    thock_span heard = thock_signal_span(pair->recording);
    delay_pair needed = *pair;
    needed.reference = thock_signal_view(
        pair->reference, (thock_span){heard.first - lags.end, heard.end - lags.first});
    thock_span played = thock_signal_span(needed.reference);
    needed.recording = thock_signal_view(
        pair->recording,
        thock_span_widened((thock_span){played.first + lags.first, played.end + lags.end},
                           whole_frames(DELAY_PATH_MS, pair->sample_rate)));
    delay_pair white = delay_whitened(&needed);
    delay_remove_drift(&white, lag);
    thock_signal wave = thock_correlate(white.reference, white.recording, lags);
    double energy = delay_covered_energy(&white, llround(lag.frames));
    for (size_t i = 0; energy > 0 && i < wave.count; i++)
        wave.samples[i] /= (float)energy;
    delay_pair_free(&white);
    return wave;
}

bool delay_tracker_start(delay_tracker *tracker, const delay_pair *pair,
                         const delay_estimate *estimate, thock_span lags)
{
    thock_lag lag = estimate->line.lag;
    int64_t length = whole_frames(DELAY_PATH_MS, pair->sample_rate),
            pulse = whole_frames(DELAY_PULSE_MS, pair->sample_rate);
    thock_span path = {llround(lag.frames - estimate->onset_frames) - pulse,
                       llround(lag.frames) + length};
    thock_signal wave =
        unit_response(pair, lag, (thock_span){path.first - 3 * length, path.end + pulse});
    delay_response response = {wave, thock_envelope(wave), pair->sample_rate, 0};
    double seconds = (double)thock_span_frames(estimate->heard) / pair->sample_rate *
                     pow(WINDOW_SIGMAS / estimate->peak_to_noise, 2);
    *tracker = (delay_tracker){
        .taps = response.envelope.samples ? thock_signal_copy(wave, path) : (thock_signal){0},
        .taps_delay = lag.frames,
        .latest = lag,
        .lags = lags,
        .window_frames = frames_in(clamp(seconds, SHORTEST_WINDOW_SECONDS, LONGEST_WINDOW_SECONDS),
                                   pair->sample_rate),
    };
    /* Taps that are only noise would blur every match. */
    double least =
        DELAY_COVERAGE_SIGMAS * delay_noise_before(&response, delay_strongest_in(&response, path));
    for (int64_t first = path.first; tracker->taps.samples && first < path.end;
         first += pulse / 2) {
        thock_span block = {first, first + pulse / 2};
        if (delay_level_in(&response, thock_span_widened(block, pulse / 2)) < least)
            thock_signal_fill(thock_signal_view(tracker->taps, block), (thock_signal){0});
    }
    delay_response_free(&response);
    return tracker->taps.samples != NULL;
}

void delay_tracker_free(delay_tracker *tracker)
{
    thock_signal_free(&tracker->taps);
}

/* Where the path's response fits a window best. */
typedef struct {
    thock_lag lag;
    double gain;   /* against the path as it was found; 0 if no fit stands clear */
    bool is_alone; /* a note that is held or played again fits at more delays than one */
} window_fit;

static bool fit_taps(const delay_tracker *tracker, const delay_pair *pair, thock_lag near,
                     window_fit *fit)
{
    int64_t pulse = whole_frames(DELAY_PULSE_MS, pair->sample_rate);
    thock_span moves = thock_span_around(llround(near.frames - tracker->taps_delay),
                                         whole_frames(DELAY_PATH_MS, pair->sample_rate));
    thock_span taps = thock_signal_span(tracker->taps);
    thock_signal wave =
        unit_response(pair, near, (thock_span){taps.first + moves.first, taps.end + moves.end});
    thock_signal_replace(&wave, thock_correlate(tracker->taps, wave, moves));
    delay_response match = {wave, thock_envelope(wave), pair->sample_rate, 0};
    bool ok = match.envelope.samples != NULL;
    if (ok) {
        int64_t top = thock_signal_peak_frame(wave);
        thock_point peak = thock_refine_peak(wave, top);
        double other = delay_level_at(
            &match, delay_strongest_outside(&match, moves, thock_span_around(top, pulse)));
        /* At the end of the range, the best may be only the slope of something beyond it. */
        bool is_clear =
            top - 2 * pulse > moves.first && top + 2 * pulse < moves.end &&
            peak.value > DELAY_CLEAR_SIGMAS * thock_noise_floor(match.envelope, moves, 0.5);
        *fit = (window_fit){{tracker->taps_delay + peak.frame, near.drift, near.pivot},
                            is_clear ? peak.value / thock_signal_energy(tracker->taps) : 0,
                            peak.value > STEP_LEAD * other};
    }
    delay_response_free(&match);
    return ok;
}

/* A drift that has changed smears the window. Fits again with the drift that would lead here. */
static bool fit_new_drift(const delay_tracker *tracker, const delay_pair *pair, window_fit *fit)
{
    thock_lag lag = fit->lag;
    lag.drift = (lag.frames - tracker->latest.frames) / (lag.pivot - tracker->latest.pivot);
    double smear_frames = fabs(lag.drift - fit->lag.drift) * (double)tracker->window_frames;
    window_fit again = {0};
    if (fit->gain > 0 && smear_frames > 1 && fabs(lag.drift) < 2 * DELAY_MAX_DRIFT &&
        !fit_taps(tracker, pair, lag, &again))
        return false;
    if (again.gain > fit->gain + LEAST_GAIN / 2)
        *fit = again;
    return true;
}

/* Scans all the lags for the window, and fits it at a place that has no close runner-up. */
static bool fit_elsewhere(const delay_tracker *tracker, const delay_pair *pair, window_fit *fit)
{
    thock_signal recording = pair->recording;
    delay_source source = delay_source_of(&recording, 1, pair->sample_rate);
    delay_scan_plan plan = {&fit->lag.drift, 1,
                            .apart = whole_frames(DELAY_PATH_MS, pair->sample_rate)};
    delay_place place;
    if (!delay_scan(&(delay_reference){.sound = pair->reference}, &source, tracker->lags, plan,
                    &place))
        return false;
    fit->gain = 0;
    /* A live window is cut from the recording, so a step changes what it holds of the reference. */
    double moved =
        pair->recording.count < pair->reference.count ? place.lag.frames - fit->lag.frames : 0;
    thock_lag lag = {place.lag.frames, fit->lag.drift, fit->lag.pivot - moved};
    return place.sigmas < DELAY_CLEAR_SIGMAS || STEP_LEAD * place.runner_up.share > 1 ||
           fit_taps(tracker, pair, lag, fit);
}

bool delay_tracker_follow(delay_tracker *tracker, const delay_pair *pair, double pivot, bool *heard)
{
    const thock_lag expected = {thock_lag_at(tracker->latest, pivot), tracker->latest.drift, pivot};
    window_fit fit;
    *heard = false;
    if (!fit_taps(tracker, pair, expected, &fit) || !fit_new_drift(tracker, pair, &fit))
        return false;
    double slip_frames = 1 + 2 * DELAY_MAX_DRIFT * (double)tracker->window_frames;
    bool stays = fit.gain >= LEAST_GAIN && fabs(fit.lag.frames - expected.frames) <= slip_frames;
    if (!stays && !fit_elsewhere(tracker, pair, &fit))
        return false;
    *heard = stays || (fit.gain >= STEP_GAIN && fit.is_alone);
    if (*heard) {
        tracker->latest = fit.lag;
        tracker->gain = fit.gain;
    }
    return true;
}
