#include "measure/glitch/playback.h"

#include "calib/support/units.h"
#include "measure/dsp/predictor.h"
#include "measure/dsp/sinc.h"

#include <string.h>

enum {
    PIECE_FRAMES = 1024,
    REACH = THOCK_INTERPOLATION_REACH,
    MAX_FILTER_REACH = REACH * MAX_RATE_RATIO,
    MAX_SOURCE_FRAMES = (PIECE_FRAMES + 1) * MAX_RATE_RATIO + 2 * (REACH + MAX_FILTER_REACH),
};

static bool is_on_frames(double position, double step)
{
    const double slack_frames = 5e-4; /* the interpolator is no finer */
    return fabs(remainder(position, 1)) + fabs(step - 1) * PIECE_FRAMES < slack_frames;
}

bool playback_is_under_way(const comparison *pair, const playback *model, int64_t frame)
{
    double last_copy = playback_position(model, frame) - model->echo_frames * model->step;
    return model->gain != 0 && (!pair->reference || last_copy < (double)pair->sounding.end);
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
    if (pair->is_altered && fabs(step - 1) * PIECE_FRAMES < 1)
        read_roughly(source, position, step, piece);
    else
        thock_interpolator_read(pair->interpolator, source, position, step, piece.samples,
                                piece.count);
}

thock_signal playback_render(const comparison *pair, const playback *model, thock_span span,
                             float *samples)
{
    thock_signal signal = {samples, span.first, thock_span_frames(span)};
    memset(samples, 0, signal.count * sizeof *samples);
    for (int64_t first = span.first; model->gain != 0 && first < span.end; first += PIECE_FRAMES) {
        float copy[PIECE_FRAMES];
        thock_signal piece = {copy, first, (size_t)earlier(PIECE_FRAMES, span.end - first)};
        double position = playback_position(model, first);
        render_copy(pair, model, position, piece);
        thock_signal_add(signal, piece, model->gain);
        if (model->echo_gain == 0)
            continue;
        render_copy(pair, model, position - model->echo_frames * model->step, piece);
        thock_signal_add(signal, piece, model->gain * model->echo_gain);
    }
    return signal;
}

view view_read(const comparison *pair, const playback *model, thock_span span, view_room *room)
{
    span.end = earlier(span.end, span.first + VIEW_FRAMES);
    return (view){glitch_read(pair->recording, pair->channel, span, room->heard),
                  playback_render(pair, model, span, room->expected)};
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
    const float *heard = seen.heard.samples, *expected = seen.expected.samples;
    int64_t first = later(span.first - seen.heard.first, 1);
    int64_t end = earlier(span.end - seen.heard.first, (int64_t)seen.heard.count);
    energies sums = {.frames = (double)later(end - first, 0)};
    for (int64_t i = first; i < end; i++) {
        double a = heard[i] - (float)emphasis * heard[i - 1];
        double b = expected[i] - (float)emphasis * expected[i - 1];
        sums.heard += a * a;
        sums.expected += b * b;
        sums.product += a * b;
    }
    return sums;
}

misfit misfit_in(view seen, double floor)
{
    misfit left = {1, 1};
    for (int emphasis = 0; emphasis <= 1; emphasis++) {
        energies sums = energies_in(seen, thock_signal_span(seen.heard), emphasis);
        double share = fmin(least_error(sums) / sums.heard, 1);
        left = (misfit){fmin(left.least, share), left.product * (share + floor)};
    }
    return left;
}

bool is_covered(const comparison *pair, view seen, thock_span span)
{
    energies sums = energies_in(seen, span, 0);
    if (least_error(sums) <= fmax(COVERED_SHARE * sums.heard, pair->audible_power * sums.frames))
        return false;
    view part = view_part(seen, span);
    double offset = mean_of(part.heard) - best_gain(sums) * mean_of(part.expected); /* unheard */
    return least_error(sums) > (pair->audible_power + square(offset)) * sums.frames &&
           !is_clear(energies_in(seen, span, 1));
}

residual residual_of(view seen, int64_t block_frames)
{
    const double max_emphasis = 0.98; /* more would hide a low tone altogether */
    float samples[VIEW_FRAMES];
    thock_signal rest = {samples, seen.heard.first, seen.heard.count};
    thock_signal_fill(rest, seen.heard);
    for (int64_t first = rest.first; first < thock_signal_span(rest).end; first += block_frames) {
        thock_span block = span_from(first, block_frames);
        thock_signal_add(rest, thock_signal_view(seen.expected, block),
                         -best_gain(energies_in(seen, block, 0)));
    }
    double energy = thock_signal_energy(rest);
    double correlations[2] = {0}; /* with itself, one and two frames later */
    for (int lag = 1; lag <= 2 && energy > 0; lag++)
        correlations[lag - 1] = thock_signal_dot(rest, thock_signal_shifted(rest, lag)) / energy;
    return (residual){energy / thock_signal_energy(seen.heard),
                      clamp(correlations[0], 0, max_emphasis),
                      hypot(correlations[0], correlations[1]) < 1 / CONTRAST};
}

