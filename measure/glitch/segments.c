#include "measure/glitch/segments.h"

#include "calib/support/units.h"

#include <stdlib.h>

enum { LONG_FRAMES = MAX_REPEAT_FRAMES / 2 }; /* nothing fits by chance for this long */

static const double brief_s = 0.02;      /* an engine's ramp at a start or a stop is shorter */
static const double same_event_s = 0.05; /* three ticks of a game */

static int64_t frames_of(thock_span span)
{
    return (int64_t)thock_span_frames(span);
}

static double jump_between(const naming_rules *rules, const segment *before, const segment *after)
{
    double jump = after->delay - before->delay;
    return rules->cycle_frames > 0 ? remainder(jump, rules->cycle_frames) : jump;
}

/* A sine keeps its shape on any path. */
static bool is_reshaped(const naming_rules *rules)
{
    return rules->is_altered && rules->length_frames > 0;
}

static bool runs_on(const naming_rules *rules, const segment *before, const segment *after)
{
    double slack = is_reshaped(rules) ? FILTER_FRAMES : 0.5;
    return fabs(jump_between(rules, before, after)) < slack && before->restarts == after->restarts;
}

/* For a moment, other sound is easily like some part of the source, but never very like it. */
static bool is_trusted(const naming_rules *rules, const segment *before, const segment *next)
{
    const double clean_share = 0.003;
    int64_t enough = rules->length_frames > 0 ? earlier(frames_of(rules->sounding) / 2, LONG_FRAMES)
                                              : LONG_FRAMES;
    const bool is_clear = next->error < COVERED_SHARE * next->heard;
    if (before && runs_on(rules, before, next)) /* it was not picked from many tries */
        enough = is_clear ? 2 * SEAM_FRAMES : 8 * SEAM_FRAMES;
    if (next->error < clean_share * next->heard)
        enough = earlier(enough, SEAM_FRAMES);
    return next->clear_frames >= later(enough, before ? 1 : later(rules->proof_frames, 1));
}

static size_t next_trusted(const naming_rules *rules, const segment *list, size_t from,
                           size_t count)
{
    const segment *before = from ? list : NULL; /* the search starts at 0 only in the opening */
    while (from < count && !is_trusted(rules, before, list + from))
        from++;
    return from;
}

/* The segments between two trusted ones, taken together. */
typedef struct {
    thock_span silence, replaced, other;
    const segment *repeated; /* may be NULL */
    double other_power;
    int64_t change_frame; /* where the delay of the last took over */
} gap;

static gap sum_up(const segment *list, size_t first, size_t end, const segment *after)
{
    gap sum = {.change_frame = after ? after->span.first : 0};
    for (const segment *part = list + first; part < list + end; part++) {
        if (after && part->content != SEGMENT_SILENT && part->delay == after->delay)
            sum.change_frame = earlier(sum.change_frame, part->span.first);
        bool is_untrusted = part->clear_frames >= SEAM_FRAMES; /* though it matched */
        /* Two silences with other sound between them are not one. */
        bool is_first = !frames_of(sum.silence) || sum.other.end <= sum.silence.end;
        if (part->content == SEGMENT_SILENT && is_first)
            sum.silence = span_hull(sum.silence, part->span);
        else if (part->content == SEGMENT_REPEATED && !sum.repeated)
            sum.repeated = part;
        else if (part->content != SEGMENT_MATCHED || is_untrusted)
            sum.other = span_hull(sum.other, part->span);
        sum.other_power = is_untrusted ? INFINITY : fmax(sum.other_power, part->other_power);
        if (part->is_replaced)
            sum.replaced = span_hull(sum.replaced, part->span);
    }
    return sum;
}

/* Brief other sound is let pass if it is faint beside `near`; less so, if the path makes such. */
static thock_span unchecked_in(const naming_rules *rules, gap between, const segment *near)
{
    bool is_faint = near && between.other_power * (is_reshaped(rules) ? 1 : CONTRAST) <
                                near->heard / (double)near->clear_frames;
    bool is_brief = (double)frames_of(between.other) < brief_s * rules->sample_rate;
    return is_brief && is_faint ? (thock_span){0} : between.other;
}

