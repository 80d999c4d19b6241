#include "measure/glitch/reference/fit.h"

#include "calib/support/units.h"
#include "measure/glitch/predictor.h"

#include <string.h>

enum { MAX_TERMS = 4, MAX_ROUNDS = 10, PADDED_FRAMES = MAX_FIT_FRAMES + 2 * SLOPE_REACH };

thock_signal slope_of(thock_signal signal, thock_span span, float *samples)
{
    thock_signal slope = {samples, span.first, thock_span_frames(span)};
    const float *middle = signal.samples + (span.first - signal.first);
    memset(samples, 0, slope.count * sizeof *samples);
    for (int distance = 1; distance <= SLOPE_REACH; distance++) {
        double arch = 1 - square(distance / (SLOPE_REACH + 1.0));
        float weight = (float)((distance % 2 ? 1 : -1) * arch * arch * arch / distance);
        const float *ahead = middle + distance, *behind = middle - distance;
        for (size_t i = 0; i < slope.count; i++)
            samples[i] += weight * (ahead[i] - behind[i]);
    }
    return slope;
}

static void centre(float *samples, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += samples[i];
    for (size_t i = 0; i < count; i++)
        samples[i] -= (float)(sum / (double)count);
}

/* Returns the energy that the terms leave of `heard`. */
static double regress(float *const terms[], size_t term_count, const float *heard, size_t count,
                      double *weights)
{
    double matrix[MAX_TERMS * MAX_TERMS] = {0}, left = 0;
    for (size_t row = 0; row < term_count; row++) {
        weights[row] = thock_dot(terms[row], heard, count);
        for (size_t column = 0; column <= row; column++)
            matrix[row * term_count + column] = thock_dot(terms[row], terms[column], count);
        matrix[row * term_count + row] *= 1 + 1e-7; /* the sums are no more exact than this */
    }
    solve_normal_equations(matrix, weights, term_count);
    for (size_t i = 0; i < count; i++) {
        double error = heard[i];
        for (size_t term = 0; term < term_count; term++)
            error -= weights[term] * terms[term][i];
        left += error * error;
    }
    return left;
}

/* One copy at a gain of 1, and its slope. */
static void render_copy(const comparison *pair, const playback *model, double delay_frames,
                        thock_span span, float *sound, float *slope)
{
    float samples[PADDED_FRAMES];
    playback plain = {
        .frame = model->frame, .position = model->position, .step = model->step, .gain = 1};
    plain = playback_delayed(plain, delay_frames);
    thock_signal padded =
        compare_expected(pair, &plain, thock_span_widened(span, SLOPE_REACH), samples);
    slope_of(padded, span, slope);
    memcpy(sound, samples + SLOPE_REACH, thock_span_frames(span) * sizeof *sound);
}

/* Samples that may have been clipped would pull the gain down, so they are left out. */
static void drop_clipped(const playback *model, thock_signal heard, float *const terms[],
                         size_t term_count)
{
    const double min_excess = 1.02, min_height = 0.8;
    double peak = thock_signal_peak(heard);

    for (size_t i = 0; i < heard.count; i++) {
        double sum = terms[0][i] + (term_count > 2 ? model->echo_gain * terms[2][i] : 0);
        double expected = heard.samples[i] > 0 ? model->gain * sum : -model->gain * sum;
        if (expected <= min_excess * peak || fabsf(heard.samples[i]) < min_height * peak)
            continue;
        heard.samples[i] = 0;
        for (size_t term = 0; term < term_count; term++)
            terms[term][i] = 0;
    }
}

double fit_playback(const comparison *pair, playback *model, thock_span span)
{
    const double settled_frames = 2e-3, settled_gain = 2e-3, max_move_frames = 4;
    float samples[MAX_TERMS + 1][MAX_FIT_FRAMES];
    float *const terms[MAX_TERMS] = {samples[0], samples[1], samples[2], samples[3]};
    size_t term_count = model->echo_gain != 0 ? 4 : 2;
    span.end = earlier(span.end, span.first + MAX_FIT_FRAMES);
    *model = playback_at(*model, span.first);
    model->gain_per_frame = 0;
    double left = 1;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        thock_signal heard = compare_heard(pair, span, samples[MAX_TERMS]);
        render_copy(pair, model, 0, span, terms[0], terms[1]);
        if (term_count > 2)
            render_copy(pair, model, model->echo_frames, span, terms[2], terms[3]);
        if (round > 0)
            drop_clipped(model, heard, terms, term_count);
        /* An analogue path does not pass a constant, and may add its own. */
        for (size_t term = 0; heard.count >= CHUNK_FRAMES && term <= term_count; term++)
            centre(term < term_count ? terms[term] : heard.samples, heard.count);
        double weights[MAX_TERMS] = {0}, energy = thock_signal_energy(heard);
        double error = regress(terms, term_count, heard.samples, heard.count, weights);
        if (weights[0] == 0 || energy == 0)
            break;
        left = error / energy;

        double move = clamp(-weights[1] / weights[0], -max_move_frames, max_move_frames);
        double echo_move = weights[2] == 0 ? move : -weights[3] / weights[2];
        echo_move = clamp(echo_move, -max_move_frames, max_move_frames);
        bool settled = round > 0 && fmax(fabs(move), fabs(echo_move)) < settled_frames &&
                       fabs(model->gain / weights[0] - 1) < settled_gain;
        *model = playback_delayed(*model, move);
        model->gain = weights[0];
        if (weights[2] != 0) {
            model->echo_frames += echo_move - move;
            model->echo_gain = weights[2] / weights[0];
        }
        if (settled)
            break;
    }
    return left;
}

void fit_gain(const comparison *pair, playback *model, thock_span span, bool as_ramp)
{
    float heard[MAX_FIT_FRAMES], sound[MAX_FIT_FRAMES], ramp[MAX_FIT_FRAMES];
    span.end = earlier(span.end, span.first + MAX_FIT_FRAMES);
    *model = playback_at(*model, span.first);
    playback plain = *model;
    plain.gain = 1;
    plain.gain_per_frame = plain.floor = plain.ceiling = 0;
    size_t count = compare_expected(pair, &plain, span, sound).count;
    compare_heard(pair, span, heard);
    for (size_t i = 0; i < count; i++) {
        if (model->ceiling != model->floor &&
            ((model->ceiling != 0 && heard[i] > 0.99F * model->ceiling) ||
             (model->floor != 0 && heard[i] < 0.99F * model->floor)))
            sound[i] = 0;
        ramp[i] = sound[i] * (float)i;
    }
    if (pair->usual.ignores_rumble) {
        centre(heard, count);
        centre(sound, count);
        centre(ramp, count);
    }
    double weights[2] = {0};
    regress((float *const[]){sound, ramp}, as_ramp ? 2 : 1, heard, count, weights);
    model->gain = weights[0];
    model->gain_per_frame = weights[1];
}
