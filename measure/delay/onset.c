#include "measure/delay/onset.h"

#include "measure/delay/weighting.h"
#include "measure/dsp/rank.h"
#include "measure/dsp/spectrum.h"

#include <stdlib.h>

static const double BEFORE_MS = 400; /* of the response ahead of its peak: an arena's length */
/* A path's early sound is brief and its noise is not, so the division can go deeper than the
 * noise by about the ratio of their lengths. */
static const double DEPTH = 0.03;
static const double LEAST_GAIN = 1e-3; /* of the highest: deeper stop bands only slow the rise */
/* Noise alone gives a band this much more power in a short span than in a long one. */
static const double CHANCE_EXCESS = 1.7;
/* Shares of the sample rate. A gentle end keeps a delay between two frames from ringing. */
static const double FADE_FROM = 0.3, FADE_TO = 0.45;
static const double WIENER_BAND_HZ = 750; /* the few ms around a peak give some six bins in each */
enum { MAX_WIENER_BANDS = 256 };

/* Levels, as shares of a path's strongest peak. */
static const double SURE_SHARE = 0.5;          /* -6 dB: the direct sound has come by then */
static const double USUAL_DIRECT_SHARE = 0.25; /* -12 dB: a direct sound is seldom weaker */
static const double COPY_SHARE = 0.35;         /* of a lone copy that a changing gain makes */

static const double LUCK_SIGMAS = 2;     /* how far noise may have pulled an arrival down */
static const double CHANCE_MARGIN = 1.5; /* two spans of one noise differ by less */
static const double SURE_MARGIN = 4; /* 12 dB over all that came before: no ringing rises so fast */
static const double HALL_MS = 150;   /* the most by which the loudest echo comes late */

/* Turns `heard` into the response, and `played` into the real gain that each bin was left with. */
static bool divide(thock_spectrum *played, thock_spectrum *heard, size_t frames, double sample_rate)
{
    delay_bands bands = delay_new_bands(frames, sample_rate);
    if (!bands.reference)
        return false;
    thock_band_powers(played->bins, played->bin_count, bands.reference, bands.count);
    thock_band_powers(heard->bins, heard->bin_count, bands.recording, bands.count);
    double power_gain = delay_typical_power_gain(&bands);
    for (size_t bin = 0; bin < played->bin_count; bin++) {
        /* All that was heard may be noise, so hum and other interference need no rule. */
        double noise = bands.recording[bin * bands.count / played->bin_count] / power_gain;
        double power = thock_bin_power(played->bins[bin]), divisor = power + DEPTH * noise;
        double scale = divisor > 1e-30 ? 1 / divisor : 0;
        heard->bins[bin] =
            thock_bin_scaled(thock_bin_cross(played->bins[bin], heard->bins[bin]), (float)scale);
        played->bins[bin] = (thock_bin){(float)(power * scale), 0};
    }
    heard->first -= played->first;
    played->first = 0;
    free(bands.reference);
    return true;
}

/* The power per frame in each band of the response at `lags`, under a Hann window. */
static bool measure_bands(thock_signal response, thock_span lags, double *powers, size_t count)
{
    thock_signal part = thock_signal_copy(response, lags);
    thock_signal_fade(part, part.count / 2);
    thock_spectrum spectrum = thock_spectrum_of(part, 0);
    thock_band_powers(spectrum.bins, spectrum.bin_count, powers, count);
    for (size_t band = 0; band < count; band++)
        powers[band] /= (double)max_size(part.count, 1);
    bool ok = spectrum.bins != NULL;
    thock_spectrum_free(&spectrum);
    thock_signal_free(&part);
    return ok;
}

/* Wiener's gains: they fade the bands in which the path's sound at `lag` is lost in noise.
 * Before `edge` the reference's start meets no recording, so any band that it alone holds would
 * seem free of noise there. */
static bool fade_noisy_bands(thock_spectrum *gains, thock_spectrum *response, thock_span lags,
                             int64_t lag, int64_t edge, double sample_rate)
{
    int64_t reach = whole_frames(4 * DELAY_PULSE_MS, sample_rate);
    size_t count = min_size((size_t)ceil(sample_rate / 2 / WIENER_BAND_HZ), MAX_WIENER_BANDS);
    thock_span ahead = {lags.first, lag - whole_frames(DELAY_PATH_MS, sample_rate)};
    if (edge > ahead.first && edge + reach < lag)
        ahead.first = edge;
    if (ahead.end < ahead.first + reach)
        ahead.end = ahead.first + (lag - ahead.first) / 2;

    double sound[MAX_WIENER_BANDS] = {0}, noise[MAX_WIENER_BANDS] = {0}, weights[MAX_WIENER_BANDS];
    thock_signal wave = thock_spectrum_to_signal(response, lags);
    bool ok = measure_bands(wave, thock_span_around(lag, reach), sound, count) &&
              measure_bands(wave, ahead, noise, count);
    thock_signal_free(&wave);
    for (size_t band = 0; band < count; band++) {
        double ratio = clamp(sound[band] / noise[band] - CHANCE_EXCESS, 0, 1e9);
        double share_of_rate = ((double)band + 0.5) / (double)count / 2;
        double usable = clamp((FADE_TO - share_of_rate) / (FADE_TO - FADE_FROM), 0, 1);
        weights[band] = ratio / (ratio + 1) * usable * usable * (3 - 2 * usable);
    }
    thock_apply_band_gains(response->bins, response->bin_count, weights, count);
    thock_apply_band_gains(gains->bins, gains->bin_count, weights, count);
    return ok;
}

