#include "measure/glitch/reference/playback.h"

#include "calib/support/units.h"

enum {
    PIECE_FRAMES = 1024,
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

bool playback_is_on_frames(const playback *model)
{
    return is_on_frames(model->position, model->step);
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
    for (int64_t tap = -reach; tap <= reach; tap++) {
        double angle = THOCK_PI * (double)tap / step;
        double arch = 1 - square((double)tap / (double)reach);
        taps[tap + reach] = (float)((tap ? sin(angle) / angle : 1) * square(square(arch)) / step);
    }
    thock_signal result = {signal.samples, signal.first + reach, signal.count - 2 * (size_t)reach};
    for (size_t i = 0; i < result.count; i++)
        result.samples[i] = (float)thock_dot(taps, signal.samples + i, 2 * (size_t)reach + 1);
    return result;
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
    thock_interpolator_read(pair->interpolator, source, position, step, piece.samples, piece.count);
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

energies energies_in(view seen, thock_span span, double emphasis)
{
    seen = view_part(seen, (thock_span){span.first - 1, span.end});
    energies sums = {0};
    for (size_t i = 1; i < seen.heard.count; i++) {
        double heard = seen.heard.samples[i] - emphasis * seen.heard.samples[i - 1];
        double expected = seen.expected.samples[i] - emphasis * seen.expected.samples[i - 1];
        sums.frames++;
        sums.heard += heard * heard;
        sums.expected += expected * expected;
        sums.error += square(heard - expected);
        sums.product += heard * expected;
        sums.error_sum += heard - expected;
    }
    return sums;
}

double best_emphasis(view seen)
{
    const double most = 0.98; /* more would hide a low tone altogether */
    double energy = 0, product = 0, last = 0;
    for (size_t i = 0; i < seen.heard.count; i++) {
        double error = seen.heard.samples[i] - seen.expected.samples[i];
        energy += error * error;
        product += error * last;
        last = error;
    }
    return energy > 0 ? clamp(product / energy, 0, most) : 0;
}

bool is_error_audible(const comparison *pair, energies plain)
{
    return plain.frames * plain.error - square(plain.error_sum) >
           pair->audible_power * square(plain.frames);
}

bool is_covered(const comparison *pair, view seen, thock_span span)
{
    const double max_share = 0.1;
    energies plain = energies_in(seen, span, 0);
    if (plain.error <= max_share * plain.expected || !is_error_audible(pair, plain))
        return false;
    energies slope = energies_in(seen, span, 1);
    return slope.error > max_share * slope.expected;
}
