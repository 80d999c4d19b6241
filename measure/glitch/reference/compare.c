#include "measure/glitch/reference/compare.h"

#include "calib/support/units.h"

/* In multiples of the usual error power: for a cell's mean, and for its worst sample (8 SD). */
static const double max_mean_error = 6, max_sample_error = 64;
/* However exact the path, an error under 1% of the sound, or near 16 bits' last, is let pass. */
static const double min_share = 1e-6, min_noise = 2e-11;
/* A path that shifts the bass gives each pitch a delay of its own. */
static const double min_analogue_share = 1.1e-3;
static const double max_lag_variance = 0.25, max_lag_share = 0.03;
/* No two resamplers agree near half the sample rate. */
static const double resampled_treble_share = 0.05;
/* A clipped crest rings once it has been through a filter. */
static const double clipped_share = 1e-3;

typedef struct {
    double level, treble, slope;
    bool clipped;
} cell_sound;

static cell_sound measure_sound(const float *samples, size_t count, const playback *model)
{
    float slopes[CELL_FRAMES], bends[CELL_FRAMES];
    for (size_t i = 0; i + 2 < count; i++) {
        slopes[i] = samples[i + 1] - samples[i];
        bends[i] = (samples[i + 2] - samples[i + 1] - slopes[i]) / 4;
    }
    cell_sound sound = {.level = thock_dot(samples, samples, count) / CELL_FRAMES};
    if (count > 2) {
        sound.slope = thock_dot(slopes, slopes, count - 2) / CELL_FRAMES;
        sound.treble = thock_dot(bends, bends, count - 2) / CELL_FRAMES;
    }
    for (size_t i = 0; model->ceiling != model->floor && i < count; i++)
        sound.clipped |=
            samples[i] != 0 && (samples[i] == model->ceiling || samples[i] == model->floor);
    return sound;
}

static double largest(double a, double b, double c)
{
    double most = a > b ? a : b;
    return most > c ? most : c;
}

static void measure_error(const float *heard, const float *expected, size_t count, cell *result)
{
    float errors[CELL_FRAMES], mean = 0, worst = 0;
    for (size_t i = 0; i < count; i++)
        mean += errors[i] = heard[i] - expected[i];
    mean /= (float)count;
    for (size_t i = 0; i < count; i++) {
        errors[i] = fabsf(errors[i] - mean);
        worst = errors[i] > worst ? errors[i] : worst;
    }
    result->error = thock_dot(errors, errors, count) / CELL_FRAMES;
    result->worst_error = square(worst);
    result->mean_error = mean;

    result->rumble = square(mean) * (double)count / CELL_FRAMES;
}

static double usual_error(const tolerance *usual, const cell *judged)
{
    return usual->noise + usual->level_share * judged->level + usual->treble_share * judged->treble;
}

void compare_chunk(const comparison *pair, const playback *model, thock_span span, chunk *result)
{
    span.end = earlier(span.end, span.first + CHUNK_FRAMES);
    result->heard = compare_heard(pair, span, result->samples[0]);
    result->expected =
        compare_expected(pair, model, thock_span_widened(span, CELL_FRAMES), result->samples[1]);
    result->ignores_rumble = pair->usual.ignores_rumble;
    result->cell_count = (result->heard.count + CELL_FRAMES - 1) / CELL_FRAMES;

    double extra_treble =
        pair->reference && !playback_is_exact(pair, model) ? resampled_treble_share : 0;
    double lag_variance = fmin(pair->usual.lag_variance, max_lag_variance) + model->lag_slack;
    cell_sound sounds[CHUNK_CELLS + 2] = {0};
    for (size_t i = 0; i < result->cell_count + 2; i++)
        sounds[i] =
            measure_sound(result->expected.samples + i * CELL_FRAMES,
                          min_size(CELL_FRAMES, result->expected.count - i * CELL_FRAMES), model);
    for (size_t i = 0; i < result->cell_count; i++) {
        const cell_sound *near = &sounds[i];
        cell *judged = &result->cells[i];
        measure_error(result->heard.samples + i * CELL_FRAMES,
                      result->expected.samples + (i + 1) * CELL_FRAMES,
                      min_size(CELL_FRAMES, result->heard.count - i * CELL_FRAMES), judged);
        judged->level = largest(near[0].level, near[1].level, near[2].level);
        judged->treble = largest(near[0].treble, near[1].treble, near[2].treble);
        judged->slope = largest(near[0].slope, near[1].slope, near[2].slope);
        judged->allowed = usual_error(&pair->usual, judged) + model->slack +
                          extra_treble * judged->treble +
                          fmin(lag_variance * judged->slope, max_lag_share * judged->level);
        if (near[0].clipped || near[1].clipped || near[2].clipped)
            judged->allowed += clipped_share * judged->level;
        judged->allowed_rumble = judged->allowed + pair->usual.rumble + pair->usual.tail;
        if (pair->usual.ignores_rumble)
            judged->rumble = 0;
    }
}

bool cell_agrees(const cell *judged)
{
    return judged->error <= max_mean_error * judged->allowed &&
           judged->rumble <= max_mean_error * judged->allowed_rumble &&
           judged->worst_error <= max_sample_error * judged->allowed;
}

