#include "measure/glitch/reference/fit.h"

#include "calib/support/units.h"
#include "measure/dsp/predictor.h"

#include <float.h>
#include <string.h>

enum { SLOPE_REACH = 12, MAX_ROUNDS = 6 };
enum { GAIN, DELAY, DRIFT, ECHO_GAIN, ECHO_DELAY, TERM_COUNT };

/* How far each term is expected to be off, as an SD. Where the sound says little, it stays put. */
static const double tracking_sds[TERM_COUNT] = {0.1, 0.1, 2e-5};
static const double fresh_sds[TERM_COUNT] = {10, 2, 1e-4, 10, 2};

/* The sound under the emphasis, and that sound's change per frame, without the signal's ends. */
static void make_terms(thock_signal signal, double emphasis, float *sound, float *slope)
{
    float whole[VIEW_FRAMES] = {0};
    size_t count = signal.count - 2 * SLOPE_REACH - 1;
    for (size_t i = 1; i < signal.count; i++)
        whole[i - 1] = signal.samples[i] - (float)emphasis * signal.samples[i - 1];
    memcpy(sound, whole + SLOPE_REACH, count * sizeof *sound);
    if (!slope)
        return;
    memset(slope, 0, count * sizeof *slope);
    for (int distance = 1; distance <= SLOPE_REACH; distance++) {
        double arch = 1 - square(distance / (SLOPE_REACH + 1.0));
        float weight = (float)((distance % 2 ? 1 : -1) * arch * arch * arch / distance);
        const float *ahead = whole + SLOPE_REACH + distance, *behind = ahead - 2 * distance;
        for (size_t i = 0; i < count; i++)
            slope[i] += weight * (ahead[i] - behind[i]);
    }
}

/* The likeliest weights of the terms. Returns the share of the error that the timing explains. */
static double regress(float terms[][VIEW_FRAMES], size_t size, const float *error, size_t count,
                      const double *sds, double weights[TERM_COUNT])
{
    const double run_frames = 16; /* errors come in runs, and so say less than they seem to */
    double matrix[TERM_COUNT * TERM_COUNT] = {0}, factored[TERM_COUNT * TERM_COUNT];
    double products[TERM_COUNT] = {0}, energy = thock_dot(error, error, count), left = energy;
    for (size_t row = 0; row < size; row++) {
        products[row] = thock_dot(terms[row], error, count);
        for (size_t column = 0; column <= row; column++)
            matrix[row * size + column] = thock_dot(terms[row], terms[column], count);
    }
    double left_by_gain = energy - square(products[GAIN]) / fmax(matrix[0], FLT_MIN);
    memcpy(factored, matrix, sizeof matrix);
    memcpy(weights, products, sizeof products);
    solve_normal_equations(factored, weights, size);
    for (size_t term = 0; term < size; term++)
        left -= weights[term] * products[term];
    left = fmax(left, FLT_EPSILON * energy);
    for (size_t term = 0; term < size; term++)
        matrix[term * size + term] += run_frames * left / (double)count / square(sds[term]);
    memcpy(weights, products, sizeof products);
    solve_normal_equations(matrix, weights, size);
    return left_by_gain > 0 ? 1 - left / left_by_gain : 0;
}

/* One step of Gauss and Newton. `echo` is the second copy alone, or empty. Returns the move. */
static double correct(const comparison *pair, playback *model, view seen, thock_signal echo,
                      double emphasis, const double *sds)
{
    const double max_drift = 0.01, least_gain = 0.1, chance_frames = 30;
    if (seen.heard.count < CELL_FRAMES)
        return 0;
    float terms[TERM_COUNT][VIEW_FRAMES], error[VIEW_FRAMES];
    size_t count = seen.heard.count - 2 * SLOPE_REACH - 1;
    make_terms(seen.expected, emphasis, terms[GAIN], terms[DELAY]);
    make_terms(seen.heard, emphasis, error, NULL);
    if (echo.count)
        make_terms(echo, emphasis, terms[ECHO_GAIN], terms[ECHO_DELAY]);
    for (size_t i = 0; i < count; i++) {
        error[i] -= terms[GAIN][i];
        terms[DRIFT][i] = (float)(int)i * terms[DELAY][i];
    }
    double weights[TERM_COUNT];
    double timing = regress(terms, echo.count ? TERM_COUNT : ECHO_GAIN, error, count, sds, weights);
    double gain = fmax(1 + weights[GAIN], least_gain);
    model->gain *= gain;
    /* A digital capture is left exactly on its frames, unless chance cannot explain the error. */
    if (!echo.count && playback_is_on_frames(model) && timing * (double)count < chance_frames)
        return 0;

    int64_t frame = seen.heard.first + SLOPE_REACH + 1;
    double move = clamp(weights[DELAY] / gain, -2, 2), echo_move = 0;
    double nominal =
        pair->reference ? pair->reference->sample_rate / pair->recording->sample_rate : 1;
    model->position = playback_position(model, frame) + move * model->step;
    model->frame = frame;
    model->step = nominal * clamp(model->step / nominal + weights[DRIFT] / gain, 1 - max_drift,
                                  1 + max_drift);
    if (echo.count) {
        double echo_gain = fmax(gain + weights[ECHO_GAIN], least_gain);
        echo_move = clamp(weights[ECHO_DELAY] / echo_gain, -2, 2);
        model->echo_frames -= echo_move;
        model->echo_gain *= echo_gain / gain;
    }
    return fabs(move) + fabs(echo_move) + fabs(weights[DRIFT]) * (double)count;
}

void fit_tracking(const comparison *pair, playback *model, view seen, double emphasis)
{
    correct(pair, model, seen, (thock_signal){0}, emphasis, tracking_sds);
}

bool fit_afresh(const comparison *pair, playback *model, thock_span span)
{
    const double min_share = 0.25, settled_frames = 0.02;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        view_room room;
        float samples[VIEW_FRAMES];
        view seen = view_read(pair, model, span, &room);
        if (round == 0) {
            energies plain = energies_in(seen, span, 0), slope = energies_in(seen, span, 1);
            if (square(plain.product) <= min_share * plain.heard * plain.expected)
                plain = slope;
            if (square(plain.product) <= min_share * plain.heard * plain.expected)
                return false;
            model->gain *= plain.product / plain.expected;
            thock_signal_add(seen.expected, seen.expected, plain.product / plain.expected - 1);
        }
        playback second = playback_delayed(*model, model->echo_frames);
        second.gain *= model->echo_gain;
        second.echo_gain = 0;
        thock_signal echo = {0};
        if (model->echo_gain != 0)
            echo = playback_render(pair, &second, thock_signal_span(seen.heard), samples);
        if (correct(pair, model, seen, echo, best_emphasis(seen), fresh_sds) < settled_frames)
            break;
    }
    return true;
}