static void name(seam *named, glitch_kind kind, thock_span span, int64_t frames)
{
    named->has_glitch = true;
    named->found.kind = kind;
    named->found.span = span;
    named->found.frames = frames;
}

static bool name_gap(const naming_rules *rules, const segment *before, gap between, seam *named)
{
    thock_span silence = between.silence;
    int64_t waited = named->found.delay_frames, frames = frames_of(silence);
    bool is_fade = before->has_faded && (double)frames > brief_s * rules->sample_rate;
    /* Where the source is quiet the edges are in doubt, but the delay that was added is not. */
    bool is_wait = frames && waited > 0 && llabs(waited - frames) < SEAM_FRAMES + frames / 8;
    if (between.repeated)
        name(named, GLITCH_STUTTER, between.repeated->span,
             named->found.distance_frames = between.repeated->repeat_frames);
    else if (frames_of(between.replaced))
        name(named, GLITCH_FAULT, between.replaced, frames_of(between.replaced));
    else if (is_wait && !is_fade)
        name(named, GLITCH_DROPOUT, span_from(silence.first, waited), waited);
    else if (is_fade || frames < 4 * frames_of(named->unchecked)) /* other sound hides its edges */
        named->unchecked = span_hull(named->unchecked, silence);
    else if (frames)
        name(named, GLITCH_DROPOUT, silence, frames);
    named->found.is_faint = named->has_glitch && named->found.kind == GLITCH_DROPOUT &&
                            named->found.frames <= FILTER_FRAMES;
    return named->has_glitch;
}

static bool is_effect(const naming_rules *rules)
{
    return rules->dies_away || rules->may_be_effect;
}

/* What was due between two plays and not heard: the first one's end, up to where the second would
 * cut it off, and the second one's opening. A game may have meant that, so it is not named. */
static thock_span missed_between(const naming_rules *rules, const segment *before,
                                 const segment *after)
{
    int64_t ending = before->span.end + rules->sounding.end - llround(before->source_end);
    int64_t opening = after->span.first + rules->sounding.first - llround(after->source_first);
    const thock_span parts[] = {{before->span.end, earlier(ending, opening)},
                                {opening, after->span.first}};
    thock_span missed = {0};
    for (size_t i = 0; i < 2; i++)
        if ((double)frames_of(parts[i]) > brief_s * rules->sample_rate)
            missed = span_hull(missed, parts[i]);
    return missed;
}

/* Whether the source goes back by over half its length, as only a loop does. */
static bool wraps_round(const naming_rules *rules, const segment *before, const segment *after)
{
    return !rules->dies_away &&
           2 * (before->source_end - after->source_first) > rules->length_frames;
}

static bool is_at_opening(const naming_rules *rules, const segment *after)
{
    return after->source_first < (double)(rules->sounding.first + SEAM_FRAMES);
}

static bool starts_again(const naming_rules *rules, const segment *before, const segment *after,
                         gap between)
{
    if (rules->length_frames == 0 || after->delay <= before->delay)
        return false;
    if (before->source_end + SEAM_FRAMES > (double)rules->sounding.end ||
        wraps_round(rules, before, after))
        return true;
    /* Plays of an effect may overlap, and so hide both the one's end and the other's opening. */
    if (is_effect(rules))
        return after->delay - before->delay - (double)frames_of(between.silence) >
               same_event_s * rules->sample_rate;
    return is_at_opening(rules, after) &&
           before->source_end - after->source_first > MAX_REPEAT_FRAMES;
}

/* A game plays an effect when it likes, but a loop must join itself. A near miss of the join is a
 * fault, and so is a larger one if the reference is too long for an effect and ends in full sound.
 * Where the reference may be either, a miss is unchecked. */
