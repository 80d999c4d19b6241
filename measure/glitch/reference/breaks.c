#include "measure/glitch/reference/breaks.h"

#include "calib/support/units.h"

#include <stdlib.h>

enum {
    BLOCK_FRAMES = 256,
    SEAM_FRAMES = 2 * CELL_FRAMES, /* a filter rings this long around a break */
    LOOK_BACK_FRAMES = 4 * VIEW_FRAMES,
};

static const double silent_share = 0.05; /* of the power of the sound that is missing */

void breaks_report(break_record *record, glitch found)
{
    bool is_vague = found.kind == GLITCH_POP || found.kind == GLITCH_FAULT;
    if (record->clear_frames < record->proof_frames)
        return;
    if (is_vague && found.span.first < record->other_sound_until && found.frames < VIEW_FRAMES / 2)
        record->unchecked_frames += VIEW_FRAMES / 2;
    else
        glitch_log_add(record->log, record->pair->channel, found);
}

static void report_span(break_record *record, glitch_kind kind, thock_span span, double delay)
{
    breaks_report(
        record, (glitch){.kind = kind,
                         .span = span,
                         .frames = span.end - span.first,
                         .delay_frames = record->home.tone.cycle_frames > 0 ? 0 : llround(delay)});
}

static energies energies_of(const comparison *pair, const playback *model, thock_span span,
                            double emphasis)
{
    view_room room;
    return energies_in(view_read(pair, model, thock_span_widened(span, 1), &room), span, emphasis);
}

/* A tone hides whole cycles. */
static double delay_between(const playback *before, const playback *after, int64_t frame)
{
    double delay = playback_delay(before, after, frame), cycle = before->tone.cycle_frames;
    return cycle > 0 ? remainder(delay, cycle) : delay;
}

/* Whether `model` is heard in `span`, and far better than `other` would be at any gain. A filter
 * delays each pitch by a few frames of its own, so behind one `other` may also slide a little. */
static bool beats(const comparison *pair, const playback *model, const playback *other,
                  thock_span span)
{
    const double min_contrast = 4, finest_share = pair->is_filtered ? silent_share / 2 : 1e-6;
    int64_t slide = pair->is_filtered ? CELL_FRAMES / 2 : 0;
    view_room room;
    view seen = view_read(pair, other, thock_span_widened(span, slide + 1), &room);
    for (int emphasis = 0; emphasis <= 1; emphasis++) {
        energies own = energies_of(pair, model, span, emphasis);
        double bar = min_contrast * (error_at_best_gain(own) + finest_share * own.heard);
        bool is_beaten = own.heard > bar;
        for (int64_t shift = -slide; is_beaten && shift <= slide; shift++) {
            view slid = {seen.heard, thock_signal_shifted(seen.expected, shift)};
            is_beaten = error_at_best_gain(energies_in(slid, span, emphasis)) > bar;
        }
        if (is_beaten)
            return true;
    }
    return false;
}

/* Likewise in any piece of `reach` frames from `frame` on, or back from it if that is negative. */
static bool beats_within(const comparison *pair, const playback *model, const playback *other,
                         int64_t frame, int64_t reach)
{
    for (int64_t done = 2, frames = 3 * CELL_FRAMES; done < llabs(reach);
         done += frames, frames = 2 * BLOCK_FRAMES) {
        frames = earlier(frames, llabs(reach) - done);
        if (beats(pair, model, other,
                  span_from(reach > 0 ? frame + done : frame - done - frames, frames)))
            return true;
    }
    return false;
}

/* The sound broke if home fits better before, and `next` after. Otherwise the one has only
 * corrected the other: music that loops is easily followed in the wrong round. A small change must
 * be sudden, since a delay may also glide. */
static bool is_break(const break_record *record, const playback *next, thock_span between)
{
    const playback *home = &record->home;
    double delay = delay_between(home, next, between.end);
    if (record->jumps.span.first && fabs(delay - record->jumps.last_frames) < 1)
        return true;
    bool is_small = fabs(delay) <= CELL_FRAMES;
    int64_t end = is_small ? between.first : earlier(between.first, record->clear_until);
    int64_t past = earlier(end - record->unbroken_since, LOOK_BACK_FRAMES);
    return beats_within(record->pair, home, next, end,
                        is_small ? -BLOCK_FRAMES / 2 : -later(past, 0)) &&
           beats_within(record->pair, next, home, between.end,
                        is_small ? BLOCK_FRAMES / 2
                                 : VIEW_FRAMES / (record->pair->reference ? 1 : 4));
}

