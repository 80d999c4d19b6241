/* The recording is taken in steps, and the model's gain, delay and drift are kept fitted. Where the
 * error rises above what is usual on this path, hypotheses.c looks for a better model. That one
 * starts a new segment if the sound broke there; otherwise it only corrects the old one. */
#include "measure/glitch/follower.h"

#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>

enum {
    STEP_FRAMES = VIEW_FRAMES / 2,
    MARGIN_FRAMES = 2 * BLOCK_FRAMES, /* a fault may begin this long before it shows */
    LOOK_BACK_FRAMES = 4 * VIEW_FRAMES,
    MAX_HASTY_CHANGES = 3, /* two models may each give way to the other at once */
    PATIENCE = 32,         /* steps, some 3 s */
};

static const double min_noise_power = 2e-11; /* near the last of 16 bits */

static segment *last_segment(follower *follow)
{
    return follow->segment_count ? &follow->segments[follow->segment_count - 1] : NULL;
}

static void take_trusted(follower *follow, const segment *trusted)
{
    glitch found;
    if (name_segment(&follow->rules, trusted, &found))
        glitch_log_add(follow->log, follow->pair.channel, found);
    follow->tally.matched_frames += trusted->span.end - trusted->span.first;
    follow->tally.expected += trusted->expected;
    follow->tally.error += trusted->error;
    follow->tally.last = *trusted;
    if (trusted->span.first == follow->tally.first.span.first)
        follow->tally.first = *trusted;
}

static void take_seam(follower *follow, const seam *named)
{
    follower_tally *tally = &follow->tally;
    if (named->has_glitch)
        glitch_log_add(follow->log, follow->pair.channel, named->found);
    /* A live tone is asked for from where it comes in. */
    if (thock_span_frames(named->unchecked) && (tally->plays || !follow->rules.proof_frames)) {
        tally->unchecked_frames += named->unchecked.end - named->unchecked.first;
        if (tally->gap_count < CHECKED_LISTED_GAPS)
            tally->gaps[tally->gap_count++] = named->unchecked;
    }
    if (named->starts_play && !tally->plays++)
        tally->first = follow->segments[named->next];
}

static void drop_segments(follower *follow, size_t first, size_t end)
{
    memmove(follow->segments + first, follow->segments + end,
            (follow->segment_count - end) * sizeof *follow->segments);
    follow->segment_count -= end - first;
}

/* Names seams until at most `kept` segments are left. The last trusted one always stays. */
static void name_segments(follower *follow, size_t kept)
{
    follow->rules.is_altered = follow->pair.is_altered;
    while (follow->segment_count > max_size(kept, follow->tally.plays > 0)) {
        bool is_opening = !follow->tally.plays;
        seam named = name_seam(&follow->rules, follow->segments, follow->segment_count, is_opening);
        bool has_next = named.next < follow->segment_count;
        if (has_next && !is_opening)
            take_trusted(follow, follow->segments);
        take_seam(follow, &named);
        drop_segments(follow, !has_next && !is_opening, named.next);
    }
}

/* Extends the last segment by a piece of this content, or starts another. */
static segment *extend(follower *follow, segment_content content, thock_span span)
{
    segment *last = last_segment(follow), *next = &follow->next;
    const playback *model = &follow->model;
    const double frames_per_source =
        follow->pair.reference
            ? follow->rules.length_frames / (double)follow->pair.reference->frames
            : 1;
    if (!last || last->content != content || last->span.end != span.first ||
        (content != SEGMENT_ABSENT && next->span.first > last->span.first)) {
        if (follow->segment_count == MAX_SEGMENTS)
            name_segments(follow, MAX_SEGMENTS / 2);
        last = &follow->segments[follow->segment_count++];
        *last = *next;
        last->content = content;
        last->span = span;
        last->channel = model->channel;
        last->source_first = playback_position(model, span.first) * frames_per_source;
        if (content == SEGMENT_MATCHED)
            next->wait = (thock_span){0};
        follow->product = follow->product_scatter = 0;
    }
    last->span.end = span.end;
    last->source_end = playback_position(model, span.end) * frames_per_source;
    last->echo_frames = model->echo_frames;
    last->echo_gain = model->echo_gain;
    return last;
}

/* Whether the source would be audible in these frames, had its gain not fallen. */
static bool is_due(const follower *follow, energies sums)
{
    return sums.expected * square(follow->loudest_gain) >
           COVERED_SHARE * follow->pair.audible_power * sums.frames * square(follow->model.gain);
}

