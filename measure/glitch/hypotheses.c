/* Hypotheses come from correlation with the source. One's cost in a cell is the logarithm of its
 * error over the present model's, which needs no knowledge of the path's noise, and a voice on top
 * costs all alike. Viterbi's algorithm finds the sequence of least cost, changes included. */
#include "measure/glitch/hypotheses.h"

#include "calib/support/units.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/predictor.h"
#include "measure/dsp/rank.h"

#include <float.h>
#include <stdlib.h>

enum {
    MAX_HYPOTHESES = 16,
    MAX_CELLS = VIEW_FRAMES / CELL_FRAMES,
    MAX_LAGS = 2 * SEARCH_REACH_FRAMES + 1,
    /* A long pattern tells near ties apart, and a short one fits in before the next fault. */
    LONG_FRAMES = 6144,
    MIDDLE_FRAMES = LONG_FRAMES / 8,
    SHORT_FRAMES = MIDDLE_FRAMES / 8,
};

static const double clearly_less = 0.7;

typedef struct {
    playback model;
    bool was_sought; /* it is the best of many tries, so it has more to prove */
    view seen;
} hypothesis;

struct hypotheses {
    const change_query *query;
    const comparison *pair;
    thock_span span;                  /* that is being searched for */
    hypothesis items[MAX_HYPOTHESES]; /* the first is the present model */
    size_t count;
    double whole_step; /* without drift, so that a search needs no interpolation */
    thock_correlator *short_plan, *long_plan;
    float heard[VIEW_FRAMES], expected[MAX_HYPOTHESES][VIEW_FRAMES];
    float pattern[VIEW_FRAMES], field[VIEW_FRAMES + MAX_LAGS], scores[MAX_LAGS];
};

hypotheses *hypotheses_create(void)
{
    hypotheses *room = calloc(1, sizeof *room);
    if (!room)
        return NULL;
    room->short_plan = thock_correlator_create(MIDDLE_FRAMES, MAX_LAGS / 4 + 1);
    room->long_plan = thock_correlator_create(LONG_FRAMES, MAX_LAGS);
    if (room->short_plan && room->long_plan)
        return room;
    hypotheses_destroy(room);
    return NULL;
}

void hypotheses_destroy(hypotheses *room)
{
    if (room) {
        thock_correlator_destroy(room->short_plan);
        thock_correlator_destroy(room->long_plan);
    }
    free(room);
}

typedef struct {
    int64_t delay;
    double score; /* minus the share that it leaves unexplained, which the distance raises */
} match;

enum { PLAIN, FLATTENED, SPECTRA, MAX_DELAYS = 2 * SPECTRA };

/* The best two as the sound is, which stands up to noise, and with its spectrum flattened, which
 * tells one cycle of a note from the next. Each upright, and then inverted. */
typedef struct {
    match items[SPECTRA][2][2];
    size_t counts[SPECTRA][2];
} matches;

/* Half a cycle from the truth, a steady note passes for its own inverse. */
static bool may_be_inverted(const hypotheses *at)
{
    return at->pair->reference && (!at->query->has_place || at->query->absent_frames > VIEW_FRAMES);
}