void breaks_note_absence(break_record *record, thock_span span, float held)
{
    gap *open = &record->open_gap;
    view_room room;
    playback home = record->plays ? record->home : (playback){.step = 1};
    view seen = view_read(record->pair, &home, span, &room);
    for (int64_t first = span.first; first < span.end; first += BLOCK_FRAMES) {
        view block = view_part(seen, span_from(first, BLOCK_FRAMES));
        double mean = 0, heard = 0, product = 0;
        for (size_t i = 0; i < block.heard.count; i++)
            mean += block.heard.samples[i] / (double)block.heard.count;
        for (size_t i = 0; i < block.heard.count; i++) {
            heard += square(block.heard.samples[i] - mean);
            product += (block.heard.samples[i] - held) * block.expected.samples[i];
        }
        open->heard += heard;
        open->missing += thock_signal_energy(block.expected);
        open->product += product;
        open->product_scatter += square(product);
        if (heard > record->pair->audible_power * (double)block.heard.count)
            open->audible_frames += (int64_t)block.heard.count;
    }
    open->span.end = span.end;
}

static bool is_silent(const gap *open)
{
    return open->heard < silent_share * open->missing || !open->audible_frames;
}

/* Reports the gap if it is a fault, and counts it as unchecked if other sound filled it. */
static bool judge_gap(break_record *record, double delay_frames)
{
    const double min_sds = 8, max_faded_s = 0.25;

    const gap *open = &record->open_gap;
    thock_span span = open->span;
    double frames = (double)thock_span_frames(span);
    if (!is_silent(open)) {
        /* A voice can cancel part of the source for a moment, but not all of it for long. */
        bool is_replaced = frames > SEAM_FRAMES && open->product < open->missing / 4 &&
                           square(open->missing) > square(min_sds) * open->product_scatter;
        record->unchecked_frames += frames > SEAM_FRAMES ? open->audible_frames : 0;
        if (is_replaced)
            report_span(record, GLITCH_FAULT, span, delay_frames);
        return is_replaced;
    }
    bool has_waited = fabs(delay_frames - frames) < SEAM_FRAMES + frames / 8 && delay_frames > 2;
    /* A filter can flatten faint bass for part of a cycle. */
    double faintest_share = record->pair->is_filtered && frames < BLOCK_FRAMES ? 1 : silent_share;
    bool is_missed = open->missing > faintest_share * record->pair->audible_power * frames &&
                     open->heard < open->missing / 4 && 2 * frames > CELL_FRAMES;
    bool has_faded = fabs(record->home.gain) < 2 * silent_share * record->loudest_gain &&
                     frames > max_faded_s * record->pair->recording->sample_rate;
    /* Where the source is quiet the edges are in doubt, but the delay that it added is not. */
    if (has_waited)
        span.end = span.first + llround(delay_frames);
    if ((has_waited || is_missed) && !has_faded)
        report_span(record, GLITCH_DROPOUT, span, delay_frames);
    return has_waited || is_missed;
}

/* Where the sound waited in silence for `frames`, near `frame`; an empty span if it did not. */
static thock_span find_wait(const break_record *record, int64_t frame, int64_t frames)
{
    const comparison *pair = record->pair;
    float samples[4 * BLOCK_FRAMES];
    thock_signal near = glitch_read(pair->recording, pair->channel,
                                    span_from(frame - BLOCK_FRAMES, 4 * BLOCK_FRAMES), samples);
    int64_t reach = earlier(frames, CELL_FRAMES);
    double least = silent_share * silent_share * mean_square(near);
    thock_span best = {0};
    if (frames > BLOCK_FRAMES)
        least = fmax(least, silent_share * pair->audible_power);
    for (int64_t first = frame - reach; frames > 2 && first <= frame + reach; first++) {
        double power =
            mean_square(thock_signal_view(near, span_from(first, earlier(frames, BLOCK_FRAMES))));
        if (power < least) {
            least = power;
            best = span_from(first, frames);
        }
    }
    return best;
}

static void end_jumps(break_record *record)
{
    jump_run *run = &record->jumps;
    if (!run->span.first)
        return;
    double delay = delay_between(&run->before, &record->home, run->span.end);
    double cycle = run->before.tone.cycle_frames;
    bool has_returned = fabs(delay) < 0.5;
    int64_t unit = run->unit_frames, lasted = run->span.end - run->span.first;
    glitch found = {.span = run->span, .delay_frames = cycle > 0 ? 0 : llround(delay)};
    if (!unit && cycle == 0 && delay > 0 && !has_returned)
        unit = llround(delay);
    if (unit) {
        found.kind = GLITCH_STUTTER;
        found.span.end += has_returned ? 0 : unit;
        found.frames = has_returned && lasted + CELL_FRAMES < unit ? lasted : unit;
        found.distance_frames = unit;
    } else if (has_returned) {
        found.kind = GLITCH_FAULT;
        found.frames = lasted;
    } else {
        found.kind = GLITCH_SKIP;
        found.span.end = found.span.first;
        found.frames = later(1, llround(delay < 0 ? -delay : cycle - delay));
        found.cycle_frames = cycle;
    }
    if (found.frames)
        breaks_report(record, found);
    *run = (jump_run){0};
}

