#include "measure/delay/tracker.h"

#include "calib/support/summary.h"
#include "measure/delay/arrivals.h"
#include "measure/delay/weighting.h"
#include "measure/dsp/correlate.h"

static const double SHORTEST_WINDOW_SECONDS = 0.25, LONGEST_WINDOW_SECONDS = 2;
static const double WINDOW_CLARITY = 18; /* that a window is made long enough to reach */
static const double MIN_CLARITY = 7;
static const double NEAR_MS = 30, PULSE_MS = 2;
/* Shares of the first gain: enough to be the same path, and enough to be it at another delay. */
static const double LEAST_GAIN = 0.15, STEP_GAIN = 0.4;
static const double STEP_GAIN_RATIO = 2, SHARPER_GAIN = 1.1;
enum { NOISE_POINTS = 512 };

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
    int64_t direct = llround(lag.frames);
    thock_span path =
        delay_path_lags((delay_path){direct - llround(estimate->open_frames), direct, direct, 0},
                        pair->sample_rate);
    thock_signal wave =
        unit_response(pair, lag,
                      (thock_span){path.first - whole_frames(3 * DELAY_PATH_MS, pair->sample_rate),
                                   path.end + THOCK_INTERPOLATION_REACH});
    delay_response response = {wave, thock_envelope(wave), pair->sample_rate, 0};

    double heard_seconds = (double)thock_span_frames(estimate->heard) / pair->sample_rate;
    double seconds = heard_seconds * pow(WINDOW_CLARITY / estimate->clarity, 2);
    *tracker = (delay_tracker){
        .taps = response.envelope.samples ? delay_clear_taps(&response, path) : (thock_signal){0},
        .taps_delay = lag.frames,
        .latest = lag,
        .lags = lags,
        .window_frames = frames_in(clamp(seconds, SHORTEST_WINDOW_SECONDS, LONGEST_WINDOW_SECONDS),
                                   pair->sample_rate),
    };
    delay_response_free(&response);
    return tracker->taps.samples != NULL;
}

void delay_tracker_free(delay_tracker *tracker)
{
    thock_signal_free(&tracker->taps);
}

static double noise_of(thock_signal match)
{
    double values[NOISE_POINTS];
    for (size_t i = 0; i < NOISE_POINTS; i++)
        values[i] = match.samples[i * match.count / NOISE_POINTS];
    return thock_robust_sd(values, NOISE_POINTS, 0);
}

/* Where the path's response fits a window best. */
typedef struct {
    thock_lag lag;
    double gain;          /* against the path as it was found; 0 if no fit stands clear */
    double expected_gain; /* at the delay that was expected */
    double rival_gain;    /* at the best other delay */
} window_fit;

static bool fit_taps(const delay_tracker *tracker, const delay_pair *pair, thock_lag expected,
                     thock_span delays, window_fit *fit)
{
    thock_span moves = thock_span_shifted(delays, -llround(tracker->taps_delay));
    thock_span taps = thock_signal_span(tracker->taps);
    thock_span matched = thock_span_widened(moves, THOCK_INTERPOLATION_REACH);
    thock_signal wave = unit_response(
        pair, expected, (thock_span){taps.first + matched.first, taps.end + matched.end});
    thock_signal match = thock_correlate(tracker->taps, wave, matched);
    bool ok = match.samples != NULL;
    if (ok) {
        thock_point peak =
            thock_refine_peak(match, thock_signal_peak_frame(thock_signal_view(match, moves)));
        double energy = thock_signal_energy(tracker->taps);
        thock_span own =
            thock_span_around(llround(peak.frame), whole_frames(PULSE_MS, pair->sample_rate));
        double rival = fmax(thock_signal_peak_in(match, (thock_span){matched.first, own.first}),
                            thock_signal_peak_in(match, (thock_span){own.end, matched.end}));
        /* At the end of the range, the best may be only the slope of something beyond it. */
        bool is_inside = own.first > moves.first && own.end < moves.end;
        *fit = (window_fit){
            {tracker->taps_delay + peak.frame, expected.drift, expected.pivot},
            is_inside && peak.value > MIN_CLARITY * noise_of(match) ? peak.value / energy : 0,
            fabs(thock_interpolate(match, expected.frames - tracker->taps_delay)) / energy,
            rival / energy,
        };
    }
    thock_signal_free(&match);
    thock_signal_free(&wave);
    return ok;
}

/* A drift that has changed smears the window. Fits again with the drift that would lead here. */
static bool fit_new_drift(const delay_tracker *tracker, const delay_pair *pair, thock_span near,
                          window_fit *fit)
{
    thock_lag lag = fit->lag;
    lag.drift = (lag.frames - tracker->latest.frames) / (lag.pivot - tracker->latest.pivot);
    double smear_frames = fabs(lag.drift - fit->lag.drift) * (double)tracker->window_frames;
    if (!(fit->gain > 0 && smear_frames > 1 && fabs(lag.drift) < 2 * DELAY_MAX_DRIFT))
        return true;
    window_fit again;
    if (!fit_taps(tracker, pair, lag, near, &again))
        return false;
    if (again.gain > SHARPER_GAIN * fit->gain)
        *fit = again;
    return true;
}

/* A note that is held or played again fits elsewhere too, but then in more places than one. */
static bool has_stepped(window_fit fit)
{
    return fit.gain >= STEP_GAIN &&
           fit.gain > STEP_GAIN_RATIO * fmax(fit.expected_gain, fit.rival_gain);
}

bool delay_tracker_follow(delay_tracker *tracker, const delay_pair *pair, double pivot, bool *heard)
{
    const thock_lag expected = {thock_lag_at(tracker->latest, pivot), tracker->latest.drift, pivot};
    thock_span near =
        thock_span_around(llround(expected.frames), whole_frames(NEAR_MS, pair->sample_rate));
    window_fit fit, far;
    *heard = false;
    if (!fit_taps(tracker, pair, expected, near, &fit) || !fit_new_drift(tracker, pair, near, &fit))
        return false;
    double slip_frames = 1 + 2 * DELAY_MAX_DRIFT * (double)tracker->window_frames;
    *heard = has_stepped(fit) ||
             (fit.gain >= LEAST_GAIN && fabs(fit.lag.frames - expected.frames) <= slip_frames);
    if (!*heard) {
        if (!fit_taps(tracker, pair, expected, tracker->lags, &far))
            return false;
        fit = far;
        *heard = has_stepped(far);
    }
    if (*heard) {
        tracker->latest = fit.lag;
        tracker->gain = fit.gain;
    }
    return true;
}

bool delay_tracker_check(const delay_tracker *tracker, const delay_pair *pair, bool *is_best)
{
    window_fit fit;
    if (!fit_taps(tracker, pair, tracker->latest, tracker->lags, &fit))
        return false;
    *is_best = fit.gain <= SHARPER_GAIN * fit.expected_gain;
    return true;
}
