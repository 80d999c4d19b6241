/* Decides whether a channel is a test tone, from windows spread over its length. */
#include "measure/glitch/tone/tone.h"

#include "calib/support/units.h"
#include "measure/dsp/fft.h"

#include <stdlib.h>

enum {
    LOOK_COUNT = 32,
    MAX_WINDOW_FRAMES = 8192,
    MIN_WINDOW_FRAMES = 512, /* shorter windows fit between glitches that come often */
    LOBE_BINS = 4,
    TUNING_STEPS = 4,
    MAX_CYCLE_FRAMES = 1 << 16,
};

static const double max_impurity = 0.01;

typedef struct {
    int64_t first;
    double power;
    double impurity; /* the share of the power that is in no partial */
    steady_tone tone;
} look;

typedef struct {
    const glitch_audio *audio;
    int channel;
    size_t frames;
    thock_fft *fft;
    float samples[MAX_WINDOW_FRAMES], window[MAX_WINDOW_FRAMES];
    thock_bin bins[MAX_WINDOW_FRAMES / 2 + 1];
    double powers[MAX_WINDOW_FRAMES / 2 + 1];
    look looks[LOOK_COUNT];
    size_t look_count;
} survey;

static thock_signal read_window(survey *state, int64_t first)
{
    return glitch_read(state->audio, state->channel, span_from(first, (int64_t)state->frames),
                       state->samples);
}

/* Blackman and Harris's, whose side lobes are 92 dB down. */
static void make_window(survey *state)
{
    for (size_t i = 0; i < state->frames; i++) {
        double angle = 2 * THOCK_PI * (double)i / (double)state->frames;
        state->window[i] = (float)(0.35875 - 0.48829 * cos(angle) + 0.14128 * cos(2 * angle) -
                                   0.01168 * cos(3 * angle));
    }
}

/* Returns their sum. */
static double measure_powers(survey *state)
{
    double sum = 0, total = 0;
    for (size_t i = 0; i < state->frames; i++)
        sum += state->samples[i];
    float mean = (float)(sum / (double)state->frames);
    for (size_t i = 0; i < state->frames; i++)
        state->samples[i] = state->window[i] * (state->samples[i] - mean);
    thock_fft_forward(state->fft, state->samples, state->frames, state->bins);
    for (size_t bin = 0; bin <= state->frames / 2; bin++)
        total += state->powers[bin] = thock_bin_power(state->bins[bin]);
    return total;
}

/* Takes the strongest peaks out of the spectrum, while they stand clear of what is left. */
static void pick_partials(survey *state, look *found)
{
    const double min_prominence = 100, min_share = 1e-7;
    size_t bin_count = state->frames / 2 + 1;
    double total = measure_powers(state), left = total, *powers = state->powers;
    while (found->tone.count < TONE_MAX_PARTIALS) {
        size_t top = LOBE_BINS;
        for (size_t bin = LOBE_BINS; bin + LOBE_BINS < bin_count; bin++)
            top = powers[bin] > powers[top] ? bin : top;
        double prominence = fmin(min_prominence, (double)bin_count / TONE_MAX_PARTIALS / 2);
        if (powers[top] <= fmax(prominence * left / (double)bin_count, min_share * total) ||
            powers[top - 1] <= 0 || powers[top + 1] <= 0 || powers[top - 1] > powers[top])
            break;
        double below = log(powers[top - 1]), middle = log(powers[top]),
               above = log(powers[top + 1]);
        double bin = (double)top + 0.5 * (below - above) / fmin(below - 2 * middle + above, -1e-9);
        found->tone.partials[found->tone.count++].radians_per_frame =
            2 * THOCK_PI * bin / (double)state->frames;
        for (size_t near = top - LOBE_BINS; near <= top + LOBE_BINS; near++) {
            left -= powers[near];
            powers[near] = 0;
        }
    }
    found->impurity = found->tone.count ? fmax(left, 0) / total : 1;
}

