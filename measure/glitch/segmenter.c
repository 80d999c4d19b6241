/* Silences come first, placed to the frame. The rest is searched for lesser faults, and judged
 * block by block: the source is heard in it, or other sound covers it. */
#include "measure/glitch/segmenter.h"

#include "calib/support/units.h"

#include <string.h>

static void report(segmenter *cut, glitch found)
{
    if (!found.is_faint || !cut->pair->stays_altered)
        glitch_log_add(cut->log, cut->pair->channel, found);
}

static void take_trusted(segmenter *cut, const segment *trusted)
{
    glitch found;
    if (name_segment(&cut->rules, trusted, &found))
        report(cut, found);
    cut->tally.matched_frames += trusted->span.end - trusted->span.first;
    cut->tally.heard += trusted->heard;
    cut->tally.error += trusted->error;
    cut->tally.last = *trusted;
    if (trusted->span.first == cut->tally.first.span.first)
        cut->tally.first = *trusted;
}

static void take_seam(segmenter *cut, const seam *named)
{
    segment_tally *tally = &cut->tally;
    if (named->has_glitch)
        report(cut, named->found);
    /* A live tone is asked for from where it comes in. */
    if (thock_span_frames(named->unchecked) && (tally->plays || !cut->rules.proof_frames)) {
        tally->unchecked_frames += named->unchecked.end - named->unchecked.first;
        tally->unchecked_end = named->unchecked.end;
        if (tally->gap_count < CHECKED_LISTED_GAPS)
            tally->gaps[tally->gap_count++] = named->unchecked;
    }
    if (named->starts_play && !tally->plays++)
        tally->first = cut->segments[named->next];
}

/* Names seams until at most `kept` segments are left. The last trusted one always stays. */
static void name_segments(segmenter *cut, size_t kept)
{
    while (cut->count > max_size(kept, cut->tally.plays > 0)) {
        bool is_opening = !cut->tally.plays;
        seam named = name_seam(&cut->rules, cut->segments, cut->count, is_opening);
        size_t first = named.next == cut->count && !is_opening;
        if (!first && !is_opening)
            take_trusted(cut, cut->segments);
        take_seam(cut, &named);
        memmove(cut->segments + first, cut->segments + named.next,
                (cut->count - named.next) * sizeof *cut->segments);
        cut->count -= named.next - first;
    }
}

/* Extends the last segment by a piece of this content, or starts another. */
static segment *extend(segmenter *cut, segment_content content, thock_span span)
{
    const playback *model = cut->model;
    const double nominal = nominal_step(cut->pair);
    segment *last = cut->count ? &cut->segments[cut->count - 1] : NULL;
    if (!last || last->content != content || last->span.end != span.first ||
        cut->next.span.first == span.first || last->channel != model->channel ||
        (last->echo_gain == 0) != (model->echo_gain == 0)) {
        if (cut->count == MAX_SEGMENTS)
            name_segments(cut, MAX_SEGMENTS / 2);
        last = &cut->segments[cut->count++];
        *last = cut->next;
        last->content = content;
        last->span = span;
        last->channel = model->channel;
        last->source_first = playback_position(model, span.first) / nominal;
    }
    last->span.end = span.end;
    last->source_end = playback_position(model, span.end) / nominal;
    last->echo_frames = model->echo_frames;
    last->echo_gain = model->echo_gain;
    return last;
}

/* Other sound fills the block, or `is_missing`: something took the source away, but left no silence
 * that could be placed. */