static void name_join(const naming_rules *rules, const segment *before, const segment *after,
                      gap between, seam *named)
{
    const double length = rules->length_frames, rate = rules->sample_rate;
    const bool ends_in_sound = (double)(rules->sounding.end + SEAM_FRAMES) > length;
    const double stall = length > LONGEST_EFFECT_S * rate ? rate : 0; /* of a stream that ran dry */
    const double near = fmax(fmin(length / 16, 0.1 * rate), ends_in_sound ? stall : 0);
    const thock_span join = {before->span.end, after->span.first};
    const double late = (double)frames_of(join) + before->source_end - after->source_first - length;
    const int64_t frames = llround(fabs(late));
    const bool wraps = wraps_round(rules, before, after);
    thock_span doubted = missed_between(rules, before, after);
    named->starts_play = true;
    named->found.delay_frames = llround(late);
    if (rules->dies_away || (late < -near && !ends_in_sound && !wraps)) { /* it is no loop */
        named->unchecked = span_hull(named->unchecked, doubted);
    } else if (frames <= (rules->is_altered ? SEAM_FRAMES / 4 : 0)) { /* it is on time */
        if (!is_at_opening(rules, after) && !frames_of(between.other))
            between.silence = join;
        name_gap(rules, before, between, named);
    } else if (late > near || rules->may_be_effect) { /* it may have been meant */
        if (ends_in_sound || late <= fmax(near, stall))
            doubted =
                span_hull(doubted, span_from(late > 0 ? join.end - frames : join.end, frames));
        named->unchecked = span_hull(named->unchecked, doubted);
    } else if (late > 0) {
        int64_t end = join.first + llround(fmin(length - before->source_end, 0));
        name(named, GLITCH_DROPOUT, span_from(end, frames), frames);
    } else {
        name(named, wraps ? GLITCH_SKIP : GLITCH_FAULT, span_from(between.change_frame, 0),
             wraps ? frames : 0);
    }
}

/* A jump of the delay, with those that follow as part of the same fault. */
static void name_jump(const naming_rules *rules, const segment *list, size_t count, int64_t frame,
                      seam *named)
{
    const segment *before = list, *after = &list[named->next];
    double jump = jump_between(rules, before, after), cycle = rules->cycle_frames;
    size_t last = named->next, next = next_trusted(rules, list, last + 1, count);
    if (next < count && runs_on(rules, before, &list[next]) &&
        list[next].span.first - frame <= MAX_REPEAT_FRAMES)
        last = next;
    named->found.is_faint = rules->length_frames > 0 && fabs(jump) < FILTER_FRAMES;
    bool is_guess = after->is_guess || rules->is_tone;
    bool returns = runs_on(rules, before, &list[last]);
    thock_span span = {frame, last > named->next ? list[last].span.first : frame};
    named->next = last;
    named->found.delay_frames = cycle > 0 ? 0 : llround(list[last].delay - before->delay);
    /* Under other sound, a repeat cannot be told from a wait. */
    if ((jump > 0 && cycle == 0 && frames_of(named->unchecked)) || (is_guess && !returns)) {
        named->found.delay_frames *= !is_guess;
        name(named, GLITCH_FAULT, span_from(frame, 0), 0);
    } else if (jump > 0 && cycle == 0) {
        int64_t unit = named->found.distance_frames = llround(jump);
        span.end += returns ? 0 : unit;
        name(named, GLITCH_STUTTER, span,
             frames_of(span) + SEAM_FRAMES < unit ? frames_of(span) : unit);
    } else if (returns) {
        name(named, GLITCH_FAULT, span, frames_of(span));
    } else {
        named->found.cycle_frames = cycle;
        name(named, GLITCH_SKIP, span, later(1, llround(jump < 0 ? -jump : cycle - jump)));
    }
}