/* Gives both the minimum phase that goes with `gains`: the Hilbert transform of their logarithm,
 * taken through the cepstrum. */
static bool give_minimum_phase(thock_spectrum *gains, thock_spectrum *response)
{
    size_t size = 2 * (gains->bin_count - 1);
    thock_bin *logs = thock_new_bins(size);
    if (!logs)
        return false;
    float highest = 1e-20F;
    for (size_t bin = 0; bin < gains->bin_count; bin++)
        highest = fmaxf(highest, gains->bins[bin].re);
    for (size_t bin = 0; bin < gains->bin_count; bin++)
        logs[bin].re = logf(gains->bins[bin].re / highest + (float)LEAST_GAIN);
    float *cepstrum = thock_fft_inverse(gains->fft, logs);
    thock_fft_forward(gains->fft, cepstrum, size / 2, logs);
    for (size_t bin = 0; bin < gains->bin_count; bin++) {
        thock_bin conjugate = {cosf(2 * logs[bin].im), -sinf(2 * logs[bin].im)};
        gains->bins[bin] = thock_bin_cross(conjugate, gains->bins[bin]);
        response->bins[bin] = thock_bin_cross(conjugate, response->bins[bin]);
    }
    free(logs);
    return true;
}

/* A recording that starts just before the sound has no noise to show ahead of that. */
static int64_t first_shown_lag(const delay_pair *pair, int64_t lag)
{
    double spare = (1 - DELAY_NEARLY_ALL) * thock_signal_energy(pair->reference);
    size_t frame = 0;
    for (; frame < pair->reference.count && spare > 0; frame++)
        spare -= (double)pair->reference.samples[frame] * pair->reference.samples[frame];
    int64_t shown = pair->recording.first - (pair->reference.first + (int64_t)frame);
    int64_t wanted = lag - whole_frames(BEFORE_MS, pair->sample_rate);
    return shown > wanted ? shown : wanted;
}

bool delay_deconvolve(const delay_pair *pair, int64_t lag, thock_span lags,
                      delay_deconvolution *result)
{
    *result = (delay_deconvolution){0};
    double rate = pair->sample_rate;
    int64_t length = whole_frames(DELAY_PATH_MS, rate);
    delay_pair near = {delay_covered_reference(pair, lag), pair->recording, rate};
    thock_span around = {first_shown_lag(&near, lag), lag + 3 * length};
    lags = (thock_span){lags.first - length < around.first ? lags.first - length : around.first,
                        lags.end + 3 * length};
    thock_span span = delay_arrival_span(near.reference, lags, rate);
    near.recording = thock_signal_view(pair->recording, span);

    thock_spectrum gains = thock_spectrum_of(near.reference, thock_span_frames(span));
    thock_spectrum response = gains;
    response.first = near.recording.first;
    response.bins = gains.bins ? thock_new_bins(2 * (gains.bin_count - 1)) : NULL;
    if (response.bins)
        thock_fft_forward(gains.fft, near.recording.samples, near.recording.count, response.bins);
    if (response.bins && divide(&gains, &response, near.reference.count, rate) &&
        fade_noisy_bands(&gains, &response, around, lag,
                         near.recording.first - near.reference.first, rate) &&
        give_minimum_phase(&gains, &response)) {
        result->wide = delay_response_from(thock_spectrum_to_signal(&response, lags), rate);
        result->lone = delay_response_from(
            thock_spectrum_to_signal(&gains, thock_span_around(0, length)), rate);
        result->path = (delay_response){thock_signal_view(result->wide.wave, around),
                                        thock_signal_view(result->wide.envelope, around), rate};
    }
    free(response.bins);
    thock_spectrum_free(&gains);
    return result->wide.envelope.samples && result->lone.envelope.samples;
}

static double noise_ahead_of(const delay_response *response, int64_t lag)
{
    thock_span ahead = {lag - whole_frames(HALL_MS, response->sample_rate), lag};
    return thock_noise_floor(response->envelope,
                             thock_span_overlap(ahead, thock_signal_span(response->envelope)), 0.5);
}

/* In a hall the loudest echo can come later than a path's length, after other loud ones. */
static int64_t first_loud_lag(const delay_response *response, int64_t strongest, double loud)
{
    int64_t length = whole_frames(DELAY_PATH_MS, response->sample_rate), start = strongest;
    for (int64_t from = start + 1; start < from;) {
        from = start;
        start = thock_signal_first_reaching(response->envelope, (thock_span){from - length, from},
                                            loud);
    }
    return start;
}