static void add_other(follower *follow, segment *part, thock_span span, double energy)
{
    follow->other_frames += span.end - span.first;
    follow->last_other_frame = later(follow->last_other_frame, span.end);
    part->other = span_hull(part->other, span);
    part->other_power = fmax(part->other_power, energy / (double)(span.end - span.first));
}

static void add_absence(follower *follow, thock_span span)
{
    const double min_sds = 8;
    view_room room;
    view seen = view_read(&follow->pair, follow->has_played ? &follow->model : &follow->absence,
                          thock_span_widened(span, 1), &room);
    /* A steep filter can turn or remove the bass, so that silence fits better than the source. */
    thock_span inside = thock_span_widened(span, -CELL_FRAMES);
    energies slope = energies_in(seen, inside, 1);
    if (follow->has_played && slope.frames > BLOCK_FRAMES &&
        CONTRAST * slope.heard > slope.expected &&
        2 * error_at_best_filter(seen, inside, 1) < slope.heard) {
        add_other(follow, extend(follow, SEGMENT_COVERED, span), span, INFINITY);
        return;
    }
    segment *absent = extend(follow, SEGMENT_ABSENT, span);
    /* Some drivers hold the last value, and a converter lets it sink slowly. */
    for (int64_t first = span.first; first < span.end; first += BLOCK_FRAMES) {
        thock_span block = {first, earlier(first + BLOCK_FRAMES, span.end)};
        energies sums = energies_in(seen, block, 0);
        thock_signal part = thock_signal_view(seen.heard, block);
        double moving = thock_signal_energy(part) - square(mean_of(part)) * (double)part.count;
        /* Before the first play, a few frames of sound count as much as a block. */
        if (moving > follow->pair.audible_power * (double)part.count)
            add_other(follow, absent, block,
                      follow->has_played
                          ? moving
                          : square(thock_signal_peak(part)) / 2 * (double)part.count);
        absent->due_frames += follow->has_played && is_due(follow, sums) ? (int64_t)part.count : 0;
        absent->expected += sums.expected;
        absent->error += moving;
        follow->product += sums.expected + sums.excess;
        follow->product_scatter += square(sums.expected + sums.excess);
    }
    /* A voice can cancel part of the source for a moment, but not all of it for long. */
    absent->is_replaced = CONTRAST * follow->product < absent->expected &&
                          square(absent->expected) > square(min_sds) * follow->product_scatter;
}

/* The gain can follow a smooth fade all the way down, and silence then fits the model. */
static bool has_faded_out(const follower *follow, thock_span block, energies sums)
{
    if (CONTRAST * fabs(follow->model.gain) >= follow->loudest_gain ||
        CONTRAST * sums.heard >= follow->pair.audible_power * sums.frames)
        return false;
    view_room room; /* the search for gain steps has fitted the caller's view to what was heard */
    sums = energies_in(view_read(&follow->pair, &follow->model, block, &room), block, 0);
    return follow->is_faded_out ||
           (is_due(follow, sums) &&
            sums.heard * square(follow->model.gain) <
                sums.expected * square(AUDIBLE_SHARE * follow->loudest_gain));
}

static void add_block(follower *follow, view seen, thock_span block, bool is_clipped,
                      bool is_doubted)
{
    energies sums = energies_in(seen, block, 0);
    follow->is_faded_out = has_faded_out(follow, block, sums);
    if (follow->is_faded_out) {
        extend(follow, SEGMENT_ABSENT, block)->due_frames += block.end - block.first;
        return;
    }
    double error = is_clipped ? 0 : error_at_best_gain(sums);
    bool is_clear = error < COVERED_SHARE * sums.heard;
    if (is_doubted || (!is_clear && is_covered(&follow->pair, seen, block))) {
        add_other(follow, extend(follow, SEGMENT_COVERED, block), block,
                  is_doubted ? INFINITY : sums.error);
        follow->covered_until = is_doubted ? follow->covered_until : block.end;
        return;
    }
    segment *matched = extend(follow, SEGMENT_MATCHED, block);
    matched->expected += sums.heard;
    matched->error += error;
    if (!is_clear && sums.error * 2 >= sums.expected)
        return;
    matched->clear_frames += block.end - block.first;
    follow->clear_until = block.end;
    matched->gain = follow->model.gain;
    matched->has_faded =
        CONTRAST * fabs(follow->model.gain * best_gain(sums)) < follow->loudest_gain;
}

