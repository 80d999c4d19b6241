/* Candidates are the peaks of the normalised correlation with the source. They compete in windows
 * of three lengths after the outlier. A long window tells near ties apart. A short one fits in
 * before the next fault, but must match more exactly, since short sounds are easily alike. A
 * stutter is found the same way, with the recording's own past as the source. */
#include "measure/glitch/search.h"

#include "calib/support/units.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/predictor.h"
#include "measure/dsp/rank.h"

#include <float.h>
#include <stdlib.h>

typedef enum { FAR, LONG, MIDDLE, SHORT, SCALE_COUNT } scale;

static const struct {
    int64_t frames, reach; /* of the window, and of the delays that are tried */
    double max_share;      /* of the window's energy, that a candidate may leave */
} scales[SCALE_COUNT] = {{LOOK_BACK_FRAMES, LOOK_BACK_FRAMES, 1 / CONTRAST},
                         {STEP_FRAMES, 2 * STEP_FRAMES, 1 / CONTRAST},
                         {MARGIN_FRAMES, 2 * STEP_FRAMES, COVERED_SHARE / CONTRAST},
                         {3 * CELL_FRAMES, STEP_FRAMES / 2, ALTERED_SHARE}};

/* Of two candidates, the first stays unless the second leaves at most this share of its error. */
static const double clearly_less = 0.7;

typedef struct {
    playback model;
    misfit left;
    bool is_usual; /* so nothing better is sought */
} candidate;

struct search_room {
    const search_query *query;
    const comparison *pair;
    scale now;
    thock_span window;
    candidate best;
    playback tied;   /* fits as well as the best, at another delay; else its gain is 0 */
    bool may_invert; /* else not: half a cycle off, a steady note passes for its own inverse */
    thock_correlator *plans[SCALE_COUNT];
    float pattern[LOOK_BACK_FRAMES], field[3 * LOOK_BACK_FRAMES], scores[2 * LOOK_BACK_FRAMES + 1];
};

search_room *search_room_create(void)
{
    search_room *room = calloc(1, sizeof *room);
    for (size_t i = 0; room && i < SCALE_COUNT; i++) {
        room->plans[i] =
            thock_correlator_create((size_t)scales[i].frames, 2 * (size_t)scales[i].reach + 1);
        if (!room->plans[i]) {
            search_room_destroy(room);
            return NULL;
        }
    }
    return room;
}

void search_room_destroy(search_room *room)
{
    for (size_t i = 0; room && i < SCALE_COUNT; i++)
        thock_correlator_destroy(room->plans[i]);
    free(room);
}

static thock_signal read_heard(const search_room *at, thock_span span, float *samples)
{
    return glitch_read(at->pair->recording, at->pair->channel, span, samples);
}

/* The model, `delay` later than on the nearest whole frame. */
static playback moved(const search_room *at, playback model, int64_t delay)
{
    model.position =
        round(playback_position(&model, at->window.first)) - (double)delay * nominal_step(at->pair);
    model.frame = at->window.first;
    return model;
}

/* The model's sound in `span`, at any delay within reach. */
static thock_signal render_field(search_room *at, const playback *model, thock_span span)
{
    playback whole = moved(at, *model, 0);
    whole.step = nominal_step(at->pair); /* so that it needs no interpolation */
    return playback_render(at->pair, &whole, thock_span_widened(span, scales[at->now].reach),
                           at->field);
}

typedef struct {
    int64_t delay;
    double score; /* minus the share that it leaves unexplained, which the distance raises */
} peak;

enum { MAX_PEAKS = 2 };

typedef struct {
    peak items[MAX_PEAKS];
    size_t count;
} peak_list;

/* Adds the delays at which `field` is most like `pattern`. Whitening overwrites both. It tells one
 * cycle of a note from the next, but lifts the noise. */