/* Keeps the peaks of the normalised correlation. */
static void keep_peaks(hypotheses *at, thock_signal pattern, thock_signal field,
                       int64_t least_delay, match best[2][2], size_t counts[2])
{
    const double tie = 0.003; /* in a loop or a held note, the nearest delay is the likeliest */
    double pattern_energy = thock_signal_energy(pattern);
    double energy = FLT_EPSILON * thock_signal_energy(field); /* the transform's rounding */
    if (pattern_energy == 0 || energy == 0)
        return;
    thock_signal scores = {at->scores, field.first - pattern.first,
                           field.count - pattern.count + 1};
    thock_correlator_run(scores.count > MAX_LAGS / 4 + 1 ? at->long_plan : at->short_plan, pattern,
                         field, scores);
    bool takes_inverted = !least_delay && may_be_inverted(at);
    double before = 1, share = 1;
    energy += thock_dot(field.samples, field.samples, pattern.count - 1);
    for (size_t i = 0; i < scores.count; i++) {
        double score = scores.samples[i];
        energy += square(field.samples[i + pattern.count - 1]);
        double after = energy > 0 && (score > 0 || takes_inverted)
                           ? score * score / (pattern_energy * energy)
                           : 0;
        energy -= square(field.samples[i]);
        int64_t delay = 1 - scores.first - (int64_t)i;
        if (CONTRAST * share > 1 && share > before && share >= after &&
            llabs(delay) >= least_delay) {
            double peak = share - square(after - before) / (8 * (before - 2 * share + after));
            double distance = fmin((double)llabs(delay) / SEARCH_REACH_FRAMES, 1);
            match next = {delay, -(fmax(1 - peak, 0) + tie) * (1 + distance)};
            bool is_inverted = scores.samples[i - 1] < 0;
            counts[is_inverted] =
                THOCK_KEEP_BEST(best[is_inverted], counts[is_inverted], 2, next, score);
        }
        before = share;
        share = after;
    }
}

/* The model, `delay` later than on the nearest whole frame. */
static playback moved(const hypotheses *at, playback model, int64_t delay)
{
    model.position = round(playback_position(&model, at->span.first));
    model.frame = at->span.first;
    model.position -= (double)delay * at->whole_step;
    return model;
}

/* Adds the delays of `model` around `centre` at which it is most like `wanted`. */
static void correlate(hypotheses *at, thock_signal wanted, const playback *model, int64_t centre,
                      int64_t least_delay, bool also_plain, matches *found)
{
    const double floor_share = 1e-4;
    thock_span span = thock_signal_span(wanted);
    thock_signal pattern = {at->pattern, span.first, wanted.count};
    thock_signal_fill(pattern, wanted);
    int64_t reach = SEARCH_REACH_FRAMES / (wanted.count <= SHORT_FRAMES ? 4 : 1);
    thock_span around = thock_span_widened(thock_span_shifted(span, -centre), reach);
    playback whole = moved(at, *model, 0);
    whole.step = at->whole_step;
    thock_signal field = playback_render(at->pair, &whole, around, at->field);
    if (also_plain)
        keep_peaks(at, pattern, field, least_delay, found->items[PLAIN], found->counts[PLAIN]);
    predictor flattener = predictor_fit(pattern, floor_share, at->scores);
    predictor_whiten(&flattener, pattern);
    predictor_whiten(&flattener, field);
    span.first += PREDICTOR_ORDER;
    around.first += PREDICTOR_ORDER;
    keep_peaks(at, thock_signal_view(pattern, span), thock_signal_view(field, around), least_delay,
               found->items[FLATTENED], found->counts[FLATTENED]);
}

static int compare_distances(const void *left, const void *right)
{
    int64_t a = llabs(*(const int64_t *)left), b = llabs(*(const int64_t *)right);
    return (a > b) - (a < b);
}

/* The distinct delays, the nearest first, so that it wins a tie. */
static size_t list_delays(const matches *found, bool inverted, int64_t delays[MAX_DELAYS])
{
    size_t count = 0;
    for (size_t kind = 0; kind < SPECTRA; kind++)
        for (size_t i = 0; i < found->counts[kind][inverted]; i++) {
            bool is_new = true;
            for (size_t k = 0; k < count; k++)
                is_new &= llabs(delays[k] - found->items[kind][inverted][i].delay) > 1;
            if (is_new)
                delays[count++] = found->items[kind][inverted][i].delay;
        }
    qsort(delays, count, sizeof *delays, compare_distances);
    return count;
}

static void add(hypotheses *at, const playback *model, bool was_sought)
{
    thock_span window = at->query->window;
    if (at->count == MAX_HYPOTHESES)
        return;
    view seen = {{at->heard, window.first, thock_span_frames(window)},
                 playback_render(at->pair, model, window, at->expected[at->count])};
    at->items[at->count++] = (hypothesis){*model, was_sought, seen};
}