/* Reports the reference's own glitches where the recording passes them. */
static void note_source_glitches(follower *follow, thock_span span)
{
    const playback *model = &follow->model;
    double first = playback_position(model, span.first);
    for (size_t i = 0; follow->source_log && i < follow->source_log->listed; i++) {
        glitch found = follow->source_log->items[i];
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
        glitch_log_add(follow->log, follow->pair.channel, found);
    }
}

/* Noise is white. What a codec or a filter leaves has a spectrum, and grows with the sound. */
static void judge_path(follower *follow, bool is_altered)
{
    follow->judged_steps++;
    follow->altered_steps += is_altered;
    follow->pair.is_altered =
        follow->pair.stays_altered || 3 * follow->altered_steps > follow->judged_steps;
    follow->pair.stays_altered = follow->pair.is_altered && follow->judged_steps >= PATIENCE;
}

/* Searches the residual, and cuts `span` into matched and covered blocks. */
static void add_presence(follower *follow, view seen, thock_span span, bool departs)
{
    const double max_step_interval_s = 0.25, min_altered_share = 10 * FINEST_SHARE;
    const comparison *pair = &follow->pair;
    const double rate = pair->recording->sample_rate;
    float samples[VIEW_FRAMES];
    residual rest = residual_of(seen, BLOCK_FRAMES, samples);
    bool is_white = hypot(rest.correlations[0], rest.correlations[1]) < 1 / CONTRAST;
    bool is_noise = !departs && is_white && rest.gain_share < COVERED_SHARE;
    bool is_proven = follow->tally.plays || !follow->rules.proof_frames;
    bool is_clipped =
        pair->reference && !is_noise && find_clipping(follow->log, pair->channel, seen, span);
    bool seeks = is_proven && !is_noise && !is_clipped;
    thock_span doubted = {0};
    glitch found;
    for (thock_span left = span; seeks && find_click(pair, seen, left, &found);
         left.first = found.span.end + CELL_FRAMES) {
        /* For a second after other sound, a click may be more of it. */
        if (found.kind == GLITCH_POP && follow->covered_until && !pair->is_altered &&
            (double)(found.span.first - follow->covered_until) < rate)
            doubted = span_hull(doubted, found.span);
        else if (!found.is_faint || !pair->stays_altered)
            glitch_log_add(follow->log, pair->channel, found);
    }
    if ((double)(span.first - follow->steps.last_frame) > max_step_interval_s * rate)
        end_step_run(follow->log, pair->channel, &follow->steps, !pair->reference);
    if (seeks)
        find_gain_steps(&follow->steps, seen, span);
    for (int64_t first = span.first, frames = 0; first < span.end; first += frames) {
        /* Nothing precedes a tone's first cycles, so a break in them shows only in small cells. */
        frames = !follow->clear_until && !pair->reference ? CELL_FRAMES / 2 : BLOCK_FRAMES;
        thock_span block = {first, earlier(first + frames, span.end)};
        add_block(follow, seen, block, is_clipped,
                  thock_span_frames(thock_span_overlap(block, doubted)) > 0);
    }
    if (pair->reference && !is_clipped && follow->clear_until > span.first &&
        rest.share < 1 / CONTRAST && span.end - span.first >= MARGIN_FRAMES &&
        (follow->covered_until <= span.first || is_filtered_copy(seen, span)))
        judge_path(follow, !is_white && rest.share > min_altered_share);
    note_source_glitches(follow, span);
}

/* The start of the worst trouble in `span`, or in a tone of any; span.end if there is none. */
static int64_t find_departure(const follower *follow, view seen, thock_span span)
{
    double gravities[VIEW_FRAMES / CELL_FRAMES], gravest = 0;
    size_t count = 0;
    for (int64_t first = span.first; first < span.end; first += CELL_FRAMES) {
        energies sums = energies_in(seen, span_from(first, CELL_FRAMES), follow->usual.emphasis);
        double allowed = 2 * CONTRAST * usual_error_in(&follow->usual, sums);
        bool departs = sums.error > allowed && first >= follow->settled + CELL_FRAMES;
        gravities[count] = departs ? sums.error / (sums.error + sums.expected + allowed) : 0;
        gravest = fmax(gravest, gravities[count++]);
    }
    for (size_t i = 0; i < count; i++)
        if (CONTRAST * gravities[i] > (follow->pair.reference ? gravest : 0))
            return span.first + (int64_t)i * CELL_FRAMES;
    return is_covered(&follow->pair, seen, span) ? span.first : span.end;
}

