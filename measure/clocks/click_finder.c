/* Each click is deconvolved from the input by its inverse filter, and timed at the peak of the
 * result's envelope. That peak may be an echo, so the responses of a run of clicks are summed, and
 * the direct sound is sought in the sum. */
#include "measure/clocks/click_finder.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "measure/delay/onset.h"
#include "measure/delay/response.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/interpolate.h"
#include "measure/dsp/spectrum.h"

#include <stdlib.h>
#include <string.h>
#include <thock/mixer.h>

static const double CLICK_MS = 25, PITCH_HZ = 1500;
static const double FILTER_LEAD_MS = 10;

/* Bins this far below the click's typical power are not raised: they hold more noise than click. */
static const double WEAKEST_POWER = 0.3;

static thock_signal inverse_filter(thock_signal click, double sample_rate)
{
    thock_spectrum spectrum = thock_spectrum_of(click, 3 * click.count);
    if (!spectrum.bins)
        return (thock_signal){0};
    double mean_log_power = 0;
    for (size_t i = 0; i < spectrum.bin_count; i++)
        mean_log_power +=
            log(thock_bin_power(spectrum.bins[i]) + 1e-12) / (double)spectrum.bin_count;
    float floor_power = (float)(WEAKEST_POWER * exp(mean_log_power));
    for (size_t i = 0; i < spectrum.bin_count; i++)
        spectrum.bins[i] = thock_bin_scaled(spectrum.bins[i],
                                            1 / (thock_bin_power(spectrum.bins[i]) + floor_power));

    thock_span span = {-llround(frames_from_ms(FILTER_LEAD_MS, sample_rate)), (int64_t)click.count};
    thock_signal filter = thock_spectrum_to_signal(&spectrum, span);
    thock_spectrum_free(&spectrum);
    double peak = thock_signal_dot(filter, click);
    for (size_t i = 0; i < filter.count; i++)
        filter.samples[i] = (float)(filter.samples[i] / peak);
    return filter;
}

bool click_bank_init(click_bank *bank, double sample_rate)
{
    *bank = (click_bank){.sample_rate = sample_rate};
    thock_span span = {0, llround(frames_from_ms(CLICK_MS, sample_rate))};
    for (size_t variant = 0; variant < CLICK_VARIANTS; variant++) {
        thock_signal click = bank->sounds[variant] = thock_signal_new(span);
        if (!click.samples)
            return false;
        thock_make_click(click.samples, click.count, sample_rate, PITCH_HZ, variant);
        bank->filters[variant] = inverse_filter(click, sample_rate);
        if (!bank->filters[variant].samples)
            return false;
    }
    return true;
}

void click_bank_free(click_bank *bank)
{
    for (size_t variant = 0; variant < CLICK_VARIANTS; variant++) {
        thock_signal_free(&bank->sounds[variant]);
        thock_signal_free(&bank->filters[variant]);
    }
}

/* Further clicks would change nothing, and are not added to a path. */
enum { CLICK_PATH_MAX_CLICKS = 32 };

/* Room for the direct sound, and for the noise ahead of it. */
static const double BEFORE_MS = 300, AFTER_MS = DELAY_PATH_MS;

/* The peak's half width at half its height. */
static int64_t half_width_of(const delay_response *response, int64_t peak)
{
    double half = delay_level_at(response, peak) / 2;
    int64_t reach = 1;
    while (delay_level_at(response, peak - reach) > half &&
           delay_level_at(response, peak + reach) > half)
        reach++;
    return reach;
}

static void find_direct_sound(click_path *path)
{
    /* What this click's filter makes of the one before is no early arrival. Where that lies within
     * a path's length it stays, and widens the ±. */
    int64_t length = whole_frames(DELAY_PATH_MS, path->sample_rate);
    thock_signal own = thock_signal_view(
        path->sum,
        (thock_span){path->clear_frames > length ? -path->clear_frames : -length, length});
    delay_response response = delay_response_from(own, path->sample_rate);
    path->lead_frames = 0;
    path->uncertainty_frames = frames_from_ms(DELAY_PATH_MS, path->sample_rate);
    if (!response.envelope.samples)
        return;
    thock_span near = thock_span_around(0, length);
    delay_onset onset =
        delay_find_onset(&response, delay_strongest_in(&response, near), 0, DELAY_NO_EDGE);
    int64_t first = onset.earliest;
    if (delay_reverberates(&response, onset.direct))
        first = onset.masked;
    path->lead_frames = -delay_envelope_peak(&response, onset.direct);
    path->uncertainty_frames =
        (double)(1 + half_width_of(&response, onset.direct) + llabs(onset.direct - first));
    thock_signal_free(&response.envelope);
}

/* Adds the click that `filter` finds in `heard` with its loudest peak at `peak_frame`. The click
 * before it ended `clear_frames` earlier. */