static void correlate(search_room *at, thock_signal pattern, thock_signal field, bool whitens,
                      peak_list *found)
{
    const double tie = 0.003; /* in a loop or a held note, the nearest delay is the likeliest */
    if (whitens) {
        predictor whitener = predictor_fit(pattern, square(ALTERED_SHARE), at->scores);
        predictor_whiten(&whitener, pattern);
        predictor_whiten(&whitener, field);
        pattern =
            thock_signal_view(pattern, (thock_span){pattern.first + PREDICTOR_ORDER, INT64_MAX});
        field = thock_signal_view(field, (thock_span){field.first + PREDICTOR_ORDER, INT64_MAX});
    }
    thock_signal scores = {at->scores, field.first - pattern.first,
                           field.count - pattern.count + 1};
    thock_correlator_run(at->plans[at->now], pattern, field, scores);
    const double pattern_energy = thock_signal_energy(pattern);
    double energy = FLT_EPSILON * thock_signal_energy(field) + /* the transform's rounding */
                    thock_dot(field.samples, field.samples, pattern.count);
    for (size_t i = 1; i + 1 < scores.count; i++) {
        const float score = at->scores[i], rise = score - at->scores[i - 1],
                    fall = score - at->scores[i + 1];
        energy += square(field.samples[i + pattern.count - 1]) - square(field.samples[i - 1]);
        if (square(score) <= ALTERED_SHARE * pattern_energy * energy ||
            (score < 0 && !at->may_invert) || rise * score <= 0 || fall * score < 0)
            continue;
        double top = score + square(rise - fall) / (8 * (rise + fall)); /* of a parabola */
        double left =
            fmax(1 - square(top) / (pattern_energy * energy), 0) + tie * (1 + (score < 0));
        peak next = {.delay = -scores.first - (int64_t)i};
        next.score =
            -left * (1 + fmin((double)llabs(next.delay) / (double)scales[LONG].reach, 1) / 2);
        found->count = THOCK_KEEP_BEST(found->items, found->count, MAX_PEAKS, next, score);
    }
}

static candidate judge(const search_room *at, const playback *model)
{
    const usual_error *usual = &at->query->usual;
    view_room room;
    view seen = view_read(at->pair, model, thock_span_widened(at->window, 1), &room);
    misfit left = misfit_in(seen, is_filtered(at->pair) ? ALTERED_SHARE : EXACT_SHARE);
    return (candidate){*model, left,
                       !is_unusual(usual, energies_in(seen, at->window, usual->emphasis)) ||
                           (is_filtered(at->pair) && left.least < COVERED_SHARE / 2)};
}

static bool fits(const search_room *at)
{
    return at->best.is_usual || at->best.left.least < scales[at->now].max_share;
}

/* Fits a model, and keeps it if it leaves at most `share` of the best one's error. */
static void offer(search_room *at, playback model, double share)
{
    const double polarity = model.gain, last_gain = at->query->model->gain;
    if (model.gain == 0 || !fit_afresh(at->pair, &model, at->window) ||
        (polarity * model.gain < 0 && !at->may_invert) ||
        (model.echo_gain != 0 && fabs(log(model.echo_gain)) > log(CONTRAST)))
        return;
    /* The tail that a filter leaves is much like the source, made faint. */
    if (last_gain != 0 && fabs(log(fabs(model.gain / last_gain))) >
                              log(at->now == LONG ? 1 / AUDIBLE_SHARE : CONTRAST))
        return;
    candidate next = judge(at, &model);
    if (next.left.product < square(share) * at->best.left.product) {
        at->best = next;
        at->tied.gain = 0;
    } else if (next.is_usual &&
               fabs(playback_delay(&at->best.model, &model, at->window.first)) > 1) {
        at->tied = model;
    }
}

static void offer_peaks(search_room *at, const playback *model, const peak_list *found)
{
    for (size_t i = 0; i < found->count; i++)
        offer(at, moved(at, *model, found->items[i].delay), clearly_less);
}

static void search_near(search_room *at, playback model)
{
    /* Even after a good fit, the long window is searched once: another cycle may tie with it. */
    for (int whitens = 0; whitens <= 1 && (!at->best.is_usual || (at->now == LONG && !whitens));
         whitens++) {
        peak_list found = {0};
        correlate(at, read_heard(at, at->window, at->pattern), render_field(at, &model, at->window),
                  whitens, &found);
        offer_peaks(at, &model, &found);
    }
}

/* Outwards from `model` through the whole reference, while the budget lasts. Music reuses its
 * samples, so the pattern is long. */
