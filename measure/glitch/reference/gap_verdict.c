/* Names what lay between a departure from the source and the return to it. */
#include "measure/glitch/reference/follower.h"

#include "calib/support/units.h"

#include <stdlib.h>

enum {
    MIN_DROPOUT_FRAMES = 4,
    MAX_CLICK_FRAMES = 256, /* longer, an added sound is not taken for a fault */
    MAX_BURST_FRAMES = 4096,
    MAX_RETURN_FRAMES = 2 * HORIZON_FRAMES,
    EDGE_SLACK_FRAMES = 4,
    CODEC_REACH_FRAMES = 1024,
};

typedef struct {
    follower *follow;
    const playback *before, *after;
    thock_span span; /* in which neither account holds, to the nearest cell */
    double delay_frames;
} crossing;

static double cycle_frames(const crossing *cross)
{
    return cross->follow->pair.reference ? 0 : cross->follow->pair.tone.cycle_frames;
}

/* Whether the delay has changed by more than its tracking could have been off. */
static bool has_moved(const crossing *cross)
{
    const double small_frames = 16, min_contrast = 8;
    const comparison *pair = &cross->follow->pair;
    if (fabs(cross->delay_frames) <= follower_delay_doubt(cross->follow))
        return false;
    if (fabs(cross->delay_frames) > small_frames || playback_is_exact(pair, cross->before))
        return true;
    /* A filter delays each pitch differently, and so the delay glides; a skip is sudden. */
    thock_span lead = span_from(cross->span.first - 2 * LOOK_BACK_FRAMES, LOOK_BACK_FRAMES);
    return compare_throughout(pair, cross->after, lead).error >
           min_contrast * compare_throughout(pair, cross->before, lead).error;
}

static int64_t known_delay(const crossing *cross)
{
    return has_moved(cross) && cycle_frames(cross) == 0 ? llround(cross->delay_frames) : 0;
}

/* Whether the source has sound there that could be missed, and not just a filter's ringing. */
static bool is_missed(const crossing *cross, thock_span span)
{
    const double min_contrast = 8, ringing_share = 0.06;
    const comparison *pair = &cross->follow->pair;
    span.end = earlier(span.end, span.first + MAX_BURST_FRAMES);
    agreement due = compare_throughout(pair, cross->before, span);
    /* A lossy codec drops faint sound next to loud. */
    thock_span around = thock_span_widened(
        span, pair->recording->sample_bytes ? 2 * CELL_FRAMES : CODEC_REACH_FRAMES / 4);
    double ringing = playback_is_exact(pair, cross->before)
                         ? 0
                         : ringing_share * compare_throughout(pair, cross->before, around).expected;
    return due.expected >
               fmax(min_contrast * pair->usual.noise * (double)thock_span_frames(span), ringing) &&
           due.expected > due.allowed;
}

/* The filler's span, if the filler explains what neither account does. */
static thock_span proven_filling(const crossing *cross)
{
    const double min_contrast = 4;
    const comparison *pair = &cross->follow->pair;
    const gap *open = &cross->follow->open_gap;
    thock_span span = open->filled;
    if (open->kind == FILLED_BY_NOTHING)
        return (thock_span){0};
    if (cross->span.end <= span.end + 4 * CELL_FRAMES) {
        thock_span near = {later(span.first, cross->span.end - LOOK_BACK_FRAMES),
                           cross->span.end + CELL_FRAMES};
        span.end = compare_best_cut(pair, &open->filler, cross->after, near, -pair->usual.noise);
    }
    if (span.end - span.first < MIN_DROPOUT_FRAMES ||
        (open->kind == FILLED_BY_SILENCE && !is_missed(cross, span)))
        return (thock_span){0};
    if (open->filler.held != 0 && span.end - span.first < 2 * CELL_FRAMES &&
        !playback_is_exact(pair, cross->before))
        return (thock_span){0};
    if (open->kind == FILLED_BY_REPEAT &&
        span.end - span.first < earlier(open->filler.repeat_frames, 4 * CELL_FRAMES))
        return (thock_span){0};
    /* A wave that is cut may well pass near zero, or lie flat, for a moment. */
    bool is_slight = span.end - span.first < 2 * CELL_FRAMES || open->filler.held != 0;
    if (is_slight && known_delay(cross) != 0 &&
        known_delay(cross) < span.end - span.first - CELL_FRAMES / 2)
        return (thock_span){0};
    thock_span start = {span.first, earlier(span.end, span.first + MAX_BURST_FRAMES)};
    thock_span end = {later(span.first, span.end - MAX_BURST_FRAMES), span.end};
    bool is_proven = span.end - span.first > MAX_BURST_FRAMES ||
                     (compare_throughout(pair, cross->before, start).error +
                          compare_throughout(pair, cross->after, end).error >
                      2 * min_contrast * compare_throughout(pair, &open->filler, start).error);
    if (open->kind == FILLED_BY_SILENCE && !has_moved(cross))
        is_proven = is_proven && compare_throughout(pair, cross->before, start).error >
                                     2 * compare_throughout(pair, &open->filler, start).error;
    return is_proven ? span : (thock_span){0};
}

