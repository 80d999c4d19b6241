#include "measure/glitch/tone.h"

#include "calib/support/units.h"
#include "measure/dsp/predictor.h"

#include <string.h>

enum { MAX_WEIGHTS = 4 * TONE_MAX_PARTIALS + 1 };

typedef struct {
    double cosine, sine;
    double turn_cosine, turn_sine;
} oscillator;

static oscillator oscillator_at(const tone_partial *partial, double position, double step)
{
    double phase = partial->radians_per_frame * position, turn = partial->radians_per_frame * step;
    return (oscillator){cos(phase), sin(phase), cos(turn), sin(turn)};
}

static void advance(oscillator *wave)
{
    double cosine = wave->cosine * wave->turn_cosine - wave->sine * wave->turn_sine;
    wave->sine = wave->sine * wave->turn_cosine + wave->cosine * wave->turn_sine;
    wave->cosine = cosine;
}

static void start_oscillators(const steady_tone *tone, double position, double step,
                              oscillator waves[TONE_MAX_PARTIALS])
{
    for (size_t k = 0; k < tone->count; k++)
        waves[k] = oscillator_at(&tone->partials[k], position, step);
}

void tone_render(const steady_tone *tone, double position, double step, float *values, size_t count)
{
    oscillator waves[TONE_MAX_PARTIALS];
    start_oscillators(tone, position, step, waves);
    for (size_t i = 0; i < count; i++) {
        double sum = tone->offset;
        for (size_t k = 0; k < tone->count; k++) {
            sum +=
                tone->partials[k].cosine * waves[k].cosine + tone->partials[k].sine * waves[k].sine;
            advance(&waves[k]);
        }
        values[i] = (float)sum;
    }
}

/* Least squares. The weights are the offset's, each partial's two and, `with_trends`, two more
 * for the change of those from the middle of the signal to its end. Returns the energy explained.
 */
static double regress(const steady_tone *tone, double position, double step, thock_signal signal,
                      bool with_trends, double weights[MAX_WEIGHTS])
{
    size_t steady_terms = 1 + 2 * tone->count;
    size_t size = steady_terms + (with_trends ? 2 * tone->count : 0);
    double matrix[MAX_WEIGHTS * MAX_WEIGHTS] = {0}, products[MAX_WEIGHTS] = {0},
                                terms[MAX_WEIGHTS] = {1};
    oscillator waves[TONE_MAX_PARTIALS];
    start_oscillators(tone, position, step, waves);
    for (size_t i = 0; i < signal.count; i++) {
        for (size_t k = 0; k < tone->count; k++) {
            terms[1 + 2 * k] = waves[k].cosine;
            terms[2 + 2 * k] = waves[k].sine;
            advance(&waves[k]);
        }
        for (size_t term = steady_terms; term < size; term++)
            terms[term] =
                terms[term - 2 * tone->count] * (2 * (double)i / (double)signal.count - 1);
        for (size_t row = 0; row < size; row++) {
            products[row] += terms[row] * signal.samples[i];
            for (size_t column = 0; column <= row; column++)
                matrix[row * size + column] += terms[row] * terms[column];
        }
    }
    memcpy(weights, products, sizeof products);
    solve_normal_equations(matrix, weights, size);
    double explained = 0;
    for (size_t term = 0; term < size; term++)
        explained += weights[term] * products[term];
    return explained;
}

double tone_fit(steady_tone *tone, double position, double step, thock_signal signal)
{
    double weights[MAX_WEIGHTS], energy = 0;
    double explained = regress(tone, position, step, signal, false, weights);
    tone->offset = weights[0];
    for (size_t k = 0; k < tone->count; k++) {
        tone->partials[k].cosine = weights[1 + 2 * k];
        tone->partials[k].sine = weights[2 + 2 * k];
    }
    for (size_t i = 0; i < signal.count; i++)
        energy += square(signal.samples[i]);
    double moving = energy - square(tone->offset) * (double)signal.count;
    return moving > FINEST_SHARE * energy ? fmax(energy - explained, 0) / moving : 1;
}

