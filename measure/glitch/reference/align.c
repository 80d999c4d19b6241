#include "measure/glitch/reference/align.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "measure/glitch/reference/fit.h"

enum { PART_COUNT = 16, MIN_PART_FRAMES = 512, MIN_TRIES = 3, MAX_MOVES = 8 };

static const double max_misfit = 0.2, exact_misfit = 1e-7;

static playback plain_playback(const comparison *pair)
{
    return (playback){.step = pair->reference->sample_rate / pair->recording->sample_rate,
                      .gain = 1};
}

static int64_t reference_frames(const comparison *pair)
{
    return (int64_t)ceil((double)pair->reference->frames / plain_playback(pair).step);
}

thock_span find_opening(const comparison *pair, double reference_peak)
{
    const double loud_share = 0.1;
    float samples[CHUNK_FRAMES];
    for (int64_t first = 0; first < pair->reference->frames; first += CHUNK_FRAMES) {
        thock_signal part = glitch_read(pair->reference, pair->reference_channel,
                                        span_from(first, CHUNK_FRAMES), samples);
        if (thock_signal_peak(part) <= loud_share * reference_peak)
            continue;
        int64_t start = (int64_t)((double)first / plain_playback(pair).step);
        int64_t frames = earlier(reference_frames(pair) - start, MAX_PATTERN_FRAMES);
        /* The silence before a sound is all that tells one cycle of a tone from the next. */
        start -= frames / PART_COUNT / 2;
        return (thock_span){start, earlier(start + MAX_PATTERN_FRAMES, reference_frames(pair))};
    }
    return (thock_span){0};
}

int64_t opening_stride(thock_span opening)
{
    return opening.end - opening.first > NEAR_REACH_FRAMES ? 2 * FAR_REACH_FRAMES
                                                           : 2 * NEAR_REACH_FRAMES;
}

/* Fits the account to each loud part of the span by itself, so that neither drift nor a glitch
 * in some of them spoils it. */
static alignment judge(const comparison *pair, playback model, thock_span span)
{
    const double loud_share = 0.01, stray_sound_cost = 2;
    int64_t frames = later((span.end - span.first) / PART_COUNT, MIN_PART_FRAMES);
    double loudness[PART_COUNT + 1], misfits[PART_COUNT + 1], loudest = 0, least = INFINITY;
    size_t part_count = 0, loud_count = 0;
    for (int64_t first = span.first; first < span.end && part_count < PART_COUNT; first += frames) {
        loudness[part_count] = compare_throughout(pair, &model, span_from(first, frames)).expected;
        loudest = fmax(loudest, loudness[part_count++]);
    }
    alignment result = {.model = model, .misfit = 1};
    for (size_t part = 0; part < part_count; part++) {
        if (loudness[part] <= loud_share * loudest)
            continue;
        playback fitted = model;
        thock_span part_span = span_from(span.first + (int64_t)part * frames, frames);
        double misfit = fit_playback(pair, &fitted, part_span);
        misfit = fitted.gain * model.gain > 0 ? misfit : 1;
        misfits[loud_count++] = misfit;
        if (misfit < least / 2) { /* an early part is worth some misfit */
            least = misfit;
            result.model = fitted;
            result.span = part_span;
        }
    }
    result.typical_misfit = 1;
    for (size_t i = 0; i < loud_count; i++)
        result.typical_misfit *= pow(fmax(misfits[i], exact_misfit), 1 / (double)loud_count);
    for (size_t part = 1; part < part_count; part++) /* sound where there should be none */
        if (loudness[part] <= loud_share * loudest &&
            compare_throughout(pair, &result.model,
                               span_from(span.first + (int64_t)part * frames, frames))
                    .error > loud_share * loudest * square(result.model.gain))
            result.typical_misfit *= stray_sound_cost;
    thock_sort(misfits, loud_count);
    result.misfit = loud_count ? misfits[loud_count / 4] : 1;
    result.found = result.misfit < max_misfit;
    return result;
}

static thock_span worst_fitting_part(const comparison *pair, playback model, thock_span span)
{
    float samples[MAX_FIT_FRAMES];
    thock_span worst = span_from(span.first, MAX_FIT_FRAMES);
    double most = 0;
    for (int64_t end = span.end; end - MAX_FIT_FRAMES >= span.first; end -= MAX_FIT_FRAMES) {
        thock_span part = {end - MAX_FIT_FRAMES, end};
        playback fitted = model;
        double error = fit_playback(pair, &fitted, part) *
                       thock_signal_energy(compare_heard(pair, part, samples));
        if (error > 2 * most) { /* a late part is surer to hold both copies */
            most = error;
            worst = part;
        }
    }
    return worst;
}