int64_t chunk_departure(const chunk *judged)
{
    int64_t frame = judged->heard.first, end = thock_signal_span(judged->heard).end;
    for (size_t i = 0; i < judged->cell_count; i++, frame += CELL_FRAMES) {
        const cell *next = &judged->cells[i];
        if (cell_agrees(next))
            continue;
        double worst = fmax(next->worst_error, next->rumble);
        double base = i                        ? judged->cells[i - 1].mean_error
                      : judged->ignores_rumble ? thock_signal_at(judged->heard, frame) -
                                                     thock_signal_at(judged->expected, frame)
                                               : 0;
        double limit = fmin(worst / 4, max_sample_error / 2 * next->allowed);
        for (int64_t at = frame; at < earlier(frame + CELL_FRAMES, end); at++)
            if (square(thock_signal_at(judged->heard, at) - thock_signal_at(judged->expected, at) -
                       base) >= limit)
                return at;
        return frame;
    }
    return end;
}

static agreement compare_span(const comparison *pair, const playback *model, thock_span span,
                              bool stop_at_departure)
{
    agreement result = {.span = {span.first, span.first}, .complete = true};
    span.end = earlier(span.end, pair->recording->frames);
    /* Most wrong accounts fail at once, so the first look is a short one. */
    for (int64_t frames = 2 * CELL_FRAMES; result.complete && result.span.end < span.end;
         frames = CHUNK_FRAMES) {
        chunk judged;
        int64_t first = result.span.end;
        compare_chunk(pair, model, (thock_span){first, earlier(first + frames, span.end)}, &judged);
        result.span.end = thock_signal_span(judged.heard).end;
        if (stop_at_departure) {
            int64_t departure = chunk_departure(&judged);
            result.complete = departure == result.span.end;
            result.span.end = departure;
        }
        for (size_t i = 0; i < judged.cell_count; i++) {
            if (stop_at_departure && !cell_agrees(&judged.cells[i]))
                break;
            const cell *next = &judged.cells[i];
            double usual_rumble = next->allowed_rumble - next->allowed;
            result.error += CELL_FRAMES * (next->error + fmax(next->rumble - usual_rumble, 0));
            result.allowed += CELL_FRAMES * next->allowed;
        }
        result.expected += thock_signal_energy(
            thock_signal_view(judged.expected, (thock_span){first, result.span.end}));
    }
    return result;
}

agreement compare_forwards(const comparison *pair, const playback *model, thock_span span)
{
    return compare_span(pair, model, span, true);
}

agreement compare_throughout(const comparison *pair, const playback *model, thock_span span)
{
    return compare_span(pair, model, span, false);
}

int64_t compare_backwards(const comparison *pair, const playback *model, thock_span span)
{
    while (span.end > span.first) {
        chunk judged;
        int64_t first = later(span.first, span.end - CHUNK_FRAMES);
        compare_chunk(pair, model, (thock_span){first, span.end}, &judged);
        for (size_t i = judged.cell_count; i-- > 0;)
            if (!cell_agrees(&judged.cells[i]))
                return earlier(span.end, first + (int64_t)(i + 1) * CELL_FRAMES);
        span.end = first;
    }
    return span.first;
}

int64_t compare_best_cut(const comparison *pair, const playback *before, const playback *after,
                         thock_span span, double bias)
{
    int64_t best = span.first;
    double cost = 0, best_cost = 0;
    for (int64_t first = span.first; first < span.end; first += CHUNK_FRAMES) {
        float heard[CHUNK_FRAMES], old[CHUNK_FRAMES], new[CHUNK_FRAMES];
        thock_span part = {first, earlier(first + CHUNK_FRAMES, span.end)};
        compare_heard(pair, part, heard);
        compare_expected(pair, before, part, old);
        compare_expected(pair, after, part, new);
        for (size_t i = 0; i < thock_span_frames(part); i++) {
            cost += square(heard[i] - old[i]) - square(heard[i] - new[i]) - bias;
            if (cost < best_cost) {
                best_cost = cost;
                best = first + (int64_t)i + 1;
            }
        }
    }
    return best;
}

void tolerance_learn(tolerance *usual, const cell *judged)
{
    /* Quicker up than down, so that it rides on the peaks of an error that comes and goes. */
    const double rise = 0.04, fall = 0.01, max_ratio = 16, max_treble_share = 4;
    const double rumble_rise = 0.2, rumble_fall = 2e-4, tail_fall = 0.02;
    usual->tail *= 1 - tail_fall;
    double total = usual_error(usual, judged);
    double excess = fmin(judged->error / fmax(total, judged->allowed), max_ratio) - 1;
    double change = excess * (excess > 0 ? rise : fall) / total;
    usual->noise = fmax(usual->noise * (1 + change * usual->noise), min_noise);
    usual->level_share *= 1 + change * usual->level_share * judged->level;
    usual->treble_share *= 1 + change * usual->treble_share * judged->treble;
    usual->level_share =
        clamp(usual->level_share, usual->ignores_rumble ? min_analogue_share : min_share, 1);
    usual->treble_share = clamp(usual->treble_share, min_share, max_treble_share);
    /* It outlasts the sound that caused it, so it is held near its peak. */
    double rumble = fmin(judged->rumble - total, max_ratio * (usual->rumble + total));
    usual->rumble += (rumble - usual->rumble) * (rumble > usual->rumble ? rumble_rise : 0) -
                     rumble_fall * usual->rumble;
}