splice splice_through(splice best, thock_signal heard, thock_signal before, thock_signal after,
                      double emphasis)
{
    double old_past = 0, new_past = 0;
    for (int64_t frame = heard.first; frame < thock_signal_span(heard).end; frame++) {
        double sample = thock_signal_at(heard, frame);
        double old = sample - thock_signal_at(before, frame),
               fresh = sample - thock_signal_at(after, frame);
        /* The frame before a splice belongs to the first sound, so a step there costs nothing. */
        double at_splice = square(fresh - old_past);
        if (frame > heard.first) {
            double gained = square(fresh - new_past) - at_splice - best.cost;
            if (gained >= 0 || !best.frame)
                best = (splice){frame, square(old - old_past) - at_splice};
            else
                best.cost += square(old - old_past) - square(fresh - new_past);
        }
        old_past = emphasis * old;
        new_past = emphasis * fresh;
    }
    return best;
}

enum { GAIN, DELAY, DRIFT, ECHO_GAIN, ECHO_DELAY, TERM_COUNT }; /* of a model's fit */

double least_squares(const float *const *terms, size_t size, const float *target, size_t count,
                     const double *ridges, double *weights)
{
    double matrix[TERM_COUNT * TERM_COUNT], products[TERM_COUNT];
    double left = thock_dot(target, target, count);
    for (size_t row = 0; row < size; row++) {
        weights[row] = products[row] = thock_dot(terms[row], target, count);
        for (size_t column = 0; column <= row; column++)
            matrix[row * size + column] = thock_dot(terms[row], terms[column], count);
        matrix[row * size + row] *= 1 + FINEST_SHARE; /* above the rounding of those sums */
        matrix[row * size + row] += ridges ? ridges[row] : 0;
    }
    solve_normal_equations(matrix, weights, size);
    for (size_t term = 0; term < size; term++)
        left -= weights[term] * products[term];
    return left;
}

enum { SLOPE_REACH = 12 };

/* How far each term is expected to be off, as an SD. Where the sound says little, it stays put. */
static const double tracking_sds[TERM_COUNT] = {1, 0.1, 2e-5};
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

/* One Gauss-Newton step. `echo` is the second copy alone, or empty. Returns the move. */
static double correct(const comparison *pair, playback *model, view seen, thock_signal echo,
                      double emphasis, const double *sds)
{
    const double max_drift = 0.01, least_gain = 0.1;
    const double run_frames = 16; /* errors come in runs, and so say less than they seem to */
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
    const float *rows[] = {terms[0], terms[1], terms[2], terms[3], terms[4]};
    double weights[TERM_COUNT] = {0}, ridges[TERM_COUNT];
    double by_gain = fmax(least_squares(rows, 1, error, count, NULL, weights), 0);
    for (int term = 0; term < TERM_COUNT; term++)
        ridges[term] = run_frames * by_gain / (double)count / square(sds[term]);
    size_t size = echo.count ? TERM_COUNT : count > MARGIN_FRAMES ? ECHO_GAIN : DRIFT;
    double left = least_squares(rows, size, error, count, ridges, weights);
    double gain = fmax(1 + weights[GAIN], least_gain);
    model->gain *= gain;
    /* A digital capture is left exactly on its frames, unless chance cannot explain the error. */
    if (!echo.count && is_on_frames(model->position, model->step) &&
        (by_gain - left) * (double)count <= 2 * run_frames * by_gain)
        return 0;

    int64_t frame = seen.heard.first + SLOPE_REACH + 1;
    double move = clamp(weights[DELAY] / gain, -2, 2), echo_move = 0;
    double nominal = nominal_step(pair);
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
    view_room room;
    view seen = view_read(pair, model, span, &room);
    energies sums = energies_in(seen, span, 0);
    if (CONTRAST * square(sums.product) <= sums.heard * sums.expected)
        sums = energies_in(seen, span, 1);
    if (CONTRAST * square(sums.product) <= sums.heard * sums.expected)
        return false;
    model->gain *= sums.product / sums.expected;
    thock_signal_add(seen.expected, seen.expected, sums.product / sums.expected - 1);
    for (int rounds_left = 6; rounds_left-- > 0;
         playback_render(pair, model, span, room.expected)) {
        float samples[VIEW_FRAMES];
        playback second = playback_delayed(*model, model->echo_frames);
        second.gain *= model->echo_gain;
        second.echo_gain = 0;
        thock_signal echo =
            second.gain != 0 ? playback_render(pair, &second, span, samples) : (thock_signal){0};
        if (correct(pair, model, seen, echo, residual_of(seen, VIEW_FRAMES).emphasis, fresh_sds) <
            settled_frames)
            break;
    }
    return true;
}
