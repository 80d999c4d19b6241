#include "measure/glitch/playback.h"

#include "calib/support/units.h"
#include "measure/dsp/predictor.h"
#include "measure/dsp/sinc.h"

#include <float.h>
#include <string.h>

enum {
    PIECE_FRAMES = 1024,
    MAX_TERMS = 7,
    REACH = THOCK_INTERPOLATION_REACH,
    MAX_FILTER_REACH = REACH * MAX_RATE_RATIO,
    MAX_SOURCE_FRAMES = (PIECE_FRAMES + 1) * MAX_RATE_RATIO + 2 * (REACH + MAX_FILTER_REACH),
};

double playback_position(const playback *model, int64_t frame)
{
    return model->position + model->step * (double)(frame - model->frame);
}

playback playback_delayed(playback model, double frames)
{
    model.position -= frames * model.step;
    return model;
}

double playback_delay(const playback *before, const playback *after, int64_t frame)
{
    return (playback_position(before, frame) - playback_position(after, frame)) / before->step;
}

static bool is_on_frames(double position, double step)
{
    const double slack_frames = 5e-4; /* the interpolator is no finer */
    return fabs(remainder(position, 1)) + fabs(step - 1) * PIECE_FRAMES < slack_frames;
}

bool playback_has_ended(const comparison *pair, const playback *model, int64_t frame)
{
    double second_copy_frames = model->echo_gain != 0 ? fmax(model->echo_frames, 0) : 0;
    return pair->reference && playback_position(model, frame) - second_copy_frames * model->step >=
                                  (double)pair->sounding.end;
}

/* Takes out, in place, what a recording at 1 / step of the rate cannot hold. */
static thock_signal low_pass(thock_signal signal, double step, int64_t reach)
{
    float taps[2 * MAX_FILTER_REACH + 1];
    thock_sinc_taps((thock_sinc){1 / step, (double)reach, THOCK_WINDOW_KAISER}, (double)-reach,
                    taps, 2 * (size_t)reach + 1);
    thock_signal result = {signal.samples, signal.first + reach, signal.count - 2 * (size_t)reach};
    for (size_t i = 0; i < result.count; i++)
        result.samples[i] = (float)thock_dot(taps, signal.samples + i, 2 * (size_t)reach + 1);
    return result;
}

/* A short kernel, kept for a run of frames: five times as quick, and its error is well below that
 * of an altered path. */
static void read_roughly(thock_signal source, double position, double step, thock_signal to)
{
    enum { TAPS = 16, RUN_FRAMES = 128 };
    for (size_t done = 0; done < to.count; done += RUN_FRAMES) {
        size_t count = min_size(RUN_FRAMES, to.count - done);
        double place = position + step * (double)done + (step - 1) * (double)count / 2;
        int64_t first = (int64_t)floor(place) + 1 - TAPS / 2;
        const float *near = source.samples + (first - source.first);
        float taps[TAPS], sums[RUN_FRAMES] = {0};
        thock_sinc_taps((thock_sinc){1, TAPS / 2.0, THOCK_WINDOW_HANN}, (double)first - place, taps,
                        TAPS);
        for (size_t tap = 0; tap < TAPS; tap++)
            for (size_t i = 0; i < count; i++)
                sums[i] += taps[tap] * near[i + tap];
        memcpy(to.samples + done, sums, count * sizeof *sums);
    }
}

static void render_copy(const comparison *pair, const playback *model, double position,
                        thock_signal piece)
{
    const double max_unfiltered_step = 1.01;
    double step = model->step;
    if (!pair->reference) {
        tone_render(&model->tone, position, step, piece.samples, piece.count);
        return;
    }
    if (is_on_frames(position, step)) {
        glitch_read(pair->reference, model->channel,
                    span_from(llround(position), (int64_t)piece.count), piece.samples);
        return;
    }
    float samples[MAX_SOURCE_FRAMES];
    int64_t filter_reach = step > max_unfiltered_step ? (int64_t)(REACH * step) : 0;
    thock_span span = {(int64_t)floor(position),
                       (int64_t)ceil(position + step * (double)piece.count)};
    thock_signal source = glitch_read(pair->reference, model->channel,
                                      thock_span_widened(span, REACH + filter_reach), samples);
    if (filter_reach)
        source = low_pass(source, step, filter_reach);
    if (pair->stays_altered && fabs(step - 1) * PIECE_FRAMES < 1)
        read_roughly(source, position, step, piece);
    else
        thock_interpolator_read(pair->interpolator, source, position, step, piece.samples,
                                piece.count);
}

