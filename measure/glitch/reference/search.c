#include "measure/glitch/reference/search.h"

#include "calib/support/array.h"
#include "calib/support/units.h"
#include "measure/glitch/reference/fit.h"

#include <stdlib.h>

enum { TIE_FRAMES = 2 * CELL_FRAMES, MIN_REPEAT_FRAMES = 32, MIN_ECHO_FRAMES = 48 };

/* A long pattern tells near ties apart; a short one fits in before the next fault. */
static const int64_t pattern_sizes[] = {4096, 512, 96};
static const double min_likeness = 0.55;

account account_from(const comparison *pair, playback model, thock_span span)
{
    return (account){model, compare_forwards(pair, &model, span)};
}

static double strain(const agreement *fit)
{
    return fit->allowed > 0 ? fit->error / fit->allowed : INFINITY;
}

void keep_better(account *best, account other)
{
    const double clearly_less = 0.7;
    int64_t lead = other.fit.span.end - best->fit.span.end;
    if (thock_span_frames(other.fit.span) == 0)
        return;
    if (lead > TIE_FRAMES || thock_span_frames(best->fit.span) == 0 ||
        (lead >= -TIE_FRAMES && strain(&other.fit) < clearly_less * strain(&best->fit)))
        *best = other;
}

bool is_convincing(const agreement *fit)
{
    const double min_contrast = 5, min_evidence = 450, max_contrast = 1e6;
    if (fit->expected < min_contrast * fit->error || fit->expected <= fit->allowed)
        return false;
    double contrast = fmin(fit->expected / fit->error, max_contrast);
    return (double)thock_span_frames(fit->span) * log10(contrast) > min_evidence;
}

bool is_clearly_better(const comparison *pair, const account *found, const playback *old)
{
    const double min_contrast = 8, min_inexact_share = 0.02;
    thock_span span = found->fit.span;
    span.end = earlier(span.end, span.first + MAX_FIT_FRAMES);
    if (!thock_span_frames(span))
        return false;
    agreement before = compare_throughout(pair, old, span);
    agreement after = compare_throughout(pair, &found->model, span);
    if (pair->reference && !pair->usual.ignores_rumble &&
        pair->usual.level_share > min_inexact_share / 100 &&
        before.error < min_inexact_share * before.expected)
        return false;
    return before.error > min_contrast * fmax(after.error, after.allowed / 2);
}

bool is_final(const agreement *fit)
{
    const double max_strain = 1.3;
    return fit->complete && strain(fit) < max_strain && is_convincing(fit);
}

static int compare_distances(const void *a, const void *b)
{
    return (int)(llabs(((const match *)a)->lag) - llabs(((const match *)b)->lag));
}

static void try_delays(searcher *finder, const comparison *pair, playback model, thock_span span,
                       thock_signal pattern, thock_signal field, account *best)
{
    const double near_tie = 0.05, max_gain_change = 4;
    matches found = find_matches(finder, pattern, field, 1);
    double least = found.count ? fmax(min_likeness, found.items[0].likeness - near_tie) : 1;
    qsort(found.items, found.count, sizeof *found.items, compare_distances);
    for (size_t i = 0; i < found.count && !is_final(&best->fit); i++) {
        if (found.items[i].likeness < least)
            continue;
        playback moved = playback_delayed(model, (double)-found.items[i].lag);
        account whole_frames = account_from(pair, moved, span);
        keep_better(best, whole_frames);
        if (is_final(&whole_frames.fit))
            continue;
        fit_playback(pair, &moved, thock_signal_span(pattern));
        double change = moved.gain / model.gain;
        if (change < max_gain_change && change > 1 / max_gain_change)
            keep_better(best, account_from(pair, moved, span));
    }
}

account search_delay(searcher *finder, const comparison *pair, playback model, thock_span span,
                     int64_t reach_frames)
{
    static const int64_t reaches[] = {64, 1024, NEAR_REACH_FRAMES, FAR_REACH_FRAMES};
    double cycle_frames = pair->reference ? 0 : pair->tone.cycle_frames;
    account best = {0};
    for (size_t tier = 0; tier < THOCK_COUNT(reaches) && reaches[tier] <= reach_frames; tier++) {
        bool is_far = reaches[tier] > NEAR_REACH_FRAMES;
        if (is_final(&best.fit))
            break;
        if (!is_far && reach_frames > NEAR_REACH_FRAMES)
            continue;
        thock_span around =
            thock_span_widened(span_from(span.first, pattern_sizes[0]), reaches[tier]);
        thock_signal field = compare_expected(pair, &model, around, searcher_field(finder));
        for (size_t size = 0; size < (is_far ? 1 : THOCK_COUNT(pattern_sizes)); size++) {
            int64_t end = earlier(span.first + pattern_sizes[size], pair->recording->frames);
            thock_span part = {span.first, end};
            if (!is_final(&best.fit))
                try_delays(
                    finder, pair, model, span, compare_heard(pair, part, searcher_pattern(finder)),
                    thock_signal_view(field, thock_span_widened(part, reaches[tier])), &best);
        }
        if (cycle_frames > 0 && (double)reaches[tier] > cycle_frames)
            break;
    }
    return best;
}