/* The first lag from `lag` on that is far above all that came before its own rise, or that reaches
 * `sure_level`. `before` is the highest level ahead of `lag`. */
static int64_t first_sure_lag(const delay_response *response, int64_t lag, double before,
                              double least_level, double sure_level)
{
    int64_t rise = whole_frames(DELAY_PULSE_MS / 2, response->sample_rate);
    for (;; lag++) {
        before = fmax(before, delay_level_at(response, lag - rise));
        double needed = fmin(sure_level, fmax(least_level, SURE_MARGIN * before));
        if (delay_level_at(response, lag) >= needed)
            return lag;
    }
}

/* In an arena a far wall can answer louder than the direct sound came, long after it. What passes
 * for noise ahead of that echo is the hall's reverberation, and is missing further ahead. Returns
 * where it begins, or `earliest` if `noise` is the same there. */
static int64_t start_of_reverberation(const delay_response *response, int64_t edge,
                                      int64_t earliest, double top, double noise)
{
    int64_t first = response->envelope.first > edge ? response->envelope.first : edge;
    thock_span far = {first, first + whole_frames(DELAY_PATH_MS, response->sample_rate)};
    double far_noise = thock_noise_floor(response->envelope, far, 0.5);
    if (noise < CHANCE_MARGIN * far_noise)
        return earliest;
    return thock_signal_first_reaching(
        response->envelope, (thock_span){first < earliest ? first : earliest, earliest},
        fmax(DELAY_FAINT_SHARE * top, DELAY_RARE_SIGMAS * far_noise));
}

delay_onset delay_find_onset(const delay_response *response, int64_t lag, double periodicity,
                             int64_t edge)
{
    int64_t length = whole_frames(DELAY_PATH_MS, response->sample_rate);
    int64_t rise = whole_frames(DELAY_PULSE_MS / 2, response->sample_rate);
    int64_t hall = whole_frames(HALL_MS, response->sample_rate);
    int64_t strongest = delay_strongest_in(response, thock_span_around(lag, length));
    double top = delay_level_at(response, strongest), noise = noise_ahead_of(response, strongest);
    if (!(top > DELAY_RARE_SIGMAS * noise))
        return (delay_onset){false, lag, lag, lag - hall, noise, 0};

    int64_t start = first_loud_lag(response, strongest,
                                   fmax(DELAY_LOUD_SHARE * top, DELAY_RARE_SIGMAS * noise));
    noise = fmin(noise, noise_ahead_of(response, start));
    thock_span open = {start - length, strongest};
    /* What a codec or an automatic gain adds is no steady noise, and is known by its peaks. */
    double background = delay_level_in(response, (thock_span){open.first - length, open.first});
    double shows = fmin(top, fmax(DELAY_RARE_SIGMAS * noise, CHANCE_MARGIN * background));
    double least = fmax(DELAY_FAINT_SHARE * top, shows);

    int64_t past_edge = edge + 2 * rise;
    int64_t from = past_edge > open.first && past_edge < strongest ? past_edge : open.first;
    int64_t sure = first_sure_lag(response, from,
                                  delay_level_in(response, (thock_span){open.first - length, from}),
                                  fmax(least, COPY_SHARE * periodicity * top),
                                  fmax(clamp(periodicity, SURE_SHARE, 1) * top, shows));
    thock_span rising = {sure, sure + rise};
    sure = thock_signal_first_reaching(response->envelope, rising,
                                       SURE_SHARE * delay_level_in(response, rising));
    double masks = fmin(least, USUAL_DIRECT_SHARE * top - LUCK_SIGMAS * noise);
    int64_t masked =
        delay_climb(response, thock_signal_first_reaching(response->envelope, open, masks));
    if (SURE_SHARE * top < shows)
        masked = start - hall;
    return (delay_onset){
        .clear = true,
        .direct = delay_climb(response, sure),
        .earliest = delay_climb(
            response,
            start_of_reverberation(response, edge,
                                   thock_signal_first_reaching(response->envelope, open, least),
                                   top, noise)),
        .masked = masked,
        .noise = noise,
        .peak_to_noise = top / noise,
    };
}

bool delay_reverberates(const delay_response *response, int64_t direct)
{
    /* Noise, and the ringing of the reference, are as strong before the pulse as after it. */
    int64_t near = whole_frames(DELAY_PULSE_MS, response->sample_rate);
    int64_t far = whole_frames(DELAY_PATH_MS, response->sample_rate);
    thock_span before = {direct - far + 1, direct - near + 1};
    thock_span after = {direct + near, direct + far};
    return thock_signal_energy(thock_signal_view(response->wave, after)) >
           CHANCE_MARGIN * thock_signal_energy(thock_signal_view(response->wave, before));
}