/* Learns the usual error, and follows slow changes of gain, delay and drift. */
static void track(follower *follow, view seen)
{
    const double max_share = COVERED_SHARE * COVERED_SHARE;
    thock_span span = thock_signal_span(seen.heard);
    playback *model = &follow->model;
    double emphasis = best_emphasis(seen), logarithms = 0, count = 0;
    for (int64_t first = span.first; first < span.end; first += 2 * CELL_FRAMES) {
        energies cell = energies_in(seen, span_from(first, 2 * CELL_FRAMES), emphasis);
        logarithms += log(cell.error / (2 * CELL_FRAMES) + min_noise_power);
        count++;
    }
    energies sums = energies_in(seen, span, emphasis);
    double share = clamp(sums.error / (sums.expected + min_noise_power), FINEST_SHARE, max_share);
    /* The geometric mean, which a click hardly moves. */
    follow->usual = (usual_error){emphasis, exp(logarithms / count),
                                  follow->pair.is_altered ? max_share : share};
    if (!follow->has_played) /* a slow fade-in must not pass for the noise before it */
        follow->usual = (usual_error){.noise_power = fmin(mean_square(seen.heard) + min_noise_power,
                                                          follow->pair.audible_power / 16)};
    if (!follow->is_playing)
        return;
    if (2 * error_at_best_gain(sums) < sums.heard ||
        2 * sums.heard < sums.expected) /* else it would wander */
        fit_tracking(&follow->pair, model, seen, emphasis);
    if (error_at_best_gain(sums) < COVERED_SHARE * sums.heard)
        follow->loudest_gain = fmax(follow->loudest_gain, fabs(model->gain));
    if (follow->pair.reference || seen.heard.count < STEP_FRAMES)
        return;
    /* Each sine of a tone may also wander by itself. */
    float samples[VIEW_FRAMES];
    thock_signal error = playback_render(&follow->pair, model, span, samples);
    thock_signal_add(error, seen.heard, -1);
    if (mean_square(error) < max_share * mean_square(seen.heard))
        tone_adapt(&model->tone, playback_position(model, span.first), model->step, error,
                   -0.5 / model->gain);
}

static energies energies_of(const comparison *pair, const playback *model, thock_span span,
                            double emphasis)
{
    view_room room;
    return energies_in(view_read(pair, model, thock_span_widened(span, 1), &room), span, emphasis);
}

/* Whether `model` is heard in `span`, and far better than `other` would be at any gain. A long span
 * leaves less to chance, so there half the contrast will do. */
static bool beats(const comparison *pair, const playback *model, const playback *other,
                  thock_span span)
{
    double contrast = span.end - span.first > MARGIN_FRAMES ? CONTRAST / 2 : CONTRAST;
    double finest =
        pair->is_altered && pair->reference ? COVERED_SHARE * COVERED_SHARE : FINEST_SHARE;
    for (int emphasis = 0; emphasis <= 1; emphasis++) {
        energies own = energies_of(pair, model, span, emphasis);
        double bar = contrast * (error_at_best_gain(own) + finest * own.heard);
        if (own.heard > bar && error_at_best_gain(energies_of(pair, other, span, emphasis)) > bar)
            return true;
    }
    return false;
}

/* Likewise in any piece of `reach` frames from `frame` on, or back from it if that is negative. */
static bool beats_within(const comparison *pair, const playback *model, const playback *other,
                         int64_t frame, int64_t reach)
{
    for (int64_t done = 2, frames = 3 * CELL_FRAMES; done < llabs(reach);
         done += frames, frames = MARGIN_FRAMES) {
        frames = earlier(frames, llabs(reach) - done);
        if (beats(pair, model, other,
                  span_from(reach > 0 ? frame + done : frame - done - frames, frames)))
            return true;
    }
    reach = later(earlier(reach, STEP_FRAMES), -STEP_FRAMES);
    return llabs(reach) > MARGIN_FRAMES &&
           beats(pair, model, other, span_from(frame + earlier(reach, 0), llabs(reach)));
}

