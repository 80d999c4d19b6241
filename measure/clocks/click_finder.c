#include "measure/clocks/click_finder.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "measure/delay/response.h"
#include "measure/dsp/correlate.h"

static const double MAX_DELAY_MS = 2200, KEPT_S = 4;

/* A peak where the last click was needs less proof, and holds while it is not much weaker. */
static const double SAME_PLACE_MS = 0.1, SAME_PLACE_LEVEL = 0.15;

/* A peak counts if it stands out of the noise, and out of what other grains' filters make of the
 * same sound. The second test turns down another click, a key's clack and a door. */
typedef struct {
    double noise_sds, over_decoys;
} proof;

static const proof ANYWHERE = {7, 1.4}, SAME_PLACE = {4.5, 0.9};
static const double DECOY_REACH_MS = 1, FAINTEST_GAIN = 1e-6;
enum { DECOYS = 8, NOISE_SAMPLES = 1024, ENVELOPE_MARGIN = 64 };

/* The lower quartile of the envelope of noise with an SD of 1. */
static const double RAYLEIGH_QUARTILE = 0.7585;

/* One click's response on one channel. Frames count on the stream's timeline. */
typedef struct {
    const click_bank *bank;
    size_t grain;
    thock_signal heard, envelope;
    double noise_sd;
} response;

bool click_finder_init(click_finder *finder, const click_bank *bank, size_t channels)
{
    *finder = (click_finder){.bank = bank, .missed_frame = -1, .last_frame = INT32_MIN};
    return history_init(&finder->input, channels, (size_t)(KEPT_S * bank->sample_rate)) &&
           click_path_init(&finder->path, bank->sample_rate);
}

