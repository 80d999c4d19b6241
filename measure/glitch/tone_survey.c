/* Decides whether a channel is a test tone, from windows spread over its length. */
#include "measure/glitch/tone.h"

#include "calib/support/units.h"
#include "measure/dsp/fft.h"
#include "measure/dsp/rank.h"

enum {
    MIN_WINDOW_FRAMES = 512, /* shorter windows fit between glitches that come often */
    PIECE_FRAMES = 64,       /* and this between those that come in every block */
    LOBE_BINS = 4,
    TUNING_STEPS = 4,
};

static const double max_impurity = 0.01, max_change_db = 0.3, most_share = 0.7;

typedef struct {
    thock_signal window;
    double impurity; /* the share of the power that is in no partial */
    steady_tone tone;
} look;

void tone_take_looks(tone_looks *looks, const glitch_audio *audio, int channel, int64_t until)
{
    looks->frames = earlier(TONE_LOOK_FRAMES, audio->frames / 2);
    for (; looks->count < TONE_LOOKS; looks->count++) {
        int64_t first = (audio->frames - looks->frames) * looks->count / (TONE_LOOKS - 1);
        if (first >= until)
            return;
        looks->firsts[looks->count] = first;
        glitch_read(audio, channel, span_from(first, looks->frames), looks->samples[looks->count]);
    }
}

/* Takes the strongest peaks out of the spectrum, while they stand clear of what is left. */
static void pick_partials(thock_fft *fft, const float *taper, look *found)
{
    const double min_prominence = 100;
    const size_t frames = found->window.count, bin_count = frames / 2 + 1;
    float samples[TONE_LOOK_FRAMES];
    thock_bin bins[TONE_LOOK_FRAMES / 2 + 1];
    double powers[TONE_LOOK_FRAMES / 2 + 1] = {0}, total = 0;
    float mean = (float)mean_of(found->window);
    for (size_t i = 0; i < frames; i++)
        samples[i] = taper[i] * (found->window.samples[i] - mean);
    thock_fft_forward(fft, samples, frames, bins);
    for (size_t bin = 0; bin < bin_count; bin++)
        total += powers[bin] = thock_bin_power(bins[bin]);
    double left = total,
           prominence = fmin(min_prominence, (double)bin_count / TONE_MAX_PARTIALS / 2);
    while (found->tone.count < TONE_MAX_PARTIALS) {
        size_t top = LOBE_BINS;
        for (size_t bin = LOBE_BINS; bin + LOBE_BINS < bin_count; bin++)
            top = powers[bin] > powers[top] ? bin : top;
        if (powers[top] <= fmax(prominence * left / (double)bin_count, FINEST_SHARE / 10 * total) ||
            powers[top - 1] <= 0 || powers[top + 1] <= 0 || powers[top - 1] > powers[top])
            break;
        double below = log(powers[top - 1]), middle = log(powers[top]),
               above = log(powers[top + 1]);
        double bin = (double)top + 0.5 * (below - above) / fmin(below - 2 * middle + above, -1e-9);
        found->tone.partials[found->tone.count++].radians_per_frame =
            2 * THOCK_PI * bin / (double)frames;
        for (size_t near = top - LOBE_BINS; near <= top + LOBE_BINS; near++) {
            left -= powers[near];
            powers[near] = 0;
        }
    }
    found->impurity = found->tone.count ? fmax(left, 0) / total : 1;
}

static bool has_partial(const steady_tone *tone, double radians_per_frame, double slack)
{
    for (size_t k = 0; k < tone->count; k++)
        if (fabs(tone->partials[k].radians_per_frame - radians_per_frame) < slack)
            return true;
    return false;
}

/* A test tone holds its pitch nearly everywhere, and its exact level in many places. */
static bool is_typical(const look *looks, size_t count, const look *chosen)
{
    double pitch = chosen->tone.partials[0].radians_per_frame;
    double bin = 2 * THOCK_PI / (double)chosen->window.count;
    size_t same_pitch = 0, steady = 0;
    for (const look *other = looks; other < looks + count; other++) {
        bool is_pure = other->impurity < max_impurity;
        same_pitch += has_partial(&other->tone, pitch, is_pure ? bin / 10 : 2 * bin);
        steady += is_pure && has_partial(&other->tone, pitch, bin / 20) &&
                  fabs(10 * log10(mean_square(other->window) / mean_square(chosen->window))) <
                      max_change_db;
    }
    return (double)same_pitch >= most_share * (double)count && 4 * steady >= count;
}