/* Two copies at once fit as one badly, or not at all. */
static void consider_second_copy(searcher *finder, const comparison *pair, playback model,
                                 thock_span span, alignment *best)
{
    const double min_improvement = 4;
    if (best->typical_misfit < min_improvement * exact_misfit)
        return;
    thock_span part = worst_fitting_part(pair, model, span);
    playback fitted = model;
    fit_gain(pair, &fitted, part, false);
    if (fitted.gain * model.gain <= 0 || !search_second_copy(finder, pair, &fitted, span, part))
        return;
    alignment doubled = judge(pair, fitted, span);
    if (!doubled.found || doubled.typical_misfit * min_improvement > best->typical_misfit)
        return;
    *best = doubled;
    best->model = fitted;
    best->span = part;
}

/* `direction` is 1 when the pattern is of the reference, and -1 when it is of the recording. */
typedef struct {
    const comparison *pair;
    thock_span pattern;
    int direction;
} alignment_task;

static playback playback_for(const alignment_task *task, match found, thock_span *heard_span)
{
    playback model =
        playback_delayed(plain_playback(task->pair), (double)(task->direction * found.lag));
    model.gain = found.likeness > 0 ? 1 : -1;
    *heard_span = thock_span_shifted(task->pattern, task->direction > 0 ? found.lag : 0);
    return model;
}

static void find_candidates(searcher *finder, const alignment_task *task, thock_span lags,
                            matches *plain, matches *whitened)
{
    const comparison *pair = task->pair;
    playback model = plain_playback(pair);
    thock_span around = {task->pattern.first + lags.first, task->pattern.end + lags.end};
    float *pattern_room = searcher_pattern(finder), *field_room = searcher_field(finder);
    thock_signal pattern = task->direction > 0
                               ? compare_expected(pair, &model, task->pattern, pattern_room)
                               : compare_heard(pair, task->pattern, pattern_room);
    thock_signal field = task->direction > 0 ? compare_heard(pair, around, field_room)
                                             : compare_expected(pair, &model, around, field_room);
    *plain = find_matches(finder, pattern, field, 0);
    *whitened = (matches){0};
    const double min_likeness = 0.15;
    if (!plain->count || fabs(plain->items[0].likeness) < min_likeness) {
        plain->count = 0;
        return;
    }
    whiten_both(finder, pattern, field);
    *whitened = find_matches(finder, pattern, field, 0);
}

/* Drift lowers the true peak, and a sound that is used twice makes false ones that fit in part. */
static bool is_worth_trying(const matches *list, size_t index, const alignment *best)
{
    const double min_likeness_share = 0.5, partial_fit = 3;
    return best->found && best->typical_misfit > partial_fit * fmax(best->misfit, exact_misfit) &&
           fabs(list->items[index].likeness) > min_likeness_share * fabs(list->items[0].likeness);
}

static alignment best_alignment(searcher *finder, const alignment_task *task, thock_span lags,
                                int64_t *best_lag)
{
    matches lists[2];
    find_candidates(finder, task, lags, &lists[0], &lists[1]);
    alignment best = {.typical_misfit = 1, .misfit = 1};
    double least_cost = INFINITY;
    thock_span span;
    for (size_t list = 0; list < 2; list++)
        for (size_t i = 0;
             i < lists[list].count && (i < MIN_TRIES || is_worth_trying(&lists[list], i, &best));
             i++) {
            playback model = playback_for(task, lists[list].items[i], &span);
            alignment next = judge(task->pair, model, span);
            double cost = next.found ? next.typical_misfit : INFINITY;
            if (cost < 0.99 * least_cost) {
                least_cost = cost;
                best = next;
                *best_lag = lists[list].items[i].lag;
            }
        }
    if (lists[1].count) {
        playback model = playback_for(task, lists[1].items[0], &span);
        *best_lag = best.found ? *best_lag : lists[1].items[0].lag;
        consider_second_copy(finder, task->pair, model, span, &best);
    }
    return best;
}

/* At the far end of a search, part of a steady sound passes for the whole. */
static alignment settle(searcher *finder, const alignment_task *task, thock_span lags, int64_t *lag)
{
    int64_t frames = task->pattern.end - task->pattern.first;
    alignment best = best_alignment(finder, task, lags, lag);
    for (int move = 0; move < MAX_MOVES && best.found && *lag + frames > lags.end; move++) {
        int64_t old_end = lags.end, next_lag = *lag;
        lags = (thock_span){*lag - CELL_FRAMES, *lag + frames};
        alignment next = best_alignment(finder, task, lags, &next_lag);
        if (!next.found || next_lag < old_end - 2 * CHUNK_FRAMES)
            break;
        best = next;
        *lag = next_lag;
    }
    return best;
}