/* If the piece since the first jump was a replay of what came just before it, its length. */
static int64_t repeated_frames(const break_record *record, int64_t frame)
{
    const jump_run *run = &record->jumps;
    int64_t lasted = frame - run->span.first, best = 0;
    if (run->before.tone.cycle_frames == 0 && run->last_frames > (double)(lasted - CELL_FRAMES))
        return llround(run->last_frames);
    /* In a steady note, the nearest delay that fits is some cycles from the true one. */
    thock_span piece = span_from(run->span.first + 2, earlier(lasted - 4, 2 * BLOCK_FRAMES));
    energies own = energies_of(record->pair, &record->home, piece, 0);
    double least = 2 * own.error + silent_share * own.heard;
    for (int64_t unit = later(lasted - SEAM_FRAMES, CELL_FRAMES); unit <= lasted + SEAM_FRAMES;
         unit++) {
        playback replay = playback_delayed(run->before, (double)unit);
        double error = energies_of(record->pair, &replay, piece, 0).error;
        error *= 1 + (double)llabs(unit - lasted) / CELL_FRAMES;
        if (error < least) {
            least = error;
            best = unit;
        }
    }
    return best;
}

static void note_jump(break_record *record, const playback *next, int64_t frame)
{
    jump_run *run = &record->jumps;
    double delay = delay_between(&record->home, next, frame);
    bool returns = fabs(delay_between(&run->before, next, frame)) < 0.5;
    if (run->span.first && returns && record->clear_until <= run->span.first) {
        *run = (jump_run){0}; /* for a moment, other sound was like some part of the source */
        return;
    }
    if (run->span.first && !run->unit_frames)
        run->unit_frames = repeated_frames(record, frame);
    int64_t reach = run->unit_frames ? run->unit_frames + SEAM_FRAMES
                    : returns        ? VIEW_FRAMES / 2
                                     : 0;
    if (run->span.first && frame - run->span.end > reach)
        end_jumps(record);
    if (!run->span.first)
        *run = (jump_run){.span.first = frame, .before = record->home};
    run->span.end = frame;
    run->last_frames = delay;
}

/* A second copy, or another channel's sound, is one entry for as long as it lasts. */
static void note_lasting(break_record *record, const playback *next, int64_t frame)
{
    const comparison *pair = record->pair;
    const playback *home = &record->home;
    bool is_swapped = next->gain != 0 && pair->reference && pair->recording->channels > 1 &&
                      pair->channel < pair->reference->channels && next->channel != pair->channel &&
                      next->channel != GLITCH_MIXED_DOWN;
    if (record->swapped_since && !is_swapped)
        report_span(record, GLITCH_SWAP, (thock_span){record->swapped_since, frame}, 0);
    if (record->doubled_since && next->echo_gain == 0 &&
        frame - record->doubled_since > VIEW_FRAMES / 2)
        breaks_report(record, (glitch){.kind = GLITCH_DOUBLE_TRIGGER,
                                       .span = {record->doubled_since, frame},
                                       .frames = llround(fabs(home->echo_frames)),
                                       .gain_db = db_from_gain(home->echo_gain) *
                                                  copysign(1, home->echo_frames)});
    if (!is_swapped || !record->swapped_since)
        record->swapped_since = is_swapped ? frame : 0;
    if (next->echo_gain == 0 || !record->doubled_since)
        record->doubled_since = next->echo_gain != 0 ? frame : 0;
}

static bool is_at_opening(const comparison *pair, const playback *model, int64_t frame)
{
    return playback_position(model, frame) < (double)pair->sounding.first + VIEW_FRAMES / 2.0;
}

/* The reference has been started again, which is the game's business and no glitch. */
static bool is_new_play(const break_record *record, const playback *next, thock_span between)
{
    const comparison *pair = record->pair;
    return !record->plays || playback_has_ended(pair, &record->home, between.first + CELL_FRAMES) ||
           (pair->reference && is_at_opening(pair, next, between.end) &&
            !is_at_opening(pair, &record->home, between.first - VIEW_FRAMES));
}