static thock_signal heard_in(const hypotheses *at)
{
    return thock_signal_view(at->items[0].seen.heard, at->span);
}

/* The one that plays the source and, given the right gain, would fit best; NULL if none does. */
static const hypothesis *closest(const hypotheses *at)
{
    const hypothesis *best = NULL;
    double least = INFINITY;
    for (const hypothesis *next = at->items; next < at->items + at->count; next++) {
        double error = error_at_best_gain(energies_in(next->seen, at->span, 0));
        if (next->model.gain != 0 && error < clearly_less * least) {
            least = error;
            best = next;
        }
    }
    return best;
}

/* Takes a model that leaves at most this share of the least error so far, in level or in slope. If
 * it must beat `filtered`, that counts as it would sound through the best smooth filter. */
static void offer(hypotheses *at, const playback *model, double error_share,
                  const hypothesis *filtered)
{
    view_room room;
    view seen = view_read(at->pair, model, thock_span_widened(at->span, 1), &room);
    for (int emphasis = 0; emphasis <= 1; emphasis++) {
        double least =
            filtered ? error_at_best_filter(filtered->seen, at->span, emphasis) : INFINITY;
        for (size_t i = 0; i < at->count; i++)
            least = fmin(least, energies_in(at->items[i].seen, at->span, emphasis).error);
        if (energies_in(seen, at->span, emphasis).error < error_share * least) {
            add(at, model, true);
            return;
        }
    }
}

static void offer_fitted(hypotheses *at, playback model)
{
    if (fit_afresh(at->pair, &model, at->span) &&
        (model.gain * at->query->model->gain > 0 || may_be_inverted(at)))
        offer(at, &model, clearly_less, NULL);
}

/* Whether some hypothesis leaves little more than the usual error, or than a filter would. */
static bool is_explained(const hypotheses *at)
{
    const usual_error *usual = &at->query->usual;
    for (size_t i = 0; i < at->count; i++) {
        energies sums = energies_in(at->items[i].seen, at->span, usual->emphasis);
        if (sums.error <= CONTRAST * clearly_less * usual_error_in(usual, sums) &&
            !is_covered(at->pair, at->items[i].seen, at->span))
            return true;
    }
    return at->pair->is_altered && at->query->present->gain != 0 &&
           is_filtered_copy(at->items[0].seen, at->span) &&
           2 * error_at_best_filter(at->items[0].seen, at->span, 1) <
               energies_in(at->items[0].seen, at->span, 1).heard;
}

static void offer_matches(hypotheses *at, const playback *model, const matches *found)
{
    int64_t delays[MAX_DELAYS];
    for (int inverted = 0; inverted <= 1; inverted++)
        for (size_t i = 0, count = list_delays(found, inverted, delays); i < count; i++)
            offer_fitted(at, moved(at, *model, delays[i]));
}

static void search_near(hypotheses *at, playback model)
{
    matches found = {0};
    correlate(at, heard_in(at), &model, 0, 0, true, &found);
    offer_matches(at, &model, &found);
}

/* Outwards from `model` through the whole reference, while *frames_left lasts. */
static void search_far(hypotheses *at, const playback *model, int64_t *frames_left)
{
    const double good_score = -0.01;
    int64_t ahead = (int64_t)(playback_position(model, at->span.first) / model->step);
    int64_t length = (int64_t)((double)at->pair->reference->frames / model->step);
    thock_span possible = thock_span_widened((thock_span){ahead - length, ahead}, MAX_LAGS / 2);
    matches found = {0};
    for (int64_t tile = 0; *frames_left > 0; tile++) {
        int64_t away = (tile + 1) / 2 * (MAX_LAGS - 3), centre = tile % 2 ? away : -away;
        bool has_found = false;
        for (int inverted = 0; inverted <= 1; inverted++)
            has_found |= found.counts[FLATTENED][inverted] &&
                         found.items[FLATTENED][inverted][0].score > good_score;
        if (has_found || away > later(-possible.first, possible.end))
            break;
        if (centre < possible.first || centre > possible.end)
            continue;
        correlate(at, heard_in(at), model, centre, 0, false, &found);
        *frames_left -= MAX_LAGS;
    }
    offer_matches(at, model, &found);
}