static void add_other(segmenter *cut, view seen, thock_span block, bool is_missing)
{
    const double min_sds = 8;
    const energies sums = energies_in(seen, block, 0);
    const double emphasis = residual_of(view_part(seen, block), BLOCK_FRAMES).emphasis;
    /* Only static is named. A voice may have ducked the source, and a filter may have turned it. */
    bool lacks_source = 2 * sums.product < sums.expected && emphasis < 0.5 && !is_missing;
    segment *other = extend(cut, lacks_source ? SEGMENT_REPLACED : SEGMENT_COVERED, block);
    double error = is_missing || cut->pair->is_altered ? error_at_gain(sums, 1) : least_error(sums);
    other->other_power = fmax(other->other_power, error / sums.frames);
    /* By the scatter of the blocks' products, the source is far from whole, and cannot be found. */
    other->expected += sums.expected;
    other->product += sums.product;
    other->scatter += square(sums.product);
    other->is_replaced = lacks_source && other->span.end - other->span.first > MARGIN_FRAMES &&
                         square(other->expected) > square(min_sds) * other->scatter &&
                         square(other->product) < min_sds * other->scatter;
}

static void add_block(segmenter *cut, view seen, thock_span block, bool is_clipped)
{
    const energies sums = energies_in(seen, block, 0);
    const double audible = cut->pair->audible_power * sums.frames, tracked = fabs(cut->model->gain);
    const double gain = tracked * best_gain(sums);
    const bool is_missing = !is_heard_in(sums) && sums.expected > audible &&
                            variance_of(thock_signal_view(seen.heard, block)) * sums.frames <
                                COVERED_SHARE * sums.expected;
    /* The model's gain follows a smooth fade all the way down, and silence then fits it. */
    if ((CONTRAST * tracked < cut->loudest_gain || !cut->pair->reference) &&
        gain < AUDIBLE_SHARE * cut->loudest_gain && CONTRAST * sums.heard < audible &&
        sums.expected * square(cut->loudest_gain / tracked) > COVERED_SHARE * audible) {
        extend(cut, SEGMENT_SILENT, block);
    } else if (!is_clipped && (is_missing || is_covered(cut->pair, seen, block))) {
        add_other(cut, seen, block, is_missing);
    } else {
        segment *matched = extend(cut, SEGMENT_MATCHED, block);
        matched->heard += sums.expected > 0 ? sums.heard : 0;
        matched->error += sums.expected > 0 && !is_clipped ? least_error(sums) : 0;
        if (!is_heard_in(sums))
            return;
        matched->clear_frames += block.end - block.first;
        matched->gain = copysign(gain, cut->model->gain);
        matched->has_faded = CONTRAST * gain < cut->loudest_gain;
    }
}

/* Other sound has clicks of its own. */
static bool holds_other_sound(const comparison *pair, view seen)
{
    const double min_s = 0.025; /* more than a click leaves, and so long that it is unchecked */
    double blocks = 0;
    for (int64_t first = seen.heard.first; first < thock_signal_span(seen.heard).end;
         first += BLOCK_FRAMES)
        blocks += is_covered(pair, seen, span_from(first, BLOCK_FRAMES));
    return blocks * BLOCK_FRAMES > min_s * pair->recording->sample_rate;
}

/* Logs the faults that leave the source playing. Returns whether it is clipped, which hides all
 * else. */
static bool search_residual(segmenter *cut, view seen, thock_span span)
{
    glitch found = {0};
    if (cut->pair->reference && find_clipping(cut->pair, seen, span, &found)) {
        if (found.frames)
            report(cut, found);
        return true;
    }
    for (thock_span left = span; find_click(cut->pair, seen, left, &found);
         left.first = found.span.end + CELL_FRAMES)
        if (!holds_other_sound(cut->pair, seen))
            report(cut, found);
    if (span.first - cut->steps.last_frame > 3 * STEP_FRAMES)
        end_step_run(cut->log, cut->pair->channel, &cut->steps, !cut->pair->reference);
    find_gain_steps(&cut->steps, seen, span);
    return false;
}