/* The first whole number of cycles of the strongest partial at which the rest line up too. */
static double find_cycle(const steady_tone *tone)
{
    double shortest = 2 * THOCK_PI / tone->partials[0].radians_per_frame;
    for (int cycles = 1; cycles * shortest < TONE_MAX_DELAY_FRAMES; cycles++) {
        double change = 0, total = 0;
        for (const tone_partial *next = tone->partials; next < tone->partials + tone->count;
             next++) {
            change +=
                partial_power(next) * 2 * (1 - cos(next->radians_per_frame * cycles * shortest));
            total += partial_power(next);
        }
        if (change < max_impurity / 10 * total)
            return cycles * shortest;
    }
    return 0;
}

static bool choose_tone(const look *looks, size_t count, steady_tone *tone)
{
    const look *best = NULL;
    for (const look *next = looks; next < looks + count; next++)
        if (next->impurity < (best ? best->impurity : max_impurity) &&
            is_typical(looks, count, next))
            best = next;
    if (!best)
        return false;
    *tone = best->tone;
    for (int step = 0; step < TUNING_STEPS; step++)
        tone_tune(tone, best->window);
    if (tone_fit(tone, (double)best->window.first, 1, best->window) > max_impurity)
        return false;
    tone->cycle_frames = find_cycle(tone);
    return true;
}

/* The level in dB of the one sine that fills many short pieces of the window, if some other piece
 * is far from it; else NaN. */
static double level_between_breaks(const look *at)
{
    enum { PIECES = 18 };
    struct {
        double score, level_db;
    } next, best[PIECES / 3];
    double worst = 0, power = mean_square(at->window), lowest = INFINITY, highest = -INFINITY;
    size_t kept = 0;
    for (int64_t i = 0; i < PIECES; i++) {
        thock_signal piece = thock_signal_view(
            at->window, span_from(at->window.first + i * PIECE_FRAMES, PIECE_FRAMES));
        steady_tone sine = {.partials = {at->tone.partials[0]}, .count = 1};
        for (int step = 0; step < TUNING_STEPS / 2; step++)
            tone_tune(&sine, piece);
        double error = tone_fit(&sine, 0, 1, piece) * (mean_square(piece) - square(mean_of(piece)));
        next.score = error > 0 ? -error : -power;
        next.level_db = 10 * log10(partial_power(sine.partials));
        kept = THOCK_KEEP_BEST(best, kept, PIECES / 3, next, score);
        worst = fmax(worst, error);
    }
    for (size_t i = 0; i < kept; i++) {
        lowest = fmin(lowest, best[i].level_db);
        highest = fmax(highest, best[i].level_db);
    }
    double usual = -best[kept - 1].score;
    bool is_broken = usual < max_impurity / 10 * power &&
                     worst * max_impurity > usual + FINEST_SHARE * power &&
                     highest - lowest < max_change_db;
    return is_broken ? highest : NAN;
}

static bool is_broken_throughout(const look *looks, size_t count)
{
    double levels[TONE_LOOKS], bin = 2 * THOCK_PI / TONE_LOOK_FRAMES;
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        levels[i] = looks[i].tone.count ? level_between_breaks(&looks[i]) : NAN;
    for (size_t i = 0; i < count; i++) {
        size_t alike = 0;
        for (size_t k = 0; k < count; k++)
            alike += fabs(levels[k] - levels[i]) < CONTRAST * max_change_db &&
                     has_partial(&looks[k].tone, looks[i].tone.partials[0].radians_per_frame, bin);
        most = max_size(most, alike);
    }
    return (double)most > most_share * (double)count;
}

tone_finding tone_survey(tone_looks *taken, double peak, steady_tone *tone)
{
    for (size_t frames = TONE_LOOK_FRAMES; frames >= MIN_WINDOW_FRAMES; frames /= 4) {
        thock_fft *fft = thock_fft_create(frames);
        if (!fft)
            return TONE_NO_MEMORY;
        float taper[TONE_LOOK_FRAMES]; /* Blackman and Harris's, whose side lobes are 92 dB down */
        for (size_t i = 0; i < frames; i++) {
            double angle = 2 * THOCK_PI * (double)i / (double)frames;
            taper[i] = (float)(0.35875 - 0.48829 * cos(angle) + 0.14128 * cos(2 * angle) -
                               0.01168 * cos(3 * angle));
        }
        look looks[TONE_LOOKS];
        size_t count = 0;
        for (int64_t i = 0; i < taken->count && (int64_t)frames <= taken->frames; i++) {
            looks[count] = (look){.window = {taken->samples[i], taken->firsts[i], frames}};
            if (mean_square(looks[count].window) > square(AUDIBLE_SHARE * peak))
                pick_partials(fft, taper, &looks[count++]);
        }
        thock_fft_destroy(fft);
        if (frames == TONE_LOOK_FRAMES && is_broken_throughout(looks, count))
            return TONE_BROKEN;
        if (choose_tone(looks, count, tone))
            return TONE_STEADY;
    }
    *tone = (steady_tone){0};
    return TONE_NONE;
}