/* A second copy shows in what the first leaves over. */
static void search_second_copy(hypotheses *at, const hypothesis *first)
{
    const int64_t least_gap_frames = 48; /* a nearer copy is heard as a filter */
    float samples[VIEW_FRAMES];
    thock_signal rest = {samples, at->span.first, thock_span_frames(at->span)};
    thock_signal_fill(rest, first->seen.heard);
    thock_signal_add(rest, first->seen.expected, -1);
    matches found = {0};
    int64_t delays[MAX_DELAYS];
    correlate(at, rest, &first->model, 0, least_gap_frames, true, &found);
    for (size_t i = 0, count = list_delays(&found, false, delays); i < count; i++) {
        playback both = playback_delayed(first->model, fmin((double)delays[i], 0));
        both.echo_frames = fabs((double)delays[i]);
        both.echo_gain = 1;
        if (fit_afresh(at->pair, &both, at->span) && fabs(log(both.echo_gain)) < log(CONTRAST))
            offer(at, &both, 1 / CONTRAST, first);
    }
}

static void offer_other_channels(hypotheses *at, playback own)
{
    const int count = at->pair->reference->channels;
    for (int channel = GLITCH_MIXED_DOWN; count > 1 && channel < count; channel++) {
        playback other = own;
        other.channel = channel;
        bool goes_home = channel == at->pair->channel;
        if (channel != own.channel && fit_afresh(at->pair, &other, at->span))
            offer(at, &other, goes_home ? clearly_less : COVERED_SHARE,
                  goes_home ? NULL : closest(at));
    }
}

/* Fits the tone's sines anew. If one delay turns the old ones into those, that comes first. */
static void search_tone(hypotheses *at)
{
    const playback *model = at->query->model;
    playback fresh = *model;
    fresh.gain = 1;
    double position = playback_position(&fresh, at->span.first);
    if (tone_fit(&fresh.tone, position, fresh.step, heard_in(at)) > clearly_less)
        return;
    if (at->query->has_place) {
        fresh.tone.offset =
            model->tone.offset * model->gain; /* not a filter's tail after a break */
        offer_fitted(at,
                     playback_delayed(*model, tone_delay(&model->tone, &fresh.tone) / model->step));
    }
    offer(at, &fresh, clearly_less / (at->query->has_place ? 2 : 1), NULL);
}

static bool is_unexplained(const hypotheses *at)
{
    const hypothesis *best = closest(at);
    return !best || is_covered(at->pair, best->seen, at->span);
}

static void search_reference(hypotheses *at, bool is_long)
{
    const change_query *query = at->query;
    playback opening = *query->model; /* as if a play began at the departure */
    opening.frame = query->departure;
    opening.position = (double)at->pair->sounding.first;
    opening.gain = copysign(1, opening.gain);
    opening.echo_gain = 0;
    if (query->has_place)
        offer_other_channels(at, *query->model);
    if (!query->has_place || is_unexplained(at))
        search_near(at, opening);
    if (!is_long)
        return;
    playback mix = opening;
    mix.channel = GLITCH_MIXED_DOWN;
    if (!closest(at) && opening.channel != mix.channel && at->pair->reference->channels > 1)
        search_near(at, mix);
    if (is_unexplained(at))
        search_far(at, query->has_place ? query->model : &opening, query->far_frames);
    else if (!query->has_place) /* a slow start is heard late, and fits in many places */
        search_far(at, &opening, &(int64_t){8 * MAX_LAGS});
    if (!query->has_place && closest(at))
        offer_other_channels(at, closest(at)->model);
    if (closest(at) && closest(at)->model.echo_gain == 0 && is_unexplained(at))
        search_second_copy(at, closest(at));
}

