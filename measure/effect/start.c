/* The start lies between the first moment at which the average may be audible and the first at
 * which it plainly is. A slow rise parts the two, and so does an earlier, fainter part. */
#include "measure/effect/steps.h"

#include "measure/dsp/fft.h"

#include <stdlib.h>

/* A part that is shorter than SHORT_MS may not show, hence the least error. */
static const double MOST_ERROR_MS = 6, LEAST_ERROR_MS = 2;

/* The signal-to-noise ratio at which a sound shows in SHORT_MS, and has twice that amplitude; and
 * at which it shows in LONG_MS. */
static const double SHOWS = 4, SHOWS_DOUBLY = 13, SHOWS_FAINTLY = 2;
enum { SHORT_MS = 2, LONG_MS = 20 };

static const double MUSIC_SDS = 3.5, PLAIN_SHARE = 0.25, MOST_TONE_CHANCE = 1e-7;

typedef struct {
    const effect_take *take;
    const double *delays;
    effect_average raw, white, limited;
    double audible, white_peak;
} averages;

static double size_at(const effect_average *average, int64_t frame)
{
    return fabsf(thock_signal_at(average->mean, frame));
}

static double music_at(const effect_average *average, int64_t frame)
{
    return MUSIC_SDS * sqrtf(thock_signal_at(average->variance, frame));
}

static bool may_be_audible(const averages *sounds, int64_t frame)
{
    return size_at(&sounds->raw, frame) + music_at(&sounds->raw, frame) >= sounds->audible &&
           (size_at(&sounds->white, frame) >= EFFECT_AUDIBLE_SHARE * sounds->white_peak ||
            size_at(&sounds->raw, frame) - music_at(&sounds->raw, frame) >= sounds->audible);
}

static bool is_audible(const averages *sounds, int64_t frame)
{
    return size_at(&sounds->raw, frame) - music_at(&sounds->raw, frame) >= sounds->audible ||
           size_at(&sounds->white, frame) >= PLAIN_SHARE * sounds->white_peak;
}

/* The first frame from `from` on that passes `test`, and at which the sound has this
 * signal-to-noise ratio just before or just after. The end of the average if there is none. */
static int64_t first_frame(const averages *sounds, int64_t from, double snr,
                           bool (*test)(const averages *, int64_t))
{
    int64_t end = thock_signal_span(sounds->limited.mean).end;
    int64_t half = effect_frames(sounds->take, SHORT_MS / 2.0);
    for (int64_t frame = from; frame < end; frame++)
        if (size_at(&sounds->limited, frame) > music_at(&sounds->limited, frame) &&
            test(sounds, frame) &&
            effect_average_snr(&sounds->limited, thock_span_around(frame, half)) > snr)
            return frame;
    return end;
}

/* The earliest frame before `start` by which a faint, broad sound has begun; else `start`. */
static int64_t faint_noise_before(const averages *sounds, int64_t start)
{
    int64_t length = effect_frames(sounds->take, LONG_MS), earliest = start;
    for (int64_t end = start; end - length >= sounds->limited.mean.first; end -= length / 2) {
        thock_span span = {end - length, end};
        thock_signal white = thock_signal_view(sounds->white.mean, span);
        if (effect_average_snr(&sounds->limited, span) > SHOWS_FAINTLY &&
            may_be_audible(sounds, thock_signal_peak_frame(white)))
            earliest = span.first;
    }
    return earliest;
}

typedef struct {
    thock_fft *fft;
    thock_signal window;
    thock_bin *bins, *sum;
    double *powers;
} spectra;

/* A test of phase coherence: whether some audible frequency has the same phase after every cue, in
 * the window's frames before `start`. */
static bool holds_tone(const averages *sounds, const spectra *work, int64_t start)
{
    const effect_take *take = sounds->take;
    size_t size = work->window.count;
    for (size_t bin = 0; bin <= size / 2; bin++) {
        work->sum[bin] = (thock_bin){0};
        work->powers[bin] = 0;
    }
    for (size_t cue = 0; cue < take->count; cue++) {
        if (isnan(sounds->delays[cue]))
            continue;
        thock_signal own = effect_aligned(take, take->sound, cue, sounds->delays[cue]);
        thock_signal_fill(work->window, thock_signal_view(own, (thock_span){own.first, start}));
        thock_signal_fade(work->window, size / 2);
        thock_fft_forward(work->fft, work->window.samples, size, work->bins);
        for (size_t bin = 0; bin <= size / 2; bin++) {
            work->sum[bin].re += work->bins[bin].re;
            work->sum[bin].im += work->bins[bin].im;
            work->powers[bin] += thock_bin_power(work->bins[bin]);
        }
    }
    double count = (double)sounds->raw.count;
    double least_coherence = 1 - pow(MOST_TONE_CHANCE, 1 / (count - 1));
    for (size_t bin = 1; bin < size / 2; bin++) {
        double power = thock_bin_power(work->sum[bin]);
        double amplitude = 4 * sqrt(power) / (count * (double)size);
        if (amplitude >= sounds->audible && power > least_coherence * count * work->powers[bin])
            return true;
    }
    return false;
}