/* A filter moves each pure note by its own share of a cycle, which looks like a jump. But then the
 * old model, filtered, explains both sides about as well as the two models do, or the filter rings.
 */
static bool is_filters_doing(const follower *follow, const playback *next, double jump)
{
    const comparison *pair = &follow->pair;
    thock_span before = {later(follow->cursor - MARGIN_FRAMES, follow->settled), follow->cursor};
    thock_span after = span_from(follow->cursor, MARGIN_FRAMES), both = {before.first, after.end};
    view_room room;
    view seen = view_read(pair, &follow->model, thock_span_widened(both, MARGIN_FRAMES), &room);
    double spliced = error_at_best_gain(energies_in(seen, before, 0)) +
                     error_at_best_gain(energies_of(pair, next, after, 0));
    energies soon =
        energies_of(pair, next, span_from(after.first + CELL_FRAMES / 2, BLOCK_FRAMES), 0);
    double settled =
        error_at_best_gain(energies_of(pair, next, span_from(after.end, BLOCK_FRAMES), 0));
    if (pair->reference && fabs(jump) < FILTER_FRAMES &&
        error_at_best_gain(soon) > CONTRAST * (settled + FINEST_SHARE * soon.heard))
        return true;
    if (!pair->reference || !follow->is_playing || !is_filtered_copy(seen, both))
        return false;
    if (pair->is_altered)
        return error_at_best_filter(seen, both, 1) <
               COVERED_SHARE * energies_in(seen, both, 1).heard;
    return error_at_best_filter(seen, both, 0) < CONTRAST * spliced;
}

typedef enum { CHANGE_CORRECTS, CHANGE_BREAKS, CHANGE_IS_CHANCE } change_kind;

/* The sound broke if the old model fits better before, and the new one after. If the new one fits
 * both, it corrects the old: music that loops is easily followed in the wrong round. A small change
 * must be sudden, since a delay may also glide. */
static change_kind judge_change(const follower *follow, const playback *next, double jump)
{
    const comparison *pair = &follow->pair;
    const playback *model = &follow->model;
    int64_t first = follow->is_playing ? follow->cursor : follow->absent_since;
    bool is_small = fabs(jump) <= CELL_FRAMES;
    if (follow->cursor - follow->settled <= MAX_REPEAT_FRAMES && follow->last_jump != 0 &&
        (fabs(jump - follow->last_jump) < 1 ||
         fabs(playback_delay(&follow->earlier_model, next, first)) < 0.5))
        return CHANGE_BREAKS;
    if (pair->is_altered && pair->reference && fabs(jump) < FILTER_FRAMES &&
        next->gain * model->gain > 0)
        return CHANGE_CORRECTS;
    int64_t end = is_small ? first : earlier(first, follow->clear_until);
    int64_t past = earlier(later(end - follow->settled, 0), LOOK_BACK_FRAMES);
    if (!beats_within(pair, model, next, end, is_small ? -BLOCK_FRAMES / 2 : -past))
        return CHANGE_CORRECTS;
    if (beats_within(pair, next, model, follow->cursor,
                     is_small ? BLOCK_FRAMES / 2 : VIEW_FRAMES / (pair->reference ? 1 : 4)) &&
        !is_filters_doing(follow, next, jump))
        return CHANGE_BREAKS;
    return is_small ? CHANGE_CORRECTS : CHANGE_IS_CHANCE;
}

/* Where the sound waited in silence for `frames`, about the cursor; empty if it did not. */
static thock_span find_wait(const follower *follow, int64_t frames)
{
    float samples[4 * BLOCK_FRAMES];
    int64_t frame = follow->is_playing ? follow->cursor : follow->absent_since;
    thock_signal near = glitch_read(follow->pair.recording, follow->pair.channel,
                                    span_from(frame - MARGIN_FRAMES, 4 * BLOCK_FRAMES), samples);
    double least = square(COVERED_SHARE / 2) * mean_square(near);
    int64_t reach = earlier(frames, CELL_FRAMES), shown = earlier(frames, BLOCK_FRAMES);
    thock_span best = {0};
    for (int64_t first = frame - shown - reach; frames > 2 && first <= frame + reach; first++) {
        double power = mean_square(thock_signal_view(near, span_from(first, shown)));
        if (power < least) {
            least = power;
            best = span_from(first < frame - reach ? first + shown - frames : first, frames);
        }
    }
    return best;
}

