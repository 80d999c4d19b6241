#include "measure/glitch/reference/rivals.h"

#include "measure/glitch/reference/fit.h"

#include <math.h>
#include <stdlib.h>

enum { MIN_ECHO_FRAMES = 48 };

/* Each search starts at the departure. A long one tells near ties apart, and a short one fits in
 * before the next fault. */
enum { LONG_FRAMES = 6144, MIDDLE_FRAMES = 768, SHORT_FRAMES = 96 };

typedef struct {
    rivals *field;
    const rival_query *query;
    const comparison *pair;
    thock_span span;
} search;

rivals *rivals_create(void)
{
    rivals *field = calloc(1, sizeof *field);
    if (field)
        field->finder = matcher_create();
    if (field && field->finder)
        return field;
    free(field);
    return NULL;
}

void rivals_destroy(rivals *field)
{
    if (field)
        matcher_destroy(field->finder);
    free(field);
}

static void add(const search *at, const playback *model, bool was_sought)
{
    rivals *field = at->field;
    thock_span window = at->query->window;
    if (field->count == MAX_RIVALS)
        return;
    view seen = {{field->heard, window.first, thock_span_frames(window)},
                 playback_render(at->pair, model, window, field->expected[field->count])};
    field->items[field->count++] = (rival){*model, was_sought, seen};
}

static double least_error(const search *at, double emphasis)
{
    double least = INFINITY;
    for (size_t i = 0; i < at->field->count; i++)
        least = fmin(least, energies_in(at->field->items[i].seen, at->span, emphasis).error);
    return least;
}

/* Takes a model that leaves at most this share of the least error so far, in level or in slope. So
 * of two that tie, the one that was offered first stands. */
static void offer(const search *at, const playback *model, double error_share)
{
    view_room room;
    view seen = view_read(at->pair, model, thock_span_widened(at->span, 1), &room);
    if (energies_in(seen, at->span, 0).error < error_share * least_error(at, 0) ||
        energies_in(seen, at->span, 1).error < error_share * least_error(at, 1))
        add(at, model, true);
}

static const double clearly_less = 0.7;

/* Half a cycle from the truth, a steady note passes for its own inverse. */
static bool may_be_inverted(const search *at)
{
    return at->pair->reference && (!at->query->has_place || at->query->absent_frames > VIEW_FRAMES);
}

static void offer_fitted(const search *at, playback model)
{
    if (fit_afresh(at->pair, &model, at->span) &&
        (model.gain * at->query->home->gain > 0 || may_be_inverted(at)))
        offer(at, &model, clearly_less);
}

/* The rival that plays the source and, given the right gain, would fit best; NULL if none does. */
static const rival *closest_rival(const search *at)
{
    const rival *best = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < at->field->count; i++) {
        const rival *next = &at->field->items[i];
        double error = error_at_best_gain(energies_in(next->seen, at->span, 0));
        if (next->model.gain != 0 && error < clearly_less * least) {
            least = error;
            best = next;
        }
    }
    return best;
}

/* Whether some rival leaves no more than this many times the usual error, and nothing to hear. */
static bool is_explained(const search *at, double times_usual)
{
    const usual_error *usual = &at->query->usual;
    for (size_t i = 0; i < at->field->count; i++) {
        view seen = at->field->items[i].seen;
        energies sums = energies_in(seen, at->span, usual->emphasis);
        if (sums.error <= times_usual * usual_error_in(usual, sums) &&
            !is_covered(at->pair, seen, at->span))
            return true;
    }
    return false;
}

static thock_signal heard_in(const search *at)
{
    return thock_signal_view(at->field->items[0].seen.heard, at->span);
}

static bool is_new_match(const matches *found, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (found->items[i].cost > 0 &&
            llabs(found->items[i].delay_frames - found->items[index].delay_frames) <= 1)
            return false;
    return found->items[index].cost > 0;
}

/* Nearest first, so that the nearest wins a tie. */
static int compare_distances(const void *left, const void *right)
{
    int64_t a = llabs(((const match *)left)->delay_frames);
    int64_t b = llabs(((const match *)right)->delay_frames);
    return (a > b) - (a < b);
}