static void click_path_add(click_path *path, thock_signal filter, thock_signal heard,
                           double peak_frame, int64_t clear_frames)
{
    if (path->clicks == 0)
        memset(path->sum.samples, 0, path->sum.count * sizeof(float));
    if (path->clicks == 0 || clear_frames < path->clear_frames)
        path->clear_frames = clear_frames;
    if (path->clicks++ >= CLICK_PATH_MAX_CLICKS)
        return;
    thock_span span = thock_signal_span(path->sum);
    thock_span frames = thock_span_shifted(span, llround(peak_frame));
    thock_signal wave =
        thock_correlate(filter, heard, thock_span_widened(frames, THOCK_INTERPOLATION_REACH));
    thock_signal_replace(&wave, thock_delayed(wave, (thock_lag){.frames = -peak_frame}, span));
    thock_signal_add(path->sum, wave, 1);
    thock_signal_free(&wave);
    find_direct_sound(path);
}

static const double MAX_DELAY_MS = 2200, KEPT_S = 4;

/* A peak within SAME_PLACE_MS of the last delay has lower thresholds, while it reaches this share
 * of the highest peak. */
static const double SAME_PLACE_MS = 0.1, SAME_PLACE_LEVEL = 0.15;

/* A peak counts if it stands out of the noise, and out of what other variants' filters make of the
 * same sound. The second test turns down another click, a key's clack and a door. */
typedef struct {
    double noise_sds, over_controls;
} thresholds;

static const thresholds ANYWHERE = {7, 1.4}, SAME_PLACE = {4.5, 0.9};
static const double CONTROL_REACH_MS = 1, FAINTEST_GAIN = 1e-6;
enum { CONTROLS = 8, NOISE_SAMPLES = 1024, ENVELOPE_MARGIN = 64 };

/* The lower quartile of the envelope of noise with an SD of 1. */
static const double RAYLEIGH_QUARTILE = 0.7585;

/* One click's response on one channel. Frames count on the stream's timeline. */
typedef struct {
    const click_bank *bank;
    size_t variant;
    thock_signal heard, envelope;
    double noise_sd;
} response;

bool click_finder_init(click_finder *finder, const click_bank *bank, size_t channels)
{
    double rate = bank->sample_rate;
    thock_span span = {-whole_frames(BEFORE_MS, rate), whole_frames(AFTER_MS, rate)};
    *finder = (click_finder){.bank = bank,
                             .path = {.sample_rate = rate, .sum = thock_signal_new(span)},
                             .missed_frame = -1,
                             .last_frame = INT32_MIN};
    return finder->path.sum.samples &&
           history_init(&finder->input, channels, (size_t)(KEPT_S * rate));
}

void click_finder_free(click_finder *finder)
{
    thock_signal_free(&finder->path.sum);
    history_free(&finder->input);
}

void click_finder_hear(click_finder *finder, const float *samples, size_t frames)
{
    history_add(&finder->input, NULL, samples, frames);
}

static thock_signal envelope_through(thock_signal filter, thock_signal heard, thock_span frames)
{
    thock_signal signal =
        thock_correlate(filter, heard, thock_span_widened(frames, ENVELOPE_MARGIN));
    thock_signal_replace(&signal, thock_envelope(signal));
    thock_signal_replace(&signal, thock_signal_copy(signal, frames));
    return signal;
}

/* From the quietest quarter, since the rest may be the room's decay. */
static double noise_sd_of(thock_signal envelope)
{
    if (envelope.count == 0)
        return INFINITY;
    double values[NOISE_SAMPLES];
    for (size_t i = 0; i < NOISE_SAMPLES; i++)
        values[i] = envelope.samples[i * envelope.count / NOISE_SAMPLES];
    thock_sort(values, NOISE_SAMPLES);
    return values[NOISE_SAMPLES / 4] / RAYLEIGH_QUARTILE;
}

static response respond(const click_finder *finder, size_t channel, size_t variant,
                        thock_span frames)
{
    response made = {
        .bank = finder->bank, .variant = variant, .heard = finder->input.heard[channel]};
    made.envelope = envelope_through(finder->bank->filters[variant], made.heard, frames);
    made.noise_sd = noise_sd_of(made.envelope);
    return made;
}

static bool is_local_peak(thock_signal envelope, int64_t frame)
{
    float level = thock_signal_at(envelope, frame);
    return level >= thock_signal_at(envelope, frame - 1) &&
           level > thock_signal_at(envelope, frame + 1);
}

static bool is_click(const response *own, int64_t frame, thresholds needed)
{
    double level = thock_signal_at(own->envelope, frame);
    if (!is_local_peak(own->envelope, frame) ||
        level < fmax(needed.noise_sds * own->noise_sd, FAINTEST_GAIN))
        return false;
    thock_span near =
        thock_span_around(frame, whole_frames(CONTROL_REACH_MS, own->bank->sample_rate));
    for (size_t control = 1; control <= CONTROLS; control++) {
        /* Far along the bank, so that none of them is on its way. */
        size_t variant = (own->variant + CLICK_VARIANTS / 2 + control) % CLICK_VARIANTS;
        thock_signal envelope = envelope_through(own->bank->filters[variant], own->heard, near);
        bool beaten =
            !envelope.samples || level < needed.over_controls * thock_signal_peak(envelope);
        thock_signal_free(&envelope);
        if (beaten)
            return false;
    }
    return true;
}