/* If the sound since the last break was a replay of what came just before it, its length. In a
 * steady note the nearest delay that fits is some cycles from the true one, so that is not enough.
 */
static int64_t repeated_frames(const follower *follow)
{
    const int64_t lasted = follow->cursor - follow->settled, slack = CELL_FRAMES / 4;
    if (follow->last_jump == 0 || lasted < CELL_FRAMES || lasted > MAX_REPEAT_FRAMES + SEAM_FRAMES)
        return 0;
    if (follow->rules.cycle_frames == 0 && fabs(follow->last_jump - (double)lasted) < SEAM_FRAMES)
        return llround(follow->last_jump);
    view_room room;
    thock_span piece =
        span_from(follow->settled + slack, earlier(lasted - 2 * slack, MARGIN_FRAMES));
    view seen = {glitch_read(follow->pair.recording, follow->pair.channel, piece, room.heard),
                 {room.expected, piece.first, thock_span_frames(piece)}};
    double least = COVERED_SHARE / 2 * thock_signal_energy(seen.heard);
    int64_t best = 0;
    for (int64_t unit = lasted - slack; unit <= lasted + slack; unit++) {
        glitch_read(follow->pair.recording, follow->pair.channel, thock_span_shifted(piece, -unit),
                    room.expected);
        double error = energies_in(seen, piece, 0).error * (1 + (double)llabs(unit - lasted));
        if (error < least) {
            least = error;
            best = unit;
        }
    }
    return best;
}

static void note_break(follower *follow, double jump, bool is_restart)
{
    int64_t repeated = repeated_frames(follow);
    for (size_t i = follow->segment_count;
         i-- > 0 && follow->segments[i].span.first >= follow->settled;)
        follow->segments[i].repeat_frames = repeated;
    if (!repeated)
        follow->earlier_model = follow->model;
    follow->next.wait = is_restart ? (thock_span){0} : find_wait(follow, llround(jump));
    follow->next.delay += jump;
    follow->next.restarts += is_restart;
    follow->last_jump = jump;
    /* Music reuses its samples, so a place found in the middle must hold before it can be left. */
    if (follow->cursor < follow->unsure_until && fabs(jump) > CELL_FRAMES &&
        !playback_has_ended(&follow->pair, &follow->model, follow->cursor + SEAM_FRAMES)) {
        for (segment *part = follow->segments; part <= last_segment(follow); part++)
            if (part->content == SEGMENT_MATCHED) {
                part->content = SEGMENT_COVERED;
                add_other(follow, part, part->span, INFINITY);
            }
        follow->unsure_until = follow->cursor + 2 * LOOK_BACK_FRAMES;
    }
}

/* A correction also mends a jump that has yet to be named. Two copies of a note sum to one that has
 * moved, so a second copy explains that jump away. */
static void note_correction(follower *follow, double jump, bool undoes)
{
    bool mends = follow->last_jump != 0 && follow->segments[0].span.first < follow->settled;
    double change = !mends ? 0 : undoes ? -follow->last_jump : jump;
    for (segment *part = follow->segments; part <= last_segment(follow); part++)
        if (part->span.first >= follow->settled) {
            part->delay += change;
            part->source_first -= jump;
            part->wait = fabs(change) < 1 ? part->wait : (thock_span){0};
        }
    follow->next.delay += change;
    follow->last_jump += change;
}