static void report_dropout(const crossing *cross, thock_span span)
{
    const double max_faded_s = 0.25;
    follower *follow = cross->follow;
    glitch found = {.kind = GLITCH_DROPOUT,
                    .span = span,
                    .frames = span.end - span.first,
                    .delay_frames = known_delay(cross)};
    /* Where the source is quiet the edges are in doubt, but the delay that it added is not. */
    int64_t doubt = llabs(found.delay_frames - found.frames);
    int64_t silence = follow->open_gap.filled.end - follow->open_gap.filled.first;
    if (found.delay_frames > 0 &&
        (doubt <= EDGE_SLACK_FRAMES + found.frames / 8 ||
         found.delay_frames <= silence + EDGE_SLACK_FRAMES || follow->open_gap.follows_fade))
        found.frames = found.delay_frames;
    if (!follow->open_gap.follows_fade ||
        (double)found.frames < max_faded_s * follow->pair.recording->sample_rate)
        follower_report(follow, found);
}

static void report_stutter(const crossing *cross, thock_span span, int64_t distance_frames)
{
    int64_t lasted = span.end - span.first;
    follower_report(
        cross->follow,
        (glitch){.kind = GLITCH_STUTTER,
                 .span = span,
                 .frames = lasted + CELL_FRAMES < distance_frames ? lasted : distance_frames,
                 .distance_frames = distance_frames,
                 .delay_frames = known_delay(cross)});
}

static void report_jump(const crossing *cross)
{
    const double quiet_share = 0.25, thinned_share = 0.9;
    follower *follow = cross->follow;
    const comparison *pair = &follow->pair;
    int64_t frame = cross->span.first, delay = llround(cross->delay_frames);
    bool is_clean = cross->span.end - frame <= MAX_CLICK_FRAMES;
    if (is_clean) {
        thock_span near = {later(frame - LOOK_BACK_FRAMES, follow->settled),
                           frame + MAX_CLICK_FRAMES};
        frame = compare_best_cut(pair, cross->before, cross->after, near, pair->usual.noise);
    }
    double cycle = cycle_frames(cross);
    if (cycle > 0 || delay < 0) {
        double lost =
            cycle > 0 ? fmod(fmod(-cross->delay_frames, cycle) + cycle, cycle) : (double)-delay;
        follower_report(follow, (glitch){.kind = GLITCH_SKIP,
                                         .span = {frame, frame},
                                         .frames = later(1, llround(lost)),
                                         .delay_frames = known_delay(cross),
                                         .cycle_frames = cycle});
        return;
    }
    thock_span added = span_from(frame, delay);
    thock_span seen = span_from(frame, earlier(delay, MAX_BURST_FRAMES));
    float samples[MAX_BURST_FRAMES];
    double heard = thock_signal_energy(compare_heard(pair, seen, samples));
    double due = compare_throughout(pair, cross->after, seen).expected;
    if (heard < (is_clean ? quiet_share : thinned_share) * due ||
        heard < 2 * pair->usual.noise * (double)thock_span_frames(seen))
        report_dropout(cross, added);
    else
        report_stutter(cross, added, delay);
}