static void start_play(break_record *record, const playback *next, int64_t frame)
{
    end_jumps(record);
    note_lasting(record, &(playback){0}, frame);
    if (record->plays || !record->is_endless)
        record->unchecked_frames += record->open_gap.audible_frames;
    if (!record->plays++)
        record->play_frame = frame;
    record->clear_frames = 0;
    bool is_in_middle =
        record->pair->reference &&
        playback_position(next, frame) > (double)(record->pair->sounding.first + BLOCK_FRAMES);
    record->unsure_until = is_in_middle ? frame + 2 * LOOK_BACK_FRAMES : 0;
    record->loudest_gain = 0;
}

/* Returns whether the sound broke. */
static bool name_change(break_record *record, const playback *next, thock_span between)
{
    const playback *home = &record->home;
    double delay = delay_between(home, next, between.end);
    bool has_moved = fabs(delay) >= 0.5;
    bool is_other = next->channel != home->channel || next->gain * home->gain < 0 ||
                    !tone_is_same(&home->tone, &next->tone);
    bool is_broken = (has_moved || is_other) && (home->echo_gain == 0) == (next->echo_gain == 0) &&
                     is_break(record, next, between);
    if (next->echo_gain != 0 && home->echo_gain == 0) /* two copies of a note sum to a moved one */
        record->jumps = (jump_run){0};
    /* Music reuses its samples, so a place found in the middle must hold before it can be left. */
    if (between.first < record->unsure_until && fabs(delay) > CELL_FRAMES) {
        record->unsure_until = between.end + 2 * LOOK_BACK_FRAMES;
        record->unchecked_frames +=
            between.end - (is_broken ? record->unbroken_since : between.first);
        return is_broken;
    }
    if (between.end - between.first > SEAM_FRAMES && !is_silent(&record->open_gap))
        end_jumps(record);
    if (thock_span_frames(between) && judge_gap(record, is_broken ? delay : 0)) {
        end_jumps(record);
        return true;
    }
    if (!is_broken)
        return false;
    thock_span wait = find_wait(record, between.first, llround(delay));
    if (thock_span_frames(wait) || is_other)
        end_jumps(record);
    if (thock_span_frames(wait))
        report_span(record, GLITCH_DROPOUT, wait, delay);
    else if (!is_other)
        note_jump(record, next, between.first);
    else if (next->channel == home->channel || next->channel == GLITCH_MIXED_DOWN)
        report_span(record, GLITCH_FAULT, between, delay);
    return true;
}

bool breaks_note_change(break_record *record, const playback *next, int64_t frame)
{
    gap *open = &record->open_gap;
    thock_span between = {thock_span_frames(open->span) ? open->span.first : frame, frame};
    if (next->gain == 0) {
        open->span = between;
        return false;
    }
    bool is_new = is_new_play(record, next, between);
    if (is_new)
        start_play(record, next, frame);
    bool is_broken = is_new || name_change(record, next, between);
    note_lasting(record, next, frame);
    if (is_broken)
        record->unbroken_since = frame;
    if (record->unbroken_since == record->play_frame &&
        (is_new || frame - record->play_frame < VIEW_FRAMES ||
         fabs(playback_delay(&record->home, next, frame)) > CELL_FRAMES)) {
        record->first_delay_frames = (double)next->frame - next->position / next->step +
                                     (next->echo_gain != 0 ? fmin(next->echo_frames, 0) : 0);
        record->first_gain = next->gain;
    }
    record->home = *next;
    *open = (gap){0};
    return !is_broken && between.first == frame;
}

void breaks_suggest(const break_record *record, rival_query *query)
{
    const jump_run *run = &record->jumps;
    playback single = record->home;
    single.echo_gain = 0;
    if (record->plays && query->present->gain == 0)
        query->likely[query->likely_count++] = record->home;
    if (run->span.first) {
        query->likely[query->likely_count++] = run->before;
        query->likely[query->likely_count++] = playback_delayed(record->home, run->last_frames);
    } else if (record->home.echo_gain != 0) {
        query->likely[query->likely_count++] = single;
        single.gain *= record->home.echo_gain;
        query->likely[query->likely_count++] = playback_delayed(single, single.echo_frames);
    }
}

void breaks_settle(break_record *record, int64_t frame)
{
    if (frame - record->jumps.span.end > 2 * MATCH_REACH_FRAMES)
        end_jumps(record);
}

bool breaks_finish(break_record *record, int64_t frame)
{
    const gap *open = &record->open_gap;
    bool has_stopped = record->plays && thock_span_frames(open->span) && is_silent(open);
    end_jumps(record);
    note_lasting(record, &(playback){0}, frame);
    if (record->plays && (!has_stopped || record->is_endless))
        judge_gap(record, 0);
    else if (!record->plays)
        record->unchecked_frames += open->audible_frames;
    return has_stopped;
}