/* Some drivers hold the last value. A clipped crest does too, while the source goes beyond it. */
static void offer_held_value(hypotheses *at)
{
    playback held = {.step = 1, .held = heard_in(at).samples[0]};
    thock_signal due = thock_signal_view(at->items[0].seen.expected, at->span);
    bool falls_short = false;
    for (size_t i = 0; i < due.count; i++)
        falls_short |= due.samples[i] * held.held < square(held.held) / 2;
    if (falls_short)
        offer(at, &held, COVERED_SHARE / CONTRAST, NULL);
}

static void search_span(hypotheses *at, int64_t first, int64_t frames)
{
    const change_query *query = at->query;
    at->span = thock_span_overlap(span_from(first, frames), query->window);
    bool is_audible = square(thock_signal_peak(heard_in(at))) >= at->pair->audible_power;
    if (thock_span_frames(at->span) < 2 * CELL_FRAMES || is_explained(at) ||
        (!query->has_place && !is_audible))
        return;
    if (closest(at))
        offer_fitted(at, closest(at)->model);
    if (!at->pair->reference && frames > SHORT_FRAMES)
        search_tone(at);
    /* The faint tail that a filter leaves is much like the sound itself, a little later. */
    if (is_explained(at) || !is_audible)
        return;
    if (query->has_place)
        search_near(at, *query->model);
    if (query->has_place && query->absent_frames > SEARCH_REACH_FRAMES / 4)
        search_near(at, playback_delayed(*query->model, (double)query->absent_frames));
    if (frames == SHORT_FRAMES && query->has_place)
        offer_held_value(at);
    else if (at->pair->reference && frames > SHORT_FRAMES)
        search_reference(at, frames == LONG_FRAMES);
}

static thock_span cell_span(const hypotheses *at, size_t cell)
{
    return span_from(at->query->window.first + (int64_t)cell * CELL_FRAMES, CELL_FRAMES);
}

/* A change of gain is no change of hypothesis, so each may take its own, at a price. */
static double cell_error(const hypothesis *next, thock_span span, double emphasis)
{
    energies sums = energies_in(next->seen, span, emphasis);
    double error = sums.error;
    if (next->model.gain != 0 && sums.expected > 0)
        error =
            fmin(error, 2 * error_at_gain(sums, clamp(best_gain(sums), 1 / CONTRAST, CONTRAST)));
    return error + 10 * FINEST_SHARE * sums.heard + square(FLT_EPSILON) * CELL_FRAMES;
}

/* A hypothesis must do better both as it is and under the emphasis, which is returned: by chance it
 * often does one. Where the source is silent it ties with its absence: the model is preferred
 * then, and any other delay comes last. */
static double find_costs(hypotheses *at, size_t cell_count, double costs[][MAX_HYPOTHESES])
{
    const double sought_cost = 0.4, absence_cost = 0.005;
    view best = at->items[0].seen;
    best.expected.samples = at->pattern;
    for (size_t cell = 0; cell < cell_count; cell++) {
        size_t least = 0;
        for (size_t i = 0; i < at->count; i++) {
            costs[cell][i] = cell_error(&at->items[i], cell_span(at, cell), 0);
            least = costs[cell][i] < costs[cell][least] ? i : least;
        }
        thock_signal_fill(thock_signal_view(best.expected, cell_span(at, cell)),
                          at->items[least].seen.expected);
    }
    double emphasis = best_emphasis(best);
    for (size_t cell = 0; cell < cell_count; cell++) {
        double plain = costs[cell][0];
        double emphasized = cell_error(&at->items[0], cell_span(at, cell), emphasis);
        for (size_t i = 0; i < at->count; i++) {
            const hypothesis *next = &at->items[i];
            double ratio = cell_error(next, cell_span(at, cell), emphasis) / emphasized;
            double price = next->model.gain == 0                ? absence_cost
                           : i && at->query->present->gain != 0 ? 2 * absence_cost
                                                                : 0;
            costs[cell][i] =
                log(fmax(costs[cell][i] / plain, ratio)) + (next->was_sought ? sought_cost : price);
        }
    }
    return emphasis;
}