static seam name_between(const naming_rules *rules, const segment *list, size_t count,
                         bool is_opening)
{
    const segment *before = is_opening ? NULL : &list[0];
    seam named = {.next = next_trusted(rules, list, !is_opening, count)};
    const segment *after = named.next < count ? &list[named.next] : NULL;
    gap between = sum_up(list, !is_opening, named.next, after);
    named.unchecked = unchecked_in(rules, between, after ? after : before);
    named.starts_play = !before && after;
    if (!before)
        return named;
    if (!after) { /* a sound may end, so only what took its place is named */
        between.silence = (thock_span){0};
        name_gap(rules, before, between, &named);
        return named;
    }
    if (rules->cycle_frames == 0)
        named.found.delay_frames = llround(after->delay - before->delay);
    if (starts_again(rules, before, after, between)) {
        name_join(rules, before, after, between, &named);
        return named;
    }
    if (name_gap(rules, before, between, &named) || runs_on(rules, before, after))
        return named;
    int64_t waited = named.found.delay_frames;
    if (after->follows_silence && waited > 0 && !frames_of(named.unchecked))
        name(&named, GLITCH_DROPOUT, span_from(between.change_frame, waited), waited);
    else if (before->restarts != after->restarts)
        name(&named, GLITCH_FAULT, span_from(between.change_frame, 0), 0);
    else
        name_jump(rules, list, count, between.change_frame, &named);
    return named;
}

/* The model holds two plays at most. Among more it hops from one to another, or from cycle to cycle
 * of a note. So a jump counts only between lone copies; in an effect, only if short and clean. */
static bool may_be_overlap(const naming_rules *rules, const segment *list, size_t count,
                           const seam *named)
{
    const glitch *found = &named->found;
    if (found->kind == GLITCH_DROPOUT ||
        (found->kind == GLITCH_FAULT && found->frames && !found->delay_frames))
        return false;
    const segment *sides[] = {list, named->next < count ? &list[named->next] : list};
    for (size_t i = 0; i < 2; i++)
        if (sides[i]->echo_gain != 0 ||
            (rules->dies_away && sides[i]->error > ALTERED_SHARE * sides[i]->heard))
            return true;
    return is_effect(rules) && (double)later(llabs(found->delay_frames), found->distance_frames) >
                                   same_event_s * rules->sample_rate;
}

seam name_seam(const naming_rules *rules, const segment *list, size_t count, bool is_opening)
{
    seam named = name_between(rules, list, count, is_opening);
    if (!named.has_glitch || !may_be_overlap(rules, list, count, &named))
        return named;
    thock_span doubted =
        span_hull(named.found.span,
                  span_from(named.found.span.first, llround(same_event_s * rules->sample_rate)));
    return (seam){named.next, .starts_play = named.starts_play,
                  .unchecked = span_hull(named.unchecked, doubted)};
}

bool name_segment(const naming_rules *rules, const segment *matched, glitch *found)
{
    thock_span span = matched->span; /* without the silence around the reference */
    if (matched->echo_gain == 0 && matched->source_first < (double)rules->sounding.end) {
        span.first += llround(fmax(-matched->source_first, 0));
        span.end -= llround(fmax(matched->source_end - (double)rules->sounding.end, 0));
    }
    *found = (glitch){.kind = matched->channel == GLITCH_MIXED_DOWN ? GLITCH_MONO : GLITCH_SWAP,
                      .span = span,
                      .frames = frames_of(span)};
    if (matched->echo_gain == 0)
        return rules->own_channel != GLITCH_MIXED_DOWN && matched->channel != rules->own_channel;
    found->kind = GLITCH_DOUBLE_TRIGGER;
    found->frames = llround(matched->echo_frames);
    found->gain_db = db_from_gain(matched->echo_gain);
    /* An effect that comes again after more than a few ticks was meant. */
    double piece_frames = is_effect(rules) ? 0 : (double)frames_of(rules->sounding);
    return matched->echo_frames < fmax(piece_frames, same_event_s * rules->sample_rate) &&
           2 * matched->clear_frames >= earlier(frames_of(rules->sounding), LONG_FRAMES);
}