static void add_sound(segmenter *cut, view seen, thock_span span)
{
    const energies whole = energies_in(seen, thock_signal_span(seen.heard), 0);
    const bool is_clipped =
        whole.expected > 0 && (cut->tally.plays || !cut->rules.proof_frames) &&
        least_error(whole) > fmin(FINEST_SHARE * whole.heard, cut->pair->audible_power / 2) &&
        search_residual(cut, seen, span);
    if (is_clear(whole))
        cut->loudest_gain = fmax(cut->loudest_gain, fabs(cut->model->gain) * best_gain(whole));
    for (int64_t first = span.first, frames = 0; first < span.end; first += frames) {
        /* Nothing precedes a tone's first cycles, so a break in them shows only in small cells. */
        bool is_onset = !cut->pair->reference && first < seen.heard.first + BLOCK_FRAMES;
        frames = earlier(is_onset ? CELL_FRAMES / 2 : BLOCK_FRAMES, span.end - first);
        add_block(cut, seen, span_from(first, frames), is_clipped);
    }
}

/* Reports the reference's own glitches where the recording passes them. */
static void note_source_glitches(segmenter *cut, thock_span span)
{
    const playback *model = cut->model;
    double first = playback_position(model, span.first);
    for (size_t i = 0; cut->source_log && model->gain != 0 && i < cut->source_log->listed; i++) {
        glitch found = cut->source_log->items[i];
        int64_t frame = span.first + llround(((double)found.span.first - first) / model->step);
        if (frame > span.end)
            return;
        if (frame < span.first ||
            (model->channel != GLITCH_MIXED_DOWN && !(found.channels >> model->channel & 1)))
            continue;
        found.span = span_from(frame, llround((double)thock_span_frames(found.span) / model->step));
        found.frames = llround((double)found.frames / model->step);
        found.distance_frames = llround((double)found.distance_frames / model->step);
        found.in_source = true;
        found.is_faint = false;
        report(cut, found);
    }
}

void segmenter_add(segmenter *cut, view seen, thock_span span)
{
    cut->rules.is_altered = cut->pair->is_altered;
    for (thock_span silence = span_from(seen.heard.first, 0); silence.end < span.end;) {
        int64_t first = silence.end;
        silence = find_silence(cut->pair, seen, first);
        thock_span sound = {first, silence.first}, part = thock_span_overlap(sound, span);
        if (thock_span_frames(part)) {
            add_sound(cut, view_part(seen, sound), part);
            note_source_glitches(cut, part);
        }
        if (thock_span_frames(thock_span_overlap(silence, span)))
            extend(cut, SEGMENT_SILENT, thock_span_overlap(silence, span));
    }
    /* A file can wait for a correction; a live run wants to know soon. */
    int64_t settled_frames = cut->rules.proof_frames ? cut->rules.proof_frames : LOOK_BACK_FRAMES;
    if (cut->segments[cut->count - 1].clear_frames > later(settled_frames, MAX_REPEAT_FRAMES))
        name_segments(cut, 0);
}

void segmenter_add_repeat(segmenter *cut, thock_span span, int64_t unit)
{
    extend(cut, SEGMENT_REPEATED, span)->repeat_frames = unit;
}

void segmenter_break(segmenter *cut, const change *made)
{
    cut->next.span.first = made->frame;
    cut->next.delay += made->jump;
    cut->next.restarts += made->is_restart;
    cut->next.is_guess = made->is_guess;
    cut->next.follows_silence = made->is_in_silence;
    cut->loudest_gain = made->new_gain > 0 ? made->new_gain : cut->loudest_gain;
}

void segmenter_correct(segmenter *cut, const change *made)
{
    /* Another cycle of a note mends the last jump. Another round of a loop was wrong before it. */
    bool is_near = fabs(made->jump) < MAX_REPEAT_FRAMES;
    for (size_t i = cut->count;
         i-- > 0 && (!is_near || cut->segments[i].span.first >= made->since);) {
        cut->segments[i].delay += made->jump;
        cut->segments[i].source_first -= made->jump;
        cut->segments[i].is_guess &= made->is_guess;
    }
    cut->next.is_guess &= made->is_guess;
    cut->next.delay += made->jump;
}

void segmenter_finish(segmenter *cut)
{
    end_step_run(cut->log, cut->pair->channel, &cut->steps, !cut->pair->reference);
    name_segments(cut, 0);
    if (cut->tally.plays)
        take_trusted(cut, cut->segments);
}