/* The frame near `frame` at which a splice from one to the other leaves the least error. */
static int64_t best_splice(view before, view after, int64_t frame, double emphasis)
{
    thock_span inside = {before.heard.first + 1, thock_signal_span(before.heard).end};
    thock_span near = thock_span_overlap(thock_span_around(frame, 2 * CELL_FRAMES), inside);
    double excess = 0, least = INFINITY;
    int64_t best = later(frame, inside.first);
    for (int64_t at = near.first; at < near.end; at++) {
        const float *heard = &before.heard.samples[at - before.heard.first];
        const float *old = &before.expected.samples[at - before.heard.first];
        const float *fresh = &after.expected.samples[at - before.heard.first];
        double old_past = emphasis * (heard[-1] - old[-1]);
        double new_error = square(heard[0] - fresh[0] - emphasis * (heard[-1] - fresh[-1]));
        double cost = excess + square(heard[0] - fresh[0] - old_past) - new_error;
        if (cost < least || (cost == least && at <= frame)) {
            least = cost;
            best = at;
        }
        excess += square(heard[0] - old[0] - old_past) - new_error;
    }
    return best;
}

static const playback *choose(hypotheses *at, int64_t *frame)
{
    const double change_cost = 4;
    double costs[MAX_CELLS][MAX_HYPOTHESES] = {{0}}, totals[MAX_HYPOTHESES] = {0};
    size_t cell_count = (at->items[0].seen.heard.count + CELL_FRAMES - 1) / CELL_FRAMES, first = 0;
    double emphasis = find_costs(at, cell_count, costs);
    /* From the last cell back, totals[i] is the least cost of the rest for one that starts as i. */
    for (size_t cell = cell_count; cell-- > 0;) {
        size_t least = 0;
        for (size_t i = 0; i < at->count; i++) {
            totals[i] += costs[cell][i];
            least = totals[i] < totals[least] ? i : least;
        }
        double changed = totals[least] + change_cost;
        if (changed < totals[0]) {
            first = least;
            *frame = cell_span(at, cell).first;
        }
        for (size_t i = 0; i < at->count; i++)
            totals[i] = fmin(totals[i], changed);
    }
    if (!first)
        return NULL;
    *frame = best_splice(at->items[0].seen, at->items[first].seen, *frame, emphasis);
    return &at->items[first].model;
}

const playback *find_change(hypotheses *room, const change_query *query, int64_t *frame)
{
    room->query = query;
    room->pair = query->pair;
    room->count = 0;
    const glitch_audio *reference = room->pair->reference;
    room->whole_step = reference ? reference->sample_rate / room->pair->recording->sample_rate
                                 : query->model->step;
    glitch_read(room->pair->recording, room->pair->channel, query->window, room->heard);
    add(room, query->present, false);
    if (query->present->gain != 0)
        add(room, &(playback){.step = 1}, false);
    for (size_t i = 0; i < query->likely_count; i++)
        add(room, &query->likely[i], false);
    /* The silence before a new sound is all that tells one cycle of its first note from the next.
     */
    int64_t first = query->departure + CELL_FRAMES;
    bool is_onset = room->pair->reference && !query->has_place && query->present->gain == 0;
    first -= is_onset ? MIDDLE_FRAMES / 2 : 0;
    if (query->searches) {
        search_span(room, first, LONG_FRAMES);
        search_span(room, first, MIDDLE_FRAMES);
        search_span(room, first, SHORT_FRAMES);
    }
    return room->count > 1 ? choose(room, frame) : NULL;
}