static void search_far(search_room *at, const playback *model)
{
    const int64_t reach = scales[FAR].reach;
    const thock_span span = span_from(at->window.first, scales[FAR].frames);
    int64_t played = (int64_t)(playback_position(model, span.first) / model->step);
    int64_t left = (int64_t)((double)at->pair->reference->frames / model->step) - played;
    /* A recording that starts in full sound may start anywhere, and many bars are much alike. So
     * only a close fit ends the search, or one with the very opening of a long piece. */
    const bool is_long =
        (double)at->pair->reference->frames > 30 * at->pair->reference->sample_rate;
    const bool is_joined = at->query->model->gain == 0 && at->query->outlier < BLOCK_FRAMES;
    peak_list found = {0};
    at->now = FAR;
    for (int64_t tile = 0; *at->query->far_frames > 0; tile++) {
        int64_t away = (tile + 1) / 2 * (2 * reach - 2), ahead = tile % 2 ? -away : away;
        bool is_likely = !is_joined || (is_long && llabs(found.items[0].delay) <= CELL_FRAMES);
        if (away > later(played, left) + reach ||
            (found.count &&
             -found.items[0].score < (is_likely ? scales[FAR].max_share : ALTERED_SHARE)))
            break;
        if (ahead > left + reach || -ahead > played + reach)
            continue;
        correlate(at, read_heard(at, span, at->pattern),
                  render_field(at, model, thock_span_shifted(span, ahead)), false, &found);
        *at->query->far_frames -= 2 * reach;
    }
    at->now = LONG;
    offer_peaks(at, model, &found);
}

/* A second copy shows in what the first leaves over. */
static void search_second_copy(search_room *at, playback first)
{
    const int64_t least_gap_frames = 48; /* a nearer copy is heard as a filter */
    if (at->best.is_usual || first.gain == 0)
        return;
    first.echo_gain = first.echo_frames = 0;
    view_room room;
    /* Two copies of a note that beat against each other can pass for a fade. */
    if (residual_of(view_read(at->pair, &first, at->window, &room), BLOCK_FRAMES).share <
        ALTERED_SHARE)
        return;
    at->may_invert = false;
    thock_signal rest = read_heard(at, at->window, at->pattern);
    thock_signal_add(rest, playback_render(at->pair, &first, at->window, at->field), -1);
    peak_list found = {0};
    correlate(at, rest, render_field(at, &first, at->window), true, &found);
    for (const peak *next = found.items; next < found.items + found.count; next++) {
        playback both = playback_delayed(first, fmin((double)next->delay, 0));
        both.echo_frames = fabs((double)next->delay);
        both.echo_gain = 1;
        if (llabs(next->delay) >= least_gap_frames)
            offer(at, both, 1 / CONTRAST);
    }
}

static void offer_other_channels(search_room *at, playback other)
{
    const int count = at->pair->reference->channels, own = other.channel;
    for (other.channel = GLITCH_MIXED_DOWN; count > 1 && other.channel < count; other.channel++)
        if (other.channel != own && !at->best.is_usual)
            offer(at, other, other.channel == at->pair->channel ? clearly_less : COVERED_SHARE);
}

/* Beyond the model's neighbourhood: a new play, a far place, another polarity or another mix. */
static void search_reference(search_room *at, bool is_under_way)
{
    const playback *model = at->query->model;
    playback opening = {.frame = at->query->outlier,
                        .position = (double)at->pair->sounding.first,
                        .step = model->step,
                        .gain = copysign(1, model->gain),
                        .channel = model->channel};
    /* Music may be joined anywhere, and reuses its samples. An effect starts at its opening. */
    const bool is_new = at->now == LONG && !is_under_way && !at->best.is_usual;
    if (is_new && !at->pair->dies_away)
        search_far(at, &opening);
    if (!fits(at))
        search_near(at, opening);
    if (is_new && at->pair->dies_away && !fits(at))
        search_far(at, &opening);
    if (at->now != LONG)
        return;
    at->may_invert = true;
    if (is_under_way && !fits(at))
        offer(at, *model, clearly_less);
    if (is_under_way && !fits(at) && at->query->lost_frames > STEP_FRAMES)
        search_far(at, model);
    opening.channel = GLITCH_MIXED_DOWN;
    if (at->best.model.gain == 0 && at->pair->reference->channels > 1) {
        search_near(at, opening);
    } else if (model->gain == 0 && at->pair->reference->channels == 2 &&
               model->channel != GLITCH_MIXED_DOWN && at->best.left.least > COVERED_SHARE) {
        opening.channel = !model->channel; /* one side may be much like the other, a little later */
        search_near(at, opening);
    }
    offer_other_channels(at, is_under_way && !fits(at) ? *model : at->best.model);
    if (at->best.left.least > COVERED_SHARE && (!is_under_way || model->echo_gain != 0))
        search_second_copy(at, at->best.model);
}