static void take_looks(survey *state, double peak)
{
    const double min_peak_share = 0.01;
    int64_t room = state->audio->frames - (int64_t)state->frames;
    state->look_count = 0;
    for (int64_t i = 0; i < LOOK_COUNT; i++) {
        look next = {.first = room * i / (LOOK_COUNT - 1)};
        next.power = mean_square(read_window(state, next.first));
        if (next.power <= square(min_peak_share * peak))
            continue;
        pick_partials(state, &next);
        state->looks[state->look_count++] = next;
    }
}

static bool has_partial(const steady_tone *tone, double radians_per_frame, double slack)
{
    for (size_t k = 0; k < tone->count; k++)
        if (fabs(tone->partials[k].radians_per_frame - radians_per_frame) < slack)
            return true;
    return false;
}

/* A test tone holds its pitch nearly everywhere, and its exact level in many places. */
static bool is_typical(const survey *state, const look *chosen)
{
    const double min_pitch_share = 0.7, min_steady_share = 0.25, max_change_db = 0.3;
    double pitch = chosen->tone.partials[0].radians_per_frame;
    double bin = 2 * THOCK_PI / (double)state->frames;
    double same_pitch = 0, steady = 0;
    for (size_t i = 0; i < state->look_count; i++) {
        const look *other = &state->looks[i];
        same_pitch +=
            has_partial(&other->tone, pitch, other->impurity < max_impurity ? bin / 10 : 2 * bin);
        steady += other->impurity < max_impurity && has_partial(&other->tone, pitch, bin / 20) &&
                  fabs(10 * log10(other->power / chosen->power)) < max_change_db;
    }
    return same_pitch >= min_pitch_share * (double)state->look_count &&
           steady >= min_steady_share * (double)state->look_count;
}

/* The first whole number of cycles of the strongest partial at which the rest line up too. */
static double find_cycle(const steady_tone *tone)
{
    const double max_change = 1e-3;
    double shortest = 2 * THOCK_PI / tone->partials[0].radians_per_frame;
    for (int cycles = 1; cycles * shortest < MAX_CYCLE_FRAMES; cycles++) {
        double change = 0, total = 0;
        for (size_t k = 0; k < tone->count; k++) {
            const tone_partial *partial = &tone->partials[k];
            double power = square(partial->cosine) + square(partial->sine);
            change += power * 2 * (1 - cos(partial->radians_per_frame * cycles * shortest));
            total += power;
        }
        if (change < max_change * total)
            return cycles * shortest;
    }
    return 0;
}

static bool choose_tone(survey *state, steady_tone *tone)
{
    const look *best = NULL;
    for (size_t i = 0; i < state->look_count; i++) {
        const look *next = &state->looks[i];
        if (next->impurity < (best ? best->impurity : max_impurity) && is_typical(state, next))
            best = next;
    }
    if (!best)
        return false;
    *tone = best->tone;
    thock_signal window = read_window(state, best->first);
    for (int step = 0; step < TUNING_STEPS; step++)
        tone_tune(tone, window);
    if (tone_fit(tone, (double)window.first, 1, window) > max_impurity)
        return false;
    tone->cycle_frames = find_cycle(tone);
    return true;
}

bool tone_survey(const glitch_audio *audio, int channel, double peak, steady_tone *tone)
{
    survey *state = calloc(1, sizeof *state);
    bool found = false, has_memory = state != NULL;
    for (size_t frames = MAX_WINDOW_FRAMES; has_memory && !found && frames >= MIN_WINDOW_FRAMES;
         frames /= 4) {
        if (audio->frames < 2 * (int64_t)frames)
            continue;
        state->audio = audio;
        state->channel = channel;
        state->frames = frames;
        state->fft = thock_fft_create(frames);
        has_memory = state->fft != NULL;
        if (has_memory) {
            make_window(state);
            take_looks(state, peak);
            found = choose_tone(state, tone);
        }
        thock_fft_destroy(state->fft);
    }
    if (!found)
        *tone = (steady_tone){0};
    free(state);
    return has_memory;
}