double tone_refit(steady_tone *tone, double position, double step, thock_signal signal)
{
    const double faint_share = 1e-4;
    const size_t count = tone->count;
    for (; partial_power(&tone->partials[tone->count - 1]) <
           faint_share * partial_power(tone->partials);
         tone->count--)
        tone->partials[tone->count - 1].cosine = tone->partials[tone->count - 1].sine = 0;
    double left = tone_fit(tone, position, step, signal);
    tone->count = count;
    return left;
}

double tone_delay(const steady_tone *before, const steady_tone *after)
{
    const double tie = 1e-4, doubling_frames = 4096;
    double phases[TONE_MAX_PARTIALS] = {0}, weights[TONE_MAX_PARTIALS] = {0}, total = 0;
    size_t strongest = 0;
    for (size_t k = 0; k < before->count; k++) {
        const tone_partial *a = &before->partials[k], *b = &after->partials[k];
        double along = a->cosine * b->cosine + a->sine * b->sine;
        double across = a->cosine * b->sine - a->sine * b->cosine;
        phases[k] = atan2(across, along);
        total += weights[k] = hypot(along, across);
        strongest = weights[k] > weights[strongest] ? k : strongest;
    }
    /* The strongest sine allows one delay in each of its cycles, and the others choose. */
    double best = 0, least = INFINITY;
    for (int tried = 0; total > 0; tried++) {
        int cycles = tried % 2 ? -(tried + 1) / 2 : tried / 2;
        double delay = (phases[strongest] + 2 * THOCK_PI * cycles) /
                       before->partials[strongest].radians_per_frame;
        double misfit = tie, distance = 1 + fabs(delay) / doubling_frames;
        if (fabs(delay) > TONE_MAX_DELAY_FRAMES || tie * distance > 2 * least)
            break;
        for (size_t k = 0; k < before->count; k++)
            misfit += weights[k] / total *
                      (1 - cos(phases[k] - before->partials[k].radians_per_frame * delay));
        if (misfit * distance < least) {
            least = misfit * distance;
            best = delay;
        }
    }
    return best;
}

bool tone_is_same(const steady_tone *a, const steady_tone *b)
{
    const double max_change = 0.003; /* -25 dB: a codec does this much near an onset */
    double change = 0, power = 0;
    for (size_t k = 0; k < a->count; k++) {
        change += square(a->partials[k].cosine - b->partials[k].cosine) +
                  square(a->partials[k].sine - b->partials[k].sine);
        power += partial_power(&a->partials[k]);
    }
    return change <= max_change * power;
}

void tone_tune(steady_tone *tone, thock_signal signal)
{
    double weights[MAX_WEIGHTS];
    regress(tone, (double)signal.first, 1, signal, true, weights);
    for (size_t k = 0; k < tone->count; k++) {
        const double *steady = &weights[1 + 2 * k], *trend = steady + 2 * tone->count;
        double power = square(steady[0]) + square(steady[1]);
        double radians = power > 0 ? (steady[1] * trend[0] - steady[0] * trend[1]) / power : 0;
        tone->partials[k].radians_per_frame += 2 * clamp(radians, -1, 1) / (double)signal.count;
    }
}

void tone_adapt(steady_tone *tone, double position, double step, thock_signal error, double share)
{
    oscillator waves[TONE_MAX_PARTIALS];
    start_oscillators(tone, position, step, waves);
    double scale = share / (double)error.count;
    for (size_t i = 0; i < error.count; i++) {
        double part = scale * error.samples[i];
        tone->offset += part;
        for (size_t k = 0; k < tone->count; k++) {
            tone->partials[k].cosine += 2 * part * waves[k].cosine;
            tone->partials[k].sine += 2 * part * waves[k].sine;
            advance(&waves[k]);
        }
    }
}