/* Fits the tone's sines anew. If one delay turns the old ones into those, that comes first. */
static void search_tone(search_room *at)
{
    const playback *model = at->query->model;
    playback fresh = *model;
    fresh.gain = 1;
    if (tone_refit(&fresh.tone, playback_position(model, at->window.first), model->step,
                   read_heard(at, at->window, at->pattern)) > clearly_less)
        return;
    if (model->gain != 0) /* the constant that was fitted may be a filter's tail */
        fresh.tone.offset = model->tone.offset * model->gain;
    offer(at, playback_delayed(*model, tone_delay(&model->tone, &fresh.tone) / model->step),
          clearly_less);
    offer(at, fresh, clearly_less / 2);
}

static void search_window(search_room *at)
{
    const search_query *query = at->query;
    const playback waited = playback_delayed(*query->model, (double)query->lost_frames);
    const bool is_under_way =
        playback_is_under_way(at->pair, query->model, at->window.first - query->lost_frames);
    at->may_invert = !is_under_way;
    offer(at, query->likely, clearly_less);
    if (!at->pair->reference && at->now < SHORT) {
        search_tone(at);
        return;
    }
    if (is_under_way)
        offer(at, waited, clearly_less);
    /* Of a tone, or through a codec or a filter, a short piece fits in many places. */
    if (at->now > LONG && (at->pair->is_altered || !at->pair->reference))
        return;
    if (is_under_way) {
        offer(at, *query->model, clearly_less);
        search_near(at, *query->model);
    }
    if (is_under_way && query->lost_frames > scales[at->now].reach / 2)
        search_near(at, waited);
    if (at->now < SHORT)
        search_reference(at, is_under_way &&
                                 playback_is_under_way(at->pair, query->model, at->window.first));
}

/* In a pure note, a second copy is told from a jump only by where it comes in. */
static bool finds_entering_copy(search_room *at)
{
    const playback *model = at->query->model;
    if (!at->pair->reference || model->gain == 0 || model->echo_gain != 0 ||
        playback_position(model, at->query->outlier - scales[LONG].reach) >
            (double)at->pair->sounding.first)
        return false;
    at->now = LONG;
    at->window = span_from(at->query->outlier - MARGIN_FRAMES, STEP_FRAMES);
    at->best = judge(at, model);
    search_second_copy(at, *model);
    return at->best.model.echo_gain != 0 && at->best.left.least < scales[MIDDLE].max_share;
}

/* The share of the sound in `span` that its own copy from `unit` frames before leaves, as it is or
 * in its slope. The sound is the recording, or with `model` the source. */
static double change_over(const search_room *at, const playback *model, thock_span span,
                          int64_t unit)
{
    view_room room;
    thock_span before = thock_span_shifted(span, -unit);
    view seen =
        model ? (view){playback_render(at->pair, model, span, room.heard),
                       playback_render(at->pair, model, before, room.expected)}
              : (view){read_heard(at, span, room.heard), read_heard(at, before, room.expected)};
    energies plain = energies_in(seen, span, 0), slope = energies_in(seen, span, 1);
    double share =
        fmin(error_at_gain(plain, 1) / plain.heard, error_at_gain(slope, 1) / slope.heard);
    return fmin(share, 1) + EXACT_SHARE;
}

/* Where the recording repeats its last `unit` frames, from the point at which the model fails. A
 * held note repeats too, but it did so before that point, and so does `source`. */