static void render_piece(const comparison *pair, const playback *model, thock_signal piece)
{
    double position = playback_position(model, piece.first);
    render_copy(pair, model, position, piece);
    if (model->echo_gain != 0) {
        float samples[PIECE_FRAMES];
        thock_signal echo = {samples, piece.first, piece.count};
        render_copy(pair, model, position - model->echo_frames * model->step, echo);
        thock_signal_add(piece, echo, model->echo_gain);
    }
    for (size_t i = 0; i < piece.count; i++)
        piece.samples[i] *= (float)model->gain;
}

thock_signal playback_render(const comparison *pair, const playback *model, thock_span span,
                             float *samples)
{
    thock_signal signal = {samples, span.first, thock_span_frames(span)};
    for (size_t i = 0; model->gain == 0 && i < signal.count; i++)
        samples[i] = model->held;
    for (int64_t first = span.first; model->gain != 0 && first < span.end; first += PIECE_FRAMES)
        render_piece(pair, model, thock_signal_view(signal, span_from(first, PIECE_FRAMES)));
    return signal;
}

view view_read(const comparison *pair, const playback *model, thock_span span, view_room *room)
{
    span.end = earlier(span.end, span.first + VIEW_FRAMES);
    return (view){glitch_read(pair->recording, pair->channel, span, room->heard),
                  playback_render(pair, model, span, room->expected)};
}

view view_part(view whole, thock_span span)
{
    return (view){thock_signal_view(whole.heard, span), thock_signal_view(whole.expected, span)};
}

thock_signal emphasized(thock_signal signal, double emphasis, float *samples)
{
    samples[0] = 0;
    for (size_t i = 1; i < signal.count; i++)
        samples[i] = signal.samples[i] - (float)emphasis * signal.samples[i - 1];
    return (thock_signal){samples, signal.first, signal.count};
}

energies energies_in(view seen, thock_span span, double emphasis)
{
    typedef float four_floats __attribute__((vector_size(4 * sizeof(float))));
    const float share = (float)emphasis;
    int64_t first = later(span.first - seen.heard.first, 1);
    int64_t end = earlier(span.end - seen.heard.first, (int64_t)seen.heard.count);
    four_floats sums[4] = {{0}};
    for (int64_t i = first; i < end; i += 4) {
        four_floats now[2] = {{0}}, last[2] = {{0}};
        if (i + 4 <= end) {
            memcpy(&now[0], seen.heard.samples + i, sizeof *now);
            memcpy(&last[0], seen.heard.samples + i - 1, sizeof *now);
            memcpy(&now[1], seen.expected.samples + i, sizeof *now);
            memcpy(&last[1], seen.expected.samples + i - 1, sizeof *now);
        } else {
            for (int64_t lane = 0; i + lane < end; lane++) {
                now[0][lane] =
                    seen.heard.samples[i + lane] - share * seen.heard.samples[i + lane - 1];
                now[1][lane] =
                    seen.expected.samples[i + lane] - share * seen.expected.samples[i + lane - 1];
            }
        }
        four_floats heard = now[0] - share * last[0], expected = now[1] - share * last[1];
        sums[0] += heard * heard;
        sums[1] += expected * expected;
        sums[2] += (heard - expected) * (heard - expected);
        sums[3] += (heard - expected) * expected;
    }
    double totals[4];
    for (int k = 0; k < 4; k++)
        totals[k] = (double)(sums[k][0] + sums[k][1]) + (sums[k][2] + sums[k][3]);
    return (energies){(double)later(end - first, 0), totals[0], totals[1], totals[2], totals[3]};
}

static double correlation_at(const float *samples, size_t count, size_t lag)
{
    double energy = thock_dot(samples, samples, count);
    return energy > 0 && count > lag ? thock_dot(samples, samples + lag, count - lag) / energy : 0;
}

double best_emphasis(view seen)
{
    float errors[VIEW_FRAMES];
    if (!seen.heard.count)
        return 0;
    for (size_t i = 0; i < seen.heard.count; i++)
        errors[i] = seen.heard.samples[i] - seen.expected.samples[i];
    return clamp(correlation_at(errors, seen.heard.count, 1), 0, MAX_EMPHASIS);
}

residual residual_of(view seen, size_t block_frames, float *samples)
{
    const size_t count = seen.heard.count;
    for (size_t first = 0; first < count; first += block_frames) {
        thock_span block = span_from(seen.heard.first + (int64_t)first, (int64_t)block_frames);
        float gain = (float)best_gain(energies_in(seen, block, 0));
        for (size_t i = first; i < min_size(first + block_frames, count); i++)
            samples[i] = seen.heard.samples[i] - gain * seen.expected.samples[i];
    }
    energies sums = energies_in(seen, thock_signal_span(seen.heard), 0);
    double left = thock_dot(samples, samples, count);
    return (residual){left / sums.heard,
                      (sums.error - left) / (sums.error + FINEST_SHARE * sums.heard),
                      {correlation_at(samples, count, 1), correlation_at(samples, count, 2)}};
}