/* A source that is periodic, or silent, repeats by itself. */
static bool is_own_repeat(const comparison *pair, const playback *model, const account *repeat)
{
    const double min_contrast = 8;
    float samples[2][MAX_FIT_FRAMES];
    thock_span span = repeat->fit.span;
    span.end = earlier(span.end, span.first + MAX_FIT_FRAMES);
    int64_t frames = repeat->model.repeat_frames;
    thock_signal now = compare_expected(pair, model, span, samples[0]);
    thock_signal then =
        compare_expected(pair, model, thock_span_shifted(span, -frames), samples[1]);
    thock_signal_add(now, thock_signal_shifted(then, frames), -1);
    return mean_square(now) * (double)thock_span_frames(repeat->fit.span) <=
           min_contrast * repeat->fit.allowed;
}

account search_repeat(searcher *finder, const comparison *pair, const playback *model,
                      thock_span span)
{
    /* On another clock, a block is no whole number of frames. */
    const double lag_slack = playback_is_exact(pair, model) ? 0 : 0.02;
    const double min_repeat_likeness = 0.8;
    static const int64_t sizes[] = {96, 512, 2048, 8192};
    account best = {0};
    for (size_t size = 0; size < THOCK_COUNT(sizes); size++) {
        thock_span part = span_from(span.first, sizes[size]);
        thock_span past = {part.first - MAX_REPEAT_FRAMES, part.end - MIN_REPEAT_FRAMES};
        matches found = find_matches(finder, compare_heard(pair, part, searcher_pattern(finder)),
                                     compare_heard(pair, past, searcher_field(finder)), 1);
        qsort(found.items, found.count, sizeof *found.items, compare_distances);
        for (size_t i = 0; i < found.count; i++) {
            playback repeat = {.repeat_frames = -found.items[i].lag,
                               .slack = pair->usual.noise,
                               .lag_slack = lag_slack};
            if (found.items[i].likeness < min_repeat_likeness)
                continue;
            account next = account_from(pair, repeat, span);
            if (is_own_repeat(pair, model, &next))
                continue;
            /* Twice the piece repeats just as well. */
            if (next.fit.span.end > best.fit.span.end + TIE_FRAMES ||
                (repeat.repeat_frames < best.model.repeat_frames &&
                 strain(&next.fit) < 2 * strain(&best.fit) + 0.1 &&
                 next.fit.span.end >= best.fit.span.end - TIE_FRAMES))
                best = next;
            else
                keep_better(&best, next);
        }
    }
    return best;
}

bool search_second_copy(searcher *finder, const comparison *pair, playback *model, thock_span span,
                        thock_span fit_span)
{
    enum { TRIES = 3 };
    const double max_gain_ratio = 5, min_improvement = 10, min_single_misfit = 0.01;
    playback single = *model, refitted = *model;
    double single_misfit = fit_playback(pair, &refitted, fit_span);
    if (single_misfit < min_single_misfit)
        return false;

    thock_signal field = compare_expected(pair, model, thock_span_widened(span, NEAR_REACH_FRAMES),
                                          searcher_field(finder));
    thock_signal rest = compare_heard(pair, span, searcher_pattern(finder));
    thock_signal_add(rest, field, -1);
    matches found[2] = {find_matches(finder, rest, field, 1)};
    whiten_both(finder, rest, field);
    /* A tonal sound biases the first copy's gain, so what is left of that copy is taken out. */
    thock_signal first_copy = thock_signal_view(field, span);
    if (mean_square(first_copy) > 0)
        thock_signal_add(rest, first_copy,
                         -thock_signal_dot(rest, first_copy) / thock_signal_energy(first_copy));
    found[1] = find_matches(finder, rest, field, 1);

    double least = INFINITY;
    for (size_t list = 0; list < 2; list++)
        for (size_t i = 0; i < min_size(TRIES, found[list].count); i++) {
            playback doubled = single;
            doubled.echo_frames = (double)-found[list].items[i].lag;
            doubled.echo_gain = 1;
            if (fabs(doubled.echo_frames) < MIN_ECHO_FRAMES ||
                fit_playback(pair, &doubled, fit_span) * min_improvement > single_misfit ||
                doubled.echo_gain > max_gain_ratio || doubled.echo_gain < 1 / max_gain_ratio)
                continue;
            double error = compare_throughout(pair, &doubled, span).error;
            if (error < least) {
                least = error;
                *model = doubled;
            }
        }
    return least < INFINITY;
}