static thock_span follow_repeat(search_room *at, const playback *source, int64_t unit)
{
    const playback *model = at->query->model;
    const thock_span near = {at->query->outlier - 3 * BLOCK_FRAMES / 2,
                             at->query->outlier + SIDE_FRAMES};
    view_room room;
    view seen = view_read(at->pair, model, near, &room);
    thock_signal copy =
        thock_signal_shifted(read_heard(at, thock_span_shifted(near, -unit), at->pattern), unit);
    thock_span span = span_from(
        splice_through((splice){0}, seen.heard, seen.expected, copy, at->query->usual.emphasis)
            .frame,
        0);
    at->window = span_from(span.first, earlier(unit, STEP_FRAMES));
    if (is_covered(at->pair, seen, (thock_span){span.first - BLOCK_FRAMES / 2, span.first}) ||
        variance_of(read_heard(at, at->window, at->pattern)) <
            search_floor(at->pair, &at->query->usual))
        return span;
    /* A tone that repeats whole cycles has not changed. */
    if (!at->pair->reference && change_over(at, source, at->window, unit) < ALTERED_SHARE)
        return span;
    double most =
        fmin(change_over(at, NULL, (thock_span){span.first - BLOCK_FRAMES, span.first}, unit),
             judge(at, model).left.least);
    for (bool goes_on = true; goes_on && span.end < at->pair->recording->frames;
         span.end += SIDE_FRAMES) {
        thock_span last = {later(span.first + CELL_FRAMES / 4, span.end - BLOCK_FRAMES),
                           span.end + SIDE_FRAMES};
        thock_span newest = {later(last.first, span.end), last.end};
        goes_on = CONTRAST * fmax(change_over(at, NULL, last, unit),
                                  change_over(at, NULL, newest, unit) / 2) <
                  fmin(most, change_over(at, source, last, unit));
    }
    return span;
}

/* A single repeat is left to be found as a jump. */
static void search_repeat(search_room *at, search_finding *found)
{
    at->may_invert = false;
    for (at->now = MIDDLE; at->now >= LONG && !found->repeat_frames; at->now--) {
        thock_span span = span_from(at->query->outlier + CELL_FRAMES, scales[at->now].frames);
        thock_span past = {span.first - scales[at->now].reach - 1, span.end - SIDE_FRAMES + 1};
        peak_list units = {0};
        correlate(at, read_heard(at, span, at->pattern), read_heard(at, past, at->field), true,
                  &units);
        for (const peak *unit = units.items; unit < units.items + units.count; unit++) {
            span = follow_repeat(at, &found->model, unit->delay);
            if (span.end - span.first >= later(2 * unit->delay, BLOCK_FRAMES) &&
                span.end > at->query->outlier + unit->delay &&
                (!found->repeat_frames ||
                 thock_span_frames(span) > thock_span_frames(found->span))) {
                found->span = span;
                found->repeat_frames = unit->delay;
            }
        }
    }
}

search_finding search_after(search_room *room, const search_query *query)
{
    const int64_t first = query->outlier + CELL_FRAMES, frames = query->pair->recording->frames;
    search_finding found = {.model = *query->model};
    room->query = query;
    room->pair = query->pair;
    if (finds_entering_copy(room))
        return (search_finding){{first, room->window.end}, .model = room->best.model};
    for (room->now = LONG; room->now <= (query->is_quick ? LONG : SHORT); room->now++) {
        room->window = (thock_span){first, earlier(first + scales[room->now].frames, frames)};
        if (thock_span_frames(room->window) < SIDE_FRAMES ||
            CONTRAST * variance_of(read_heard(room, room->window, room->pattern)) <
                search_floor(room->pair, &query->usual))
            continue;
        const candidate holder = room->best = judge(room, &found.model);
        room->tied.gain = 0;
        if (!holder.is_usual)
            search_window(room);
        /* A long window leaves less to chance. */
        double contrast = room->now == LONG ? CONTRAST : square(CONTRAST);
        if (fits(room) && contrast * room->best.left.product < holder.left.product)
            found = (search_finding){room->window, room->best.model, .tied = room->tied};
    }
    if (query->seeks_repeat && query->model->gain != 0)
        search_repeat(room, &found);
    return found;
}