alignment align_opening(searcher *finder, const comparison *pair, thock_span opening,
                        int64_t first_start)
{
    const double max_loss = 10, as_good_as_exact = 1e-4;
    alignment_task task = {pair, opening, 1};
    int64_t lag = 0, frames = opening.end - opening.first;
    alignment best = settle(finder, &task, span_from(first_start, opening_stride(opening)), &lag);
    while (best.found && lag - frames / 2 > first_start) {
        alignment before =
            best_alignment(finder, &task, (thock_span){first_start, lag - frames * 7 / 8}, &lag);
        if (!before.found || before.misfit > fmax(max_loss * best.misfit, as_good_as_exact))
            break;
        best = before;
    }
    return best;
}

alignment align_anywhere(searcher *finder, const comparison *pair, int64_t frame,
                         double near_position, int64_t *effort_frames)
{
    const int64_t stride = 2 * FAR_REACH_FRAMES;
    alignment_task task = {
        pair, {frame, earlier(frame + MAX_PATTERN_FRAMES / 2, pair->recording->frames)}, -1};
    thock_span lags = span_from(-frame, reference_frames(pair));
    int64_t near = (int64_t)clamp(near_position / plain_playback(pair).step, 0,
                                  (double)reference_frames(pair));
    for (int64_t away = 0; away < reference_frames(pair); away += stride)
        for (int side = 0; side < 2; side++) {
            int64_t first = near - frame + (side ? -away - stride : away), lag = 0;
            thock_span part = thock_span_overlap(lags, span_from(first, stride));
            if (!thock_span_frames(part))
                continue;
            *effort_frames += stride;
            alignment found = best_alignment(finder, &task, part, &lag);
            if (found.found)
                return found;
        }
    return (alignment){0};
}

void choose_reference_channel(comparison *pair, alignment *aligned)
{
    comparison other = *pair;
    playback first = aligned->model, model = first;
    double least = fit_playback(pair, &model, aligned->span);
    for (int channel = GLITCH_MIXED_DOWN; channel < pair->reference->channels; channel++) {
        other.reference_channel = channel;
        model = first;
        double misfit = fit_playback(&other, &model, aligned->span);
        if (misfit < least / 2) {
            least = misfit;
            pair->reference_channel = channel;
            aligned->model = model;
        }
    }
}

void learn_tolerance(comparison *pair, const playback *model, thock_span span)
{
    enum { MAX_CELLS = MAX_FIT_FRAMES / CELL_FRAMES, LESSONS = 2000 };
    const double first_treble_share = 0.01, faintest = 1e-20;
    cell cells[MAX_CELLS + CHUNK_CELLS];
    double errors[MAX_CELLS + CHUNK_CELLS], shares[MAX_CELLS + CHUNK_CELLS],
        rumbles[MAX_CELLS + CHUNK_CELLS];
    const double min_rumble_share = 1e-5;
    double mean_level = 0;
    size_t count = 0;
    for (; span.first < span.end && count < MAX_CELLS; span.first += CHUNK_FRAMES) {
        chunk judged;
        compare_chunk(pair, model, span, &judged);
        for (size_t i = 0; i < judged.cell_count; i++, count++) {
            cells[count] = judged.cells[i];
            cells[count].allowed = 0;
            errors[count] = cells[count].error;
            rumbles[count] = cells[count].rumble;
            mean_level += (cells[count].level - mean_level) / (double)(count + 1);
            shares[count] = cells[count].error / (cells[count].level + faintest);
        }
    }
    if (!count)
        return;
    /* The low quartile, because clipping or a glitch may have spoilt many of the cells. */
    thock_sort(errors, count);
    thock_sort(shares, count);
    thock_sort(rumbles, count);
    double limit = 16 * errors[count / 4], share_limit = 16 * shares[count / 4];
    double rumble_limit = 256 * rumbles[count / 4] + limit;
    bool shifts_bass = rumbles[count / 2] > fmax(errors[count / 2], min_rumble_share * mean_level);
    bool did_shift_bass = pair->usual.ignores_rumble;
    pair->usual = (tolerance){.noise = errors[count / 4] + faintest,
                              .level_share = shares[count / 4],
                              .treble_share = first_treble_share,
                              .rumble = rumbles[count / 4]};
    pair->usual.ignores_rumble =
        did_shift_bass || (shifts_bass && pair->reference && !playback_is_on_frames(model));
    for (size_t lesson = 0; lesson < LESSONS; lesson++) {
        const cell *next = &cells[lesson % count];
        if (next->error <= fmax(limit, share_limit * next->level) && next->rumble <= rumble_limit)
            tolerance_learn(&pair->usual, next);
    }
}