void click_finder_free(click_finder *finder)
{
    click_path_free(&finder->path);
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

static response respond(const click_finder *finder, size_t channel, size_t grain, thock_span frames)
{
    response made = {.bank = finder->bank, .grain = grain, .heard = finder->input.heard[channel]};
    made.envelope = envelope_through(finder->bank->filters[grain], made.heard, frames);
    made.noise_sd = noise_sd_of(made.envelope);
    return made;
}

static bool is_crest(thock_signal envelope, int64_t frame)
{
    float level = thock_signal_at(envelope, frame);
    return level >= thock_signal_at(envelope, frame - 1) &&
           level > thock_signal_at(envelope, frame + 1);
}

static bool is_proven(const response *own, int64_t frame, proof needed)
{
    double level = thock_signal_at(own->envelope, frame);
    if (level < fmax(needed.noise_sds * own->noise_sd, FAINTEST_GAIN))
        return false;
    thock_span near =
        thock_span_around(frame, whole_frames(DECOY_REACH_MS, own->bank->sample_rate));
    for (size_t decoy = 1; decoy <= DECOYS; decoy++) {
        /* Far along the bank, so that none of them is on its way. */
        size_t grain = (own->grain + CLICK_GRAINS / 2 + decoy) % CLICK_GRAINS;
        thock_signal envelope = envelope_through(own->bank->filters[grain], own->heard, near);
        bool beaten = !envelope.samples || level < needed.over_decoys * thock_signal_peak(envelope);
        thock_signal_free(&envelope);
        if (beaten)
            return false;
    }
    return true;
}

static click_search measure_peak(const response *own, int64_t peak, int64_t played_frame)
{
    double crest = delay_envelope_peak(&(delay_response){.envelope = own->envelope}, peak);
    return (click_search){.outcome = SEARCH_FOUND, .delay_frames = crest - (double)played_frame};
}

static click_search find_in_same_place(const response *own, int64_t played_frame, int64_t delay)
{
    thock_span place = thock_span_around(played_frame + delay,
                                         1 + whole_frames(SAME_PLACE_MS, own->bank->sample_rate));
    int64_t peak = thock_signal_peak_frame(thock_signal_view(own->envelope, place));
    if (is_crest(own->envelope, peak) &&
        thock_signal_at(own->envelope, peak) >=
            SAME_PLACE_LEVEL * thock_signal_peak(own->envelope) &&
        is_proven(own, peak, SAME_PLACE))
        return measure_peak(own, peak, played_frame);
    return (click_search){.outcome = SEARCH_MISSING};
}

static click_search find_anywhere(const response *own, int64_t played_frame)
{
    int64_t strongest = thock_signal_peak_frame(own->envelope);
    if (!is_crest(own->envelope, strongest) || !is_proven(own, strongest, ANYWHERE))
        return (click_search){.outcome = SEARCH_MISSING};
    return measure_peak(own, strongest, played_frame);
}

static bool has_heard(const click_finder *finder, thock_span frames)
{
    int64_t filter_end = thock_signal_span(finder->bank->filters[0]).end;
    return history_now(&finder->input) >= frames.end + filter_end + ENVELOPE_MARGIN;
}

static click_search search_near_last(click_finder *finder, size_t grain, int64_t frame)
{
    thock_span frames = thock_span_around(frame + finder->delay_frames,
                                          whole_frames(DELAY_PATH_MS, finder->bank->sample_rate));
    if (!has_heard(finder, frames))
        return (click_search){.outcome = SEARCH_WAITING};
    response own = respond(finder, finder->channel, grain, frames);
    click_search search = find_in_same_place(&own, frame, finder->delay_frames);
    thock_signal_free(&own.envelope);
    return search;
}

/* Of the channels that hold the click, takes the one on which it is clearest. */
static click_search search_everywhere(click_finder *finder, size_t grain, int64_t frame)
{
    thock_span frames = {frame - ENVELOPE_MARGIN,
                         frame + whole_frames(MAX_DELAY_MS, finder->bank->sample_rate)};
    if (!has_heard(finder, frames))
        return (click_search){.outcome = SEARCH_WAITING};
    click_search best = {.outcome = SEARCH_MISSING};
    double best_clarity = 0;
    for (size_t channel = 0; channel < finder->input.channels; channel++) {
        if (finder->only_channel && finder->only_channel != channel + 1)
            continue;
        response own = respond(finder, channel, grain, frames);
        double clarity = thock_signal_peak(own.envelope) / (own.noise_sd + FAINTEST_GAIN);
        click_search search = clarity > best_clarity ? find_anywhere(&own, frame)
                                                     : (click_search){.outcome = SEARCH_MISSING};
        if (search.outcome == SEARCH_FOUND) {
            best = search;
            best_clarity = clarity;
            finder->channel = channel;
        }
        thock_signal_free(&own.envelope);
    }
    return best;
}

/* From the click's loudest peak to its direct sound. */
static click_search follow_path(click_finder *finder, size_t grain, int64_t frame,
                                click_search search)
{
    click_path *path = &finder->path;
    double old_lead_frames = path->lead_frames;
    finder->delay_frames = llround(search.delay_frames);
    search.revised_clicks = path->clicks < CLICK_PATH_MAX_CLICKS ? path->clicks : 0;
    click_path_add(path, finder->bank->filters[grain], finder->input.heard[finder->channel],
                   (double)frame + search.delay_frames,
                   frame - finder->last_frame - (int64_t)finder->bank->filters[grain].count);
    search.delay_frames -= path->lead_frames;
    search.uncertainty_frames = path->uncertainty_frames;
    search.revision_frames = old_lead_frames - path->lead_frames;
    return search;
}

click_search click_finder_search(click_finder *finder, size_t grain, int64_t frame)
{
    click_search search = {.outcome = SEARCH_MISSING};
    if (finder->input.channels == 0)
        return search;
    if (finder->path.clicks > 0 && finder->missed_frame != frame)
        search = search_near_last(finder, grain, frame);
    if (search.outcome == SEARCH_MISSING) {
        finder->missed_frame = frame;
        search = search_everywhere(finder, grain, frame);
        if (search.outcome == SEARCH_FOUND)
            click_path_forget(&finder->path);
    }
    if (search.outcome == SEARCH_FOUND)
        search = follow_path(finder, grain, frame, search);
    if (search.outcome != SEARCH_WAITING)
        finder->last_frame = frame;
    return search;
}