/* Likewise for a tone, which whitening can hide. False when memory runs out. */
static bool faint_tone_before(const averages *sounds, int64_t start, int64_t *earliest)
{
    size_t size = thock_fft_size((size_t)effect_frames(sounds->take, LONG_MS));
    int64_t half = (int64_t)size / 2;
    spectra work = {thock_fft_create(size), thock_signal_new((thock_span){0, (int64_t)size}),
                    thock_new_bins(size), thock_new_bins(size), calloc(size, sizeof(double))};
    bool had_memory = work.fft && work.window.samples && work.bins && work.sum && work.powers;
    *earliest = start;
    for (int64_t middle = start; had_memory && middle > sounds->raw.mean.first; middle -= half) {
        work.window.first = middle - half;
        if (holds_tone(sounds, &work, start))
            *earliest = work.window.first;
    }
    thock_fft_destroy(work.fft);
    thock_signal_free(&work.window);
    free(work.bins);
    free(work.sum);
    free(work.powers);
    return had_memory;
}

static effect_outcome place_start(averages *sounds, int64_t *start, double *error_ms)
{
    sounds->audible = EFFECT_AUDIBLE_SHARE * thock_signal_peak(sounds->raw.mean);
    sounds->white_peak = thock_signal_peak(sounds->white.mean);
    thock_span all = thock_signal_span(sounds->raw.mean);
    *start = first_frame(sounds, all.first, SHOWS, may_be_audible);
    int64_t plain = first_frame(sounds, *start, SHOWS_DOUBLY, is_audible), tone_from;
    if (plain == all.end)
        return EFFECT_UNCLEAR_START;
    /* What took that long to double may have been rising for longer under the music. */
    double rise = 1.5 * (double)(plain - *start);
    *error_ms = LEAST_ERROR_MS + ms_from_frames(rise, sounds->take->sample_rate);

    int64_t earliest = *start - effect_frames(sounds->take, *error_ms);
    if (!faint_tone_before(sounds, earliest, &tone_from))
        return EFFECT_NO_MEMORY;
    bool starts_earlier = tone_from < earliest || faint_noise_before(sounds, earliest) < earliest;
    return starts_earlier || *error_ms > MOST_ERROR_MS ? EFFECT_UNCLEAR_START : EFFECT_FOUND;
}

/* The frames before `start` in which the music that is left in the average could cover an audible
 * beginning. They reach back no further than the cues, which no sound precedes. */
static int64_t covered_before(const averages *sounds, int64_t start)
{
    double least_delay = INFINITY;
    for (size_t cue = 0; cue < sounds->take->count; cue++)
        least_delay = fmin(least_delay, sounds->delays[cue]);
    for (int64_t frame = -llround(least_delay); frame < start; frame++)
        if (size_at(&sounds->raw, frame) + music_at(&sounds->raw, frame) >= sounds->audible)
            return start - frame;
    return 0;
}

void effect_move_to_start(const effect_take *take, const effect_whitened *whitened, thock_span span,
                          effect_finding *finding)
{
    averages sounds = {.take = take, .delays = finding->delays};
    int64_t start = 0;
    bool had_memory =
        effect_average_of(take, take->sound, finding->delays, span, &sounds.raw) &&
        effect_average_of(take, whitened->white, finding->delays, span, &sounds.white) &&
        effect_average_of(take, whitened->limited, finding->delays, span, &sounds.limited);
    finding->outcome =
        had_memory ? place_start(&sounds, &start, &finding->error_ms) : EFFECT_NO_MEMORY;
    if (finding->outcome == EFFECT_FOUND) {
        double covered_ms =
            ms_from_frames((double)covered_before(&sounds, start), take->sample_rate);
        finding->masked_ms = fmax(0, covered_ms - finding->error_ms);
    }
    for (size_t cue = 0; cue < take->count; cue++)
        finding->delays[cue] += (double)start;
    effect_average_free(&sounds.raw);
    effect_average_free(&sounds.white);
    effect_average_free(&sounds.limited);
}