static void offer_matches(const search *at, const playback *model, matches found)
{
    qsort(found.items, MATCH_COUNT, sizeof *found.items, compare_distances);
    for (size_t i = 0; i < MATCH_COUNT; i++)
        if (is_new_match(&found, i))
            offer_fitted(at, playback_delayed(*model, (double)found.items[i].delay_frames));
}

static match_query query_near(const search *at)
{
    bool is_short = thock_span_frames(at->span) <= SHORT_FRAMES;
    return (match_query){.pattern = heard_in(at),
                         .delays = thock_span_around(0, MATCH_REACH_FRAMES / (is_short ? 4 : 1)),
                         .takes_inverted = may_be_inverted(at)};
}

static void search_near(const search *at, playback model)
{
    matches found = {0};
    find_matches(at->field->finder, at->pair, &model, query_near(at), &found);
    offer_matches(at, &model, found);
}

/* Outwards from `model` through the whole reference, while *frames_left lasts. */
static void search_far(const search *at, const playback *model, int64_t *frames_left)
{
    const double good_cost = 0.01;
    int64_t ahead = (int64_t)(playback_position(model, at->span.first) / model->step);
    int64_t length = (int64_t)((double)at->pair->reference->frames / model->step);
    thock_span possible = {ahead - length, ahead + (int64_t)thock_span_frames(at->span)};
    match_query query = query_near(at);
    matches found = {0};
    for (int64_t tile = 0; *frames_left > 0; tile++) {
        int64_t away = (tile + 1) / 2 * (2 * MATCH_REACH_FRAMES - 2);
        if (away > later(-possible.first, possible.end) + MATCH_REACH_FRAMES ||
            (found.items[2].cost > 0 && found.items[2].cost < good_cost))
            break;
        query.delays = thock_span_around(tile % 2 ? away : -away, MATCH_REACH_FRAMES);
        if (!thock_span_frames(thock_span_overlap(query.delays, possible)))
            continue;
        find_matches(at->field->finder, at->pair, model, query, &found);
        *frames_left -= 2 * MATCH_REACH_FRAMES;
    }
    offer_matches(at, model, found);
}

/* A second copy shows in what the first leaves over. */
static void search_second_copy(const search *at, const rival *first)
{
    const double max_gain_ratio = 5, error_share = 0.25;
    float samples[VIEW_FRAMES];
    match_query query = query_near(at);
    query.pattern.samples = samples;
    query.least_delay_frames = MIN_ECHO_FRAMES;
    query.takes_inverted = false;
    thock_signal_fill(query.pattern, first->seen.heard);
    thock_signal_add(query.pattern, first->seen.expected, -1);
    matches found = {0};
    find_matches(at->field->finder, at->pair, &first->model, query, &found);
    for (size_t i = 0; i < MATCH_COUNT; i++) {
        playback doubled = first->model;
        doubled.echo_frames = (double)found.items[i].delay_frames;
        doubled.echo_gain = 1;
        if (is_new_match(&found, i) && fit_afresh(at->pair, &doubled, at->span) &&
            fabs(log(doubled.echo_gain)) < log(max_gain_ratio))
            offer(at, &doubled, error_share);
    }
}

static void offer_other_channels(const search *at, playback model)
{
    int count = at->pair->reference->channels, own = model.channel;
    for (model.channel = GLITCH_MIXED_DOWN; count > 1 && model.channel < count; model.channel++)
        if (model.channel != own)
            offer_fitted(at, model);
}

/* The tone's sines are fitted anew. If one delay turns the old ones into those, that comes first.
 */
static void search_tone(const search *at)
{
    playback fresh = *at->query->home;
    fresh.gain = 1;
    double position = playback_position(&fresh, at->span.first);
    if (tone_fit(&fresh.tone, position, fresh.step, heard_in(at)) > clearly_less)
        return;
    if (at->query->has_place) {
        const playback *home = at->query->home;
        fresh.tone.offset = home->tone.offset * home->gain; /* not a filter's tail after a break */
        offer_fitted(at,
                     playback_delayed(*home, tone_delay(&home->tone, &fresh.tone) / home->step));
    }
    offer(at, &fresh, clearly_less / 2);
}

