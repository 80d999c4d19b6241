#include "measure/delay/tracker.h"

#include "calib/support/summary.h"
#include "measure/delay/arrivals.h"
#include "measure/delay/weighting.h"
#include "measure/dsp/correlate.h"

static const double SHORTEST_WINDOW_SECONDS = 0.25, LONGEST_WINDOW_SECONDS = 2;
static const double WINDOW_CLARITY = 18; /* that a window is made long enough to reach */
static const double MIN_CLARITY = 7;
static const double NEAR_MS = 30;
/* Shares of the first gain: enough to look no further, and enough to be the same path. */
static const double SURE_GAIN = 0.6, LEAST_GAIN = 0.15;
enum { NOISE_POINTS = 512 };

/* The correlation of a pair as the estimator would make it, for a reference of unit energy. */
static delay_response unit_response(const delay_pair *pair, thock_lag lag, thock_span lags)
{
    thock_span heard = thock_signal_span(pair->recording);
    delay_pair needed = *pair;
    needed.reference = thock_signal_view(
        pair->reference, (thock_span){heard.first - lags.end, heard.end - lags.first});
    delay_pair white = delay_whitened(&needed);
    delay_remove_drift(&white, lag);
    delay_response response = delay_response_of(&white, lags);
    double energy = delay_covered_energy(&white, llround(lag.frames));
    for (size_t i = 0; energy > 0 && i < response.envelope.count; i++) {
        response.wave.samples[i] /= (float)energy;
        response.envelope.samples[i] /= (float)energy;
    }
    delay_pair_free(&white);
    return response;
}

bool delay_tracker_start(delay_tracker *tracker, const delay_pair *pair,
                         const delay_estimate *estimate, thock_span lags)
{
    thock_lag lag = estimate->line.lag;
    int64_t direct = llround(lag.frames);
    thock_span path = delay_path_lags((delay_path){direct, direct, 0}, pair->sample_rate);
    delay_response response = unit_response(pair, lag, path);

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

/* Moves `lag` to the best match among `delays`. *gain is 0 if there is none. */
static bool match_taps(const delay_tracker *tracker, const delay_pair *pair, thock_span delays,
                       thock_lag *lag, double *gain)
{
    thock_span moves = thock_span_shifted(delays, -llround(tracker->taps_delay));
    thock_span taps = thock_signal_span(tracker->taps);
    delay_response response =
        unit_response(pair, *lag, (thock_span){taps.first + moves.first, taps.end + moves.end});
    thock_signal match = thock_correlate(tracker->taps, response.wave,
                                         thock_span_widened(moves, THOCK_INTERPOLATION_REACH));
    bool ok = match.samples != NULL;
    if (ok) {
        thock_point peak =
            thock_refine_peak(match, thock_signal_peak_frame(thock_signal_view(match, moves)));
        bool clear = peak.value > MIN_CLARITY * noise_of(match);
        *gain = clear ? peak.value / thock_signal_energy(tracker->taps) : 0;
        lag->frames = tracker->taps_delay + peak.frame;
    }
    thock_signal_free(&match);
    delay_response_free(&response);
    return ok;
}

bool delay_tracker_follow(delay_tracker *tracker, const delay_pair *pair, bool *heard)
{
    double middle = (double)pair->recording.first + (double)pair->recording.count / 2;
    double pivot = middle - thock_lag_at(tracker->latest, middle);
    const thock_lag expected = {thock_lag_at(tracker->latest, pivot), tracker->latest.drift, pivot};
    thock_span near =
        thock_span_around(llround(expected.frames), whole_frames(NEAR_MS, pair->sample_rate));

    thock_lag lag = expected;
    double gain = 0;
    if (!match_taps(tracker, pair, near, &lag, &gain))
        return false;
    if (gain < SURE_GAIN) {
        thock_lag far = expected;
        double far_gain = 0;
        if (!match_taps(tracker, pair, tracker->lags, &far, &far_gain))
            return false;
        if (far_gain > gain && fabs(far.frames - lag.frames) > 1) {
            lag = far;
            gain = far_gain;
        }
    }
    *heard = gain >= LEAST_GAIN;
    if (*heard)
        tracker->latest = lag;
    return true;
}