double least_squares(const float *const *terms, size_t size, const float *target, size_t count,
                     double *weights)
{
    double matrix[MAX_TERMS * MAX_TERMS], products[MAX_TERMS],
        left = thock_dot(target, target, count);
    for (size_t row = 0; row < size; row++) {
        weights[row] = products[row] = thock_dot(terms[row], target, count);
        for (size_t column = 0; column <= row; column++)
            matrix[row * size + column] = thock_dot(terms[row], terms[column], count);
        matrix[row * size + row] *= 1 + FINEST_SHARE; /* above the rounding of those sums */
    }
    solve_normal_equations(matrix, weights, size);
    for (size_t term = 0; term < size; term++)
        left -= weights[term] * products[term];
    return left;
}

double error_at_best_filter(view seen, thock_span span, double emphasis)
{
    /* The sound itself, a frame to each side, and through low-passes at about 4 kHz, 1 kHz, 200 Hz
     * and 50 Hz. */
    static const float paces[] = {0.4F, 0.1F, 0.025F, 0.006F};
    float bands[5][VIEW_FRAMES], heard[VIEW_FRAMES], lows[4] = {0};
    seen = view_part(seen, (thock_span){span.first - 2 * BLOCK_FRAMES, span.end});
    emphasized(seen.heard, emphasis, heard);
    emphasized(seen.expected, emphasis, bands[4]);
    for (size_t i = 0; i < seen.heard.count; i++)
        for (size_t band = 0; band < 4; band++)
            bands[band][i] = lows[band] +=
                paces[band] * (bands[4][i] + FLT_EPSILON * FLT_EPSILON - lows[band]);
    size_t skip = (size_t)later(span.first - seen.heard.first, 1);
    if (skip + 1 >= seen.heard.count)
        return 0;
    const float *terms[] = {bands[4] + skip, bands[4] + skip - 1, bands[4] + skip + 1,
                            bands[0] + skip, bands[1] + skip,     bands[2] + skip,
                            bands[3] + skip};
    double weights[MAX_TERMS];
    return least_squares(terms, MAX_TERMS, heard + skip, seen.heard.count - skip - 1, weights);
}

bool is_filtered_copy(view seen, thock_span span)
{
    return error_at_best_filter(seen, span, 0) < COVERED_SHARE * energies_in(seen, span, 0).heard;
}

bool is_covered(const comparison *pair, view seen, thock_span span)
{
    energies plain = energies_in(seen, span, 0);
    if (plain.error <= COVERED_SHARE * plain.expected)
        return false;
    view part = view_part(seen, span);
    double offset = mean_of(part.heard) - mean_of(part.expected); /* which is not heard */
    energies slope = energies_in(seen, span, 1);
    return plain.error > (pair->audible_power + square(offset)) * plain.frames &&
           slope.error > COVERED_SHARE * slope.expected;
}

enum { SLOPE_REACH = 12, MAX_ROUNDS = 6 };
enum { GAIN, DELAY, DRIFT, ECHO_GAIN, ECHO_DELAY, TERM_COUNT };

/* How far each term is expected to be off, as an SD. Where the sound says little, it stays put. */
static const double tracking_sds[TERM_COUNT] = {0.1, 0.1, 2e-5};
static const double fresh_sds[TERM_COUNT] = {10, 2, 1e-4, 10, 2};

/* The sound under the emphasis, and that sound's change per frame, without the signal's ends. */
static void make_terms(thock_signal signal, double emphasis, float *sound, float *slope)
{
    float samples[VIEW_FRAMES] = {0};
    const float *whole = emphasized(signal, emphasis, samples).samples + 1;
    size_t count = signal.count - 2 * SLOPE_REACH - 1;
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
    if (!echo.count && is_on_frames(model->position, model->step) &&
        timing * (double)count < chance_frames)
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
    const double settled_frames = 0.02;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        view_room room;
        float samples[VIEW_FRAMES];
        view seen = view_read(pair, model, span, &room);
        if (round == 0) {
            energies sums = energies_in(seen, span, 0);
            if (CONTRAST * square(sums.expected + sums.excess) <= sums.heard * sums.expected)
                sums = energies_in(seen, span, 1);
            if (CONTRAST * square(sums.expected + sums.excess) <= sums.heard * sums.expected)
                return false;
            model->gain *= 1 + sums.excess / sums.expected;
            thock_signal_add(seen.expected, seen.expected, sums.excess / sums.expected);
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