static void adopt(follower *follow, const playback *next)
{
    const playback *model = &follow->model;
    const int64_t frame = follow->cursor;
    if (next->gain == 0) {
        follow->absent_since = follow->is_playing ? frame : follow->absent_since;
        follow->absence = *next;
        follow->is_playing = false;
        return;
    }
    double jump = playback_delay(model, next, frame);
    jump = follow->rules.cycle_frames > 0 ? remainder(jump, follow->rules.cycle_frames) : jump;
    bool is_restart = next->gain * model->gain < 0 || !tone_is_same(&model->tone, &next->tone);
    bool has_ended = playback_has_ended(&follow->pair, model,
                                        follow->is_playing ? frame + CELL_FRAMES
                                                           : follow->absent_since + CELL_FRAMES);
    bool same_copies = (model->echo_gain == 0) == (next->echo_gain == 0);
    change_kind kind = CHANGE_CORRECTS;
    if (follow->has_played && same_copies && (fabs(jump) >= 0.5 || is_restart))
        kind = judge_change(follow, next, jump);
    if (follow->has_played && has_ended && jump > SEAM_FRAMES)
        kind = CHANGE_BREAKS;
    if (kind == CHANGE_IS_CHANCE && follow->is_playing) {
        follow->hasty_changes = MAX_HASTY_CHANGES;
        return;
    }
    bool breaks = kind != CHANGE_CORRECTS;
    if (breaks)
        note_break(follow, jump, is_restart);
    else if (follow->has_played)
        note_correction(follow, jump, !same_copies && next->echo_gain != 0);
    if (breaks || !same_copies || next->channel != model->channel)
        follow->next.span.first = frame;
    if (breaks || !follow->is_playing || next->channel != model->channel)
        follow->settled = frame;
    if ((!follow->has_played || (!follow->tally.plays && !breaks && fabs(jump) > CELL_FRAMES)) &&
        follow->pair.reference &&
        playback_position(next, frame) > (double)(follow->pair.sounding.first + BLOCK_FRAMES))
        follow->unsure_until = frame + 2 * LOOK_BACK_FRAMES;
    if (!follow->has_played || has_ended)
        follow->loudest_gain = fabs(next->gain);
    follow->model = *next;
    follow->is_playing = follow->has_played = true;
}

/* The model, with the timing and polarity of another channel's. */
static playback timed_as(playback model, const playback *other)
{
    model.frame = other->frame;
    model.position = other->position;
    model.step = other->step;
    model.gain = copysign(model.gain, other->gain);
    return model;
}

static bool is_heard(const comparison *pair, const playback *model, thock_span span)
{
    energies sums = energies_of(pair, model, span, 0);
    return error_at_best_gain(sums) < COVERED_SHARE * sums.heard &&
           sums.heard > pair->audible_power * sums.frames / CONTRAST;
}

static const playback *seek_change(follower *follow, int64_t departure, int64_t *frame)
{
    const comparison *pair = &follow->pair;
    const playback *model = &follow->model;
    /* While other sound goes on, the source is sought ever more seldom. */
    int tries = follow->lost_steps - 2;
    change_query query = {
        .pair = pair,
        .window = {follow->cursor, earlier(follow->cursor + VIEW_FRAMES, pair->recording->frames)},
        .departure = departure,
        .usual = follow->usual,
        .present = follow->is_playing ? model : &follow->absence,
        .model = model,
        .absent_frames = follow->is_playing ? 0 : later(departure - follow->absent_since, 1),
        .searches =
            tries <= 0 || !(tries & (tries - 1)) || tries % PATIENCE == 0 || !pair->reference,
        .far_frames = follow->far_frames};
    query.has_place =
        follow->has_played &&
        !playback_has_ended(pair, model, departure + CELL_FRAMES - query.absent_frames);
    playback single = *model;
    single.echo_gain = 0;
    if (follow->has_played && !follow->is_playing)
        query.likely[query.likely_count++] = *model;
    if (follow->last_jump != 0 && departure - follow->settled < 2 * MAX_REPEAT_FRAMES) {
        query.likely[query.likely_count++] = follow->earlier_model;
        query.likely[query.likely_count++] = playback_delayed(*model, follow->last_jump);
    } else if (model->echo_gain != 0) {
        query.likely[query.likely_count++] = single;
        single.gain *= model->echo_gain;
        query.likely[query.likely_count++] = playback_delayed(single, single.echo_frames);
    }
    if (follow->neighbour && follow->neighbour->clear_until > departure) {
        playback *shared = &query.likely[query.likely_count];
        *shared = timed_as(*model, &follow->neighbour->model);
        query.likely_count +=
            !follow->is_playing &&
            fit_afresh(pair, shared,
                       thock_span_overlap(query.window, span_from(departure, VIEW_FRAMES)));
    }
    const playback *next = find_change(follow->room, &query, frame);
    /* The faint end of a fade belongs to the sound, and not to its absence. */
    while (next && next->gain != 0 && !follow->is_playing &&
           *frame - BLOCK_FRAMES > follow->cursor &&
           is_heard(pair, next, span_from(*frame - BLOCK_FRAMES, BLOCK_FRAMES)))
        *frame -= BLOCK_FRAMES;
    while (next && next->gain == 0 && follow->is_playing && *frame < query.window.end &&
           is_heard(pair, model, span_from(*frame, BLOCK_FRAMES)))
        *frame += BLOCK_FRAMES;
    return next;
}