/* As if a play of the reference began at the departure. */
static playback fresh_play(const search *at)
{
    playback model = *at->query->home;
    model.frame = at->query->departure;
    model.position = (double)at->pair->sounding.first;
    model.gain = copysign(1, model.gain);
    model.echo_gain = 0;
    return model;
}

static void search_reference(const search *at, bool is_long)
{
    const rival_query *query = at->query;
    playback opening = fresh_play(at), mix = opening;
    mix.channel = GLITCH_MIXED_DOWN;
    if (query->has_place)
        offer_other_channels(at, *query->home);
    if (!query->has_place || query->absent_frames)
        search_near(at, opening);
    if (!query->has_place && !closest_rival(at) && opening.channel != mix.channel &&
        at->pair->reference->channels > 1)
        search_near(at, mix);
    if (!is_long)
        return;
    const rival *closest = closest_rival(at);
    if (query->far_frames && (!closest || is_covered(at->pair, closest->seen, at->span)))
        search_far(at, query->has_place ? query->home : &opening, query->far_frames);
    else if (closest && !query->has_place) /* a slow start is heard late, and fits in many places */
        search_far(at, &opening, &(int64_t){16 * MATCH_REACH_FRAMES});
    if (!query->has_place && closest_rival(at))
        offer_other_channels(at, closest_rival(at)->model);
    closest = closest_rival(at);
    if (closest && closest->model.echo_gain == 0 && is_covered(at->pair, closest->seen, at->span))
        search_second_copy(at, closest);
}

/* Some drivers hold the last value. A clipped crest does too, while the source goes beyond it. */
static void offer_held_value(const search *at)
{
    playback held = {.step = 1, .held = heard_in(at).samples[0]};
    view present = view_part(at->field->items[0].seen, at->span);
    for (size_t i = 0; i < present.heard.count; i++)
        if (present.expected.samples[i] * held.held < square(held.held) / 2) {
            offer(at, &held, square(clearly_less / 4));
            return;
        }
}

static void search_span(search *at, int64_t first, int64_t frames)
{
    const double times_usual = 3;
    const rival_query *query = at->query;
    at->span = thock_span_overlap(span_from(first, frames), query->window);
    bool is_audible = square(thock_signal_peak(heard_in(at))) >= at->pair->audible_power;
    if (thock_span_frames(at->span) < 2 * CELL_FRAMES || is_explained(at, times_usual) ||
        (!query->has_place && !is_audible))
        return;
    if (closest_rival(at))
        offer_fitted(at, closest_rival(at)->model);
    if (!at->pair->reference && frames > SHORT_FRAMES)
        search_tone(at);
    /* The faint tail that a filter leaves is much like the sound itself, a little later. */
    if (is_explained(at, times_usual) || !is_audible)
        return;
    if (query->has_place)
        search_near(at, *query->home);
    if (query->has_place && query->absent_frames > MATCH_REACH_FRAMES / 4)
        search_near(at, playback_delayed(*query->home, (double)query->absent_frames));
    if (frames == SHORT_FRAMES && query->has_place)
        offer_held_value(at);
    else if (at->pair->reference && frames > SHORT_FRAMES)
        search_reference(at, frames == LONG_FRAMES);
}

void rivals_gather(rivals *field, const rival_query *query)
{
    search at = {field, query, query->pair, query->window};
    glitch_read(at.pair->recording, at.pair->channel, query->window, field->heard);
    field->count = 0;
    add(&at, query->present, false);
    if (query->present->gain != 0)
        add(&at, &(playback){.step = 1}, false);
    for (size_t i = 0; i < query->likely_count; i++)
        add(&at, &query->likely[i], false);

    /* The silence before a new sound is all that tells one cycle of its first note from the next.
     */
    int64_t first = query->departure + CELL_FRAMES;
    bool is_onset = at.pair->reference && !query->has_place && query->present->gain == 0;
    search_span(&at, is_onset ? first - MIDDLE_FRAMES / 2 : first, LONG_FRAMES);
    search_span(&at, first, MIDDLE_FRAMES);
    search_span(&at, first, SHORT_FRAMES);
}
