/* The sound that an account predicts. */
#include "measure/glitch/reference/compare.h"

#include "calib/support/units.h"

#include <string.h>

enum {
    PIECE_FRAMES = 640,
    REACH = THOCK_INTERPOLATION_REACH,
    MAX_FILTER_REACH = REACH * MAX_RATE_RATIO,
    MAX_SOURCE_FRAMES = (PIECE_FRAMES + 1) * MAX_RATE_RATIO + 2 * (REACH + MAX_FILTER_REACH),
};

double playback_position(const playback *model, int64_t frame)
{
    return model->position + model->step * (double)(frame - model->frame);
}

double playback_gain(const playback *model, int64_t frame)
{
    double gain = model->gain + model->gain_per_frame * (double)(frame - model->frame);
    return gain * model->gain > 0 ? gain : 0; /* a fade ends in silence */
}

playback playback_at(playback model, int64_t frame)
{
    model.position = playback_position(&model, frame);
    model.gain = playback_gain(&model, frame);
    model.frame = frame;
    return model;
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

bool playback_is_on_frames(const playback *model)
{
    const double slack_frames = 0.005, slack_drift = 1e-6;
    return fabs(model->position - round(model->position)) < slack_frames &&
           fabs(model->step - 1) < slack_drift;
}

bool playback_is_exact(const comparison *pair, const playback *model)
{
    const double exact_share = 1e-5;
    return pair->reference && playback_is_on_frames(model) && pair->usual.level_share < exact_share;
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

static void render_source(const comparison *pair, double position, double step, float *values,
                          size_t count)
{
    const double whole_frame_slack = 2e-4, max_unfiltered_step = 1.01;
    if (!pair->reference) {
        tone_render(&pair->tone, position, step, values, count);
        return;
    }
    double last = position + step * (double)count, whole = round(position);
    if (fabs(position - whole) < whole_frame_slack &&
        fabs(last - whole - (double)count) < whole_frame_slack) {
        glitch_read(pair->reference, pair->reference_channel,
                    span_from((int64_t)whole, (int64_t)count), values);
        return;
    }
    float samples[MAX_SOURCE_FRAMES];
    int64_t filter_reach =
        step > max_unfiltered_step ? (int64_t)(REACH * fmin(step, MAX_RATE_RATIO)) : 0;
    thock_span span = {(int64_t)floor(position), (int64_t)ceil(last)};
    thock_signal source = glitch_read(pair->reference, pair->reference_channel,
                                      thock_span_widened(span, REACH + filter_reach), samples);
    if (filter_reach)
        source = low_pass(source, step, filter_reach);
    thock_interpolator_read(pair->interpolator, source, position, step, values, count);
}

static void render_piece(const comparison *pair, const playback *model, thock_signal piece)
{
    double position = playback_position(model, piece.first);
    render_source(pair, position, model->step, piece.samples, piece.count);
    if (model->echo_gain != 0) {
        float echo[PIECE_FRAMES];
        render_source(pair, position - model->echo_frames * model->step, model->step, echo,
                      piece.count);
        thock_signal_add(piece, (thock_signal){echo, piece.first, piece.count}, model->echo_gain);
    }
    for (size_t i = 0; i < piece.count; i++)
        piece.samples[i] *=
            (float)(model->gain_per_frame == 0 ? model->gain
                                               : playback_gain(model, piece.first + (int64_t)i));
    for (size_t i = 0; model->ceiling != 0 && i < piece.count; i++)
        piece.samples[i] = piece.samples[i] > model->ceiling ? model->ceiling : piece.samples[i];
    for (size_t i = 0; model->floor != 0 && i < piece.count; i++)
        piece.samples[i] = piece.samples[i] < model->floor ? model->floor : piece.samples[i];
}

thock_signal compare_heard(const comparison *pair, thock_span span, float *samples)
{
    return glitch_read(pair->recording, pair->channel, span, samples);
}

thock_signal compare_expected(const comparison *pair, const playback *model, thock_span span,
                              float *samples)
{
    thock_signal signal = {samples, span.first, thock_span_frames(span)};
    if (model->repeat_frames) {
        compare_heard(pair, thock_span_shifted(span, -model->repeat_frames), samples);
    } else if (model->gain == 0) {
        for (size_t i = 0; i < signal.count; i++)
            samples[i] = model->held;
    } else {
        for (int64_t first = span.first; first < span.end; first += PIECE_FRAMES)
            render_piece(pair, model, thock_signal_view(signal, span_from(first, PIECE_FRAMES)));
    }
    return signal;
}