static click_search judge_peak(const response *own, int64_t peak, int64_t played_frame,
                               thresholds needed)
{
    if (!is_click(own, peak, needed))
        return (click_search){.outcome = SEARCH_MISSING};
    double frame = delay_envelope_peak(&(delay_response){.envelope = own->envelope}, peak);
    return (click_search){.outcome = SEARCH_FOUND, .delay_frames = frame - (double)played_frame};
}

static bool has_heard(const click_finder *finder, thock_span frames)
{
    int64_t filter_end = thock_signal_span(finder->bank->filters[0]).end;
    return history_now(&finder->input) >= frames.end + filter_end + ENVELOPE_MARGIN;
}

static click_search search_near_last(click_finder *finder, size_t variant, int64_t frame)
{
    thock_span frames = thock_span_around(frame + finder->delay_frames,
                                          whole_frames(DELAY_PATH_MS, finder->bank->sample_rate));
    if (!has_heard(finder, frames))
        return (click_search){.outcome = SEARCH_WAITING};
    response own = respond(finder, finder->channel, variant, frames);
    thock_span place = thock_span_around(
        frame + finder->delay_frames, 1 + whole_frames(SAME_PLACE_MS, finder->bank->sample_rate));
    int64_t peak = thock_signal_peak_frame(thock_signal_view(own.envelope, place));
    click_search search = {.outcome = SEARCH_MISSING};
    if (thock_signal_at(own.envelope, peak) >= SAME_PLACE_LEVEL * thock_signal_peak(own.envelope))
        search = judge_peak(&own, peak, frame, SAME_PLACE);
    thock_signal_free(&own.envelope);
    return search;
}

/* Of the channels that hold the click, takes the one with the best peak-to-noise ratio. */
static click_search search_everywhere(click_finder *finder, size_t variant, int64_t frame)
{
    thock_span frames = {frame - ENVELOPE_MARGIN,
                         frame + whole_frames(MAX_DELAY_MS, finder->bank->sample_rate)};
    if (!has_heard(finder, frames))
        return (click_search){.outcome = SEARCH_WAITING};
    click_search best = {.outcome = SEARCH_MISSING};
    double best_ratio = 0;
    for (size_t channel = 0; channel < finder->input.channels; channel++) {
        if (finder->only_channel && finder->only_channel != channel + 1)
            continue;
        response own = respond(finder, channel, variant, frames);
        double peak_to_noise = thock_signal_peak(own.envelope) / (own.noise_sd + FAINTEST_GAIN);
        click_search search = {.outcome = SEARCH_MISSING};
        if (peak_to_noise > best_ratio)
            search = judge_peak(&own, thock_signal_peak_frame(own.envelope), frame, ANYWHERE);
        if (search.outcome == SEARCH_FOUND) {
            best = search;
            best_ratio = peak_to_noise;
            finder->channel = channel;
        }
        thock_signal_free(&own.envelope);
    }
    return best;
}

/* From the click's loudest peak to its direct sound. */
static click_search follow_path(click_finder *finder, size_t variant, int64_t frame,
                                click_search search)
{
    click_path *path = &finder->path;
    double old_lead_frames = path->lead_frames;
    finder->delay_frames = llround(search.delay_frames);
    search.revised_clicks = path->clicks < CLICK_PATH_MAX_CLICKS ? path->clicks : 0;
    click_path_add(path, finder->bank->filters[variant], finder->input.heard[finder->channel],
                   (double)frame + search.delay_frames,
                   frame - finder->last_frame - (int64_t)finder->bank->filters[variant].count);
    search.delay_frames -= path->lead_frames;
    search.uncertainty_frames = path->uncertainty_frames;
    search.revision_frames = old_lead_frames - path->lead_frames;
    return search;
}

click_search click_finder_search(click_finder *finder, size_t variant, int64_t frame)
{
    click_search search = {.outcome = SEARCH_MISSING};
    if (finder->input.channels == 0)
        return search;
    if (finder->path.clicks > 0 && finder->missed_frame != frame)
        search = search_near_last(finder, variant, frame);
    if (search.outcome == SEARCH_MISSING) {
        finder->missed_frame = frame;
        search = search_everywhere(finder, variant, frame);
        if (search.outcome == SEARCH_FOUND)
            finder->path.clicks = 0;
    }
    if (search.outcome == SEARCH_FOUND)
        search = follow_path(finder, variant, frame, search);
    if (search.outcome != SEARCH_WAITING)
        finder->last_frame = frame;
    return search;
}