/* Whether `next` is the model at another gain, so that the sound runs on unbroken. */
static bool is_refinement(const follower *follow, const playback *next)
{
    const playback *model = &follow->model;
    return follow->is_playing && next->gain * model->gain > 0 && next->channel == model->channel &&
           next->echo_gain == model->echo_gain && tone_is_same(&model->tone, &next->tone) &&
           fabs(playback_delay(model, next, follow->cursor)) < 0.5;
}

static void step(follower *follow)
{
    view_room room;
    const int64_t first = follow->cursor, frames = follow->pair.recording->frames;
    int64_t end = earlier(first + STEP_FRAMES, frames), change_frame = 0;
    thock_span held = {
        later(follow->is_playing ? follow->settled : follow->absent_since, first - MARGIN_FRAMES),
        earlier(end + MARGIN_FRAMES, frames)};
    view seen = view_read(&follow->pair, follow->is_playing ? &follow->model : &follow->absence,
                          held, &room);
    int64_t departure = find_departure(follow, seen, (thock_span){first, held.end});
    const bool departs = departure < held.end;
    const playback *next = NULL;
    if (departs && departure > first + 2 * MARGIN_FRAMES) {
        end = departure - MARGIN_FRAMES;
        held.end = departure;
    } else if (departs && follow->hasty_changes < MAX_HASTY_CHANGES) {
        next = seek_change(follow, departure, &change_frame);
    }
    if (next && !is_refinement(follow, next))
        held.end = earlier(held.end, change_frame);
    /* A change that is well past the departure gets a search of its own. */
    bool changes = next && change_frame <= earlier(end, departure + 2 * MARGIN_FRAMES);
    if (next)
        end = earlier(end, changes ? change_frame : change_frame - MARGIN_FRAMES);
    thock_span span = {first, end};
    seen = view_part(seen, held);
    if (end - first >= MARGIN_FRAMES)
        track(follow, view_part(seen, span));
    if (follow->is_playing)
        add_presence(follow, seen, span, departs);
    else
        add_absence(follow, span);
    if (follow->far_frames)
        *follow->far_frames += (end - first) / follow->pair.recording->channels;
    follow->cursor = end;
    const segment *last = last_segment(follow);
    if (CONTRAST * (double)follow->other_frames > (double)(end - first))
        follow->lost_steps += end - first > MARGIN_FRAMES;
    else if (follow->clear_until > first && last->content == SEGMENT_MATCHED &&
             last->clear_frames >= STEP_FRAMES / 2)
        follow->lost_steps = 0;
    follow->other_frames = 0;
    follow->hasty_changes = end - first < CELL_FRAMES ? follow->hasty_changes + 1 : 0;
    if (last->content == SEGMENT_MATCHED && end > follow->unsure_until &&
        last->clear_frames > later(MAX_REPEAT_FRAMES + SEAM_FRAMES, follow->rules.proof_frames))
        name_segments(follow, 0);
    if (changes)
        adopt(follow, next);
}

void follower_init(follower *follow, const glitch_audio *recording, int channel, hypotheses *room,
                   glitch_log *log)
{
    memset(follow, 0, sizeof *follow);
    follow->pair = (comparison){.recording = recording, .channel = channel};
    follow->rules = (naming_rules){recording->sample_rate, .own_channel = GLITCH_MIXED_DOWN};
    follow->model = (playback){.step = 1, .gain = 1};
    follow->absence.step = 1;
    follow->usual.noise_power = min_noise_power;
    follow->room = room;
    follow->log = log;
}

void follower_advance(follower *follow, int64_t frame)
{
    while (follow->cursor < earlier(frame, follow->pair.recording->frames))
        step(follow);
}

void follower_finish(follower *follow)
{
    follower_advance(follow, follow->pair.recording->frames);
    end_step_run(follow->log, follow->pair.channel, &follow->steps, !follow->pair.reference);
    name_segments(follow, 0);
    if (follow->tally.plays)
        take_trusted(follow, follow->segments);
}

bool follower_differs(const follower *follow, const follower *neighbour)
{
    playback shared = timed_as(follow->model, &neighbour->model);
    int64_t end = earlier(follow->clear_until, neighbour->clear_until);
    return beats(&follow->pair, &follow->model, &shared, (thock_span){end - STEP_FRAMES, end});
}