/* The frames in which the error is near its peak. */
static thock_span core_of(thock_signal error, double peak)
{
    const double core_share = 0.25;
    thock_span core = thock_signal_span(error);
    while (fabsf(thock_signal_at(error, core.first)) < core_share * peak)
        core.first++;
    while (fabsf(thock_signal_at(error, core.end - 1)) < core_share * peak)
        core.end--;
    return core;
}

/* The smallest click that is not this path's own error at a sharp sound. */
static double faintest_click(const crossing *cross, thock_span core)
{
    const double min_sds = 10, level_share = 1e-4, step_share = 1.1, analogue_step_share = 10;
    const double codec_share = 0.5;
    const comparison *pair = &cross->follow->pair;
    chunk judged;
    compare_chunk(pair, cross->before, thock_span_widened(core, 2 * CELL_FRAMES), &judged);
    double power = 0, step = 0;
    for (size_t i = 0; i < judged.cell_count; i++)
        power = fmax(power, square(min_sds) * judged.cells[i].allowed_rumble +
                                level_share * judged.cells[i].level);
    if (!pair->reference || playback_is_exact(pair, cross->before))
        return sqrt(power);
    /* A codec spreads its error over hundreds of frames around a loud sound. */
    if (thock_span_frames(core) > CELL_FRAMES / 2) {
        float samples[2 * CODEC_REACH_FRAMES];
        thock_span around = {core.first - CODEC_REACH_FRAMES, core.first + CODEC_REACH_FRAMES};
        power = fmax(power, square(codec_share * thock_signal_peak(compare_expected(
                                                     pair, cross->before, around, samples))));
    }
    /* A step that a filter has moved by a frame or two leaves an error as high as itself. */
    thock_signal near =
        thock_signal_view(judged.expected, thock_span_widened(core, 2 * EDGE_SLACK_FRAMES));
    for (size_t i = 1; i < near.count; i++)
        step = fmax(step, fabsf(near.samples[i] - near.samples[i - 1]));
    return fmax(sqrt(power),
                fmin((pair->usual.ignores_rumble ? analogue_step_share : step_share) * step,
                     step_share * fmax(step, thock_signal_peak(near))));
}

/* Returns false if it is no fault, but some other sound. */
static bool report_burst(const crossing *cross)
{
    const double quiet_share = 0.05, max_kept_share = 0.5, faintest_share = 0.1;
    const double min_gain_share = 0.7, step_overshoot = 1.5;
    float samples[2][MAX_BURST_FRAMES + 2 * CELL_FRAMES];
    follower *follow = cross->follow;
    thock_span span = {later(cross->span.first - CELL_FRAMES, follow->settled),
                       earlier(cross->span.end, cross->span.first + MAX_BURST_FRAMES)};
    thock_signal error = compare_heard(&follow->pair, span, samples[0]);
    thock_signal expected = compare_expected(&follow->pair, cross->before, span, samples[1]);
    thock_signal_add(error, expected, -1);
    double peak = thock_signal_peak(error);
    if (peak < faintest_share * sqrt(follow->audible_power))
        return false;
    double gain_change = fabs(cross->after->gain / playback_gain(cross->before, span.end) - 1);
    if (peak < step_overshoot * gain_change * thock_signal_peak(expected))
        return false; /* a change of gain, which is judged with its neighbours */
    thock_span core = core_of(error, peak);
    int64_t frames = core.end - core.first;
    double due = thock_signal_energy(thock_signal_view(expected, core));
    double kept =
        due > 0 ? 1 + thock_signal_dot(thock_signal_view(error, core), expected) / due : 1;
    double own_part = square(kept - 1) * due / thock_signal_energy(thock_signal_view(error, core));
    double heard = thock_signal_energy(compare_heard(&follow->pair, core, samples[0]));
    bool is_replaced = kept < max_kept_share && frames > CELL_FRAMES && is_missed(cross, core);
    bool is_short = cross->span.end - cross->span.first <= MAX_CLICK_FRAMES;
    if (!follow->pair.recording->sample_bytes && frames > CELL_FRAMES && !is_replaced)
        return false; /* a lossy codec's noise */
    if (follow->pair.reference && !is_short && (!is_replaced || cross->span.end > span.end))
        return false;

    if (follow->pair.reference && frames > EDGE_SLACK_FRAMES && kept > max_kept_share &&
        own_part > min_gain_share)
        return false; /* the source itself, louder or softer */
    if (!is_replaced && (cross->span.end > span.end || peak < faintest_click(cross, core)))
        return false;
    if (frames >= MIN_DROPOUT_FRAMES &&
        heard < (is_replaced ? 1 - quiet_share : quiet_share) * due &&
        (!follow->pair.reference || heard < quiet_share * due))
        report_dropout(cross, core);
    else
        follower_report(follow,
                        (glitch){.kind = GLITCH_POP, .span = core, .frames = frames, .peak = peak});
    return true;
}

/* The reference has been started again, which is the game's business and no glitch. */
static bool is_new_play(const crossing *cross)
{
    const follower *follow = cross->follow;
    double opening = (double)follow->opening.first * cross->after->step;
    return follow->pair.reference && cross->delay_frames > MAX_BURST_FRAMES &&
           playback_position(cross->after, cross->span.end) < fmax(opening, 0) + MAX_BURST_FRAMES &&
           playback_position(cross->before, cross->span.first) > opening + 2 * MAX_BURST_FRAMES;
}

/* Early on, the new account may have been the right one all along. */
static bool was_misaligned(const crossing *cross)
{
    const double min_contrast = 2;
    const follower *follow = cross->follow;
    thock_span lead = {later(follow->unbroken_since, cross->span.first - MAX_PATTERN_FRAMES),
                       cross->span.first - LOOK_BACK_FRAMES};
    return follow->pair.reference && follow->proven_frames < MAX_PATTERN_FRAMES &&
           thock_span_frames(lead) > 0 && has_moved(cross) &&
           compare_throughout(&follow->pair, cross->after, lead).error <
               min_contrast * compare_throughout(&follow->pair, cross->before, lead).error;
}

/* Returns whether the gap is explained. */
static bool report_gap(const crossing *cross)
{
    const gap *open = &cross->follow->open_gap;
    if (is_new_play(cross)) {
        cross->follow->plays++;
        return true;
    }
    if ((cross->before->echo_gain == 0) != (cross->after->echo_gain == 0) || was_misaligned(cross))
        return true;
    thock_span filled = proven_filling(cross);
    if (thock_span_frames(filled) && open->kind == FILLED_BY_SILENCE)
        report_dropout(cross, filled);
    else if (thock_span_frames(filled))
        report_stutter(cross, filled, open->filler.repeat_frames);
    else if (has_moved(cross))
        report_jump(cross);
    else
        return report_burst(cross);
    return true;
}

void close_gap(follower *follow, playback model, int64_t frame)
{
    const double refitted_lag_variance = 1e-4, min_gain_change = 0.02;
    gap *open = &follow->open_gap;
    thock_span past = {later(open->first, frame - MAX_RETURN_FRAMES), frame};
    playback before = follow->model;
    crossing cross = {.follow = follow,
                      .before = &before,
                      .after = &model,
                      .span = {open->first, compare_backwards(&follow->pair, &model, past)},
                      .delay_frames = playback_delay(&before, &model, frame)};
    double cycle = cycle_frames(&cross);
    if (cycle > 0)
        cross.delay_frames = remainder(cross.delay_frames, cycle);
    bool is_explained = report_gap(&cross);
    if (is_explained || cross.span.end - cross.span.first <= MAX_CLICK_FRAMES)
        follow->unmatched_frames = open->unmatched_before;
    if (is_explained) {
        judge_gain_changes(follow, open->first);
        follow->unbroken_since = cross.span.end;
    } else if (fabs(playback_gain(&before, frame) / model.gain - 1) > min_gain_change) {
        note_gain_change(follow, open->first);
        note_gain_change(follow, frame);
    }
    if (cross.delay_frames != 0 && !has_moved(&cross)) {
        follow->model = playback_at(before, frame);
        follower_correct_delay(follow, cross.delay_frames, refitted_lag_variance);
        model = playback_at(model, frame);
        model.step = follow->model.step;
    } else if (cross.delay_frames != 0) {
        follow->pair.usual.lag_variance += refitted_lag_variance;
    }
    *open = (gap){0};
    follower_adopt(follow, model, later(cross.span.end, earlier(frame, cross.span.first + 1)));

    follow->cursor = frame;
}
