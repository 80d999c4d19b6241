/* A run of taps: its beats, its pauses, and when it has seen enough. */
#include "calib/support/error.h"
#include "calib/support/units.h"
#include "calib/taps/tapping.h"

#include <stdlib.h>

enum { TRACKED_KEYS = 8 };

/* Start from {0}. */
typedef struct {
    struct key_state {
        int key;
        bool down;
        int64_t event_ns;
    } recent[TRACKED_KEYS];
    size_t count;
    bool pressed_before;
    int64_t press_ns;
} key_filter;

/* A switch bounces for a few ms, and some systems repeat a key as a release and a press. */
static const int64_t BOUNCE_NS = 30 * NS_PER_MS;
static const int64_t DOUBLE_TAP_NS = 200 * NS_PER_MS;

/* The key's entry, or the stalest one, emptied for it. */
static struct key_state *state_of(key_filter *filter, int key, int64_t at_ns)
{
    struct key_state *stalest = filter->recent;
    for (size_t i = 0; i < filter->count; i++) {
        if (filter->recent[i].key == key)
            return &filter->recent[i];
        if (filter->recent[i].event_ns < stalest->event_ns)
            stalest = &filter->recent[i];
    }
    if (filter->count < TRACKED_KEYS)
        stalest = &filter->recent[filter->count++];
    *stalest = (struct key_state){.key = key, .event_ns = at_ns - BOUNCE_NS};
    return stalest;
}

static bool is_tap(key_filter *filter, int key, bool down, int64_t at_ns)
{
    struct key_state *state = state_of(filter, key, at_ns);
    bool is_press = down && !state->down && at_ns - state->event_ns >= BOUNCE_NS;
    state->down = down;
    state->event_ns = at_ns;
    if (!is_press)
        return false;

    bool is_double = filter->pressed_before && at_ns - filter->press_ns < DOUBLE_TAP_NS;
    filter->pressed_before = true;
    filter->press_ns = at_ns;
    return !is_double;
}

static const thock_taps_config DEFAULTS = {
    .tempo_bpm = 100, .lookahead_ms = 250, .min_taps = 18, .max_bars = 15};
static const double MIN_TEMPO_BPM = 60, MAX_TEMPO_BPM = 160, MAX_LOOKAHEAD_MS = 10000;
static const double MS_PER_MINUTE = 60000;

/* A very steady player may stop at min_taps; a usual one taps a third more. */
static const double TIGHT_MARGIN_MS = 15, USUAL_MARGIN_MS = 30;
static const double USUAL_TAPS_FACTOR = 4.0 / 3;

static const double LAST_TAP_WAIT_BEATS = 0.5;
static const double MAX_FRACTION_BEFORE_DONE = 0.95;
static const int64_t REVIEW_INTERVAL_NS = 100 * NS_PER_MS;

struct thock_taps {
    thock_taps_config config;
    thock_taps_progress progress;
    key_filter keys;
    thock_tap_record record;

    /* The latest stretch. */
    int64_t origin_ns;
    int bars_before;

    /* From due to played, for each slot of the run. */
    double lateness_ms[THOCK_MAX_BARS * THOCK_BAR_SLOTS];

    /* What the latest review found. */
    int64_t reviewed_ns;
    thock_tap_match match;
    thock_tap_result fit;
    bool has_rhythm;
    double asynchronies_ms[THOCK_MAX_TAPS];
    bool used[THOCK_MAX_TAPS];
};

static thock_stretch *latest_stretch(thock_taps *taps)
{
    return &taps->record.stretches[taps->record.stretch_count - 1];
}

static int bars_in(int slots)
{
    return (slots + THOCK_BAR_SLOTS - 1) / THOCK_BAR_SLOTS;
}

static double beats_since_origin(const thock_taps *taps, int64_t at_ns)
{
    return ms_from_ns(at_ns - taps->origin_ns) / taps->record.beat_ms;
}

/* How many slots have begun by then, of at most `limit`. */
static int slots_begun(const thock_taps *taps, int64_t at_ns, int limit)
{
    return (int)clamp(floor(beats_since_origin(taps, at_ns)) + 1, 0, limit);
}

static void begin_stretch(thock_taps *taps, int64_t first_beat_ns)
{
    taps->origin_ns = taps->reviewed_ns = first_beat_ns;
    taps->progress.state = THOCK_TAPS_RUNNING;
    taps->record.stretches[taps->record.stretch_count++] = (thock_stretch){
        .slots = ((int)taps->config.max_bars - taps->bars_before) * THOCK_BAR_SLOTS,
        .first_tap = taps->record.tap_count,
    };
}

static thock_taps_config with_defaults(const thock_taps_config *config)
{
    thock_taps_config full = config ? *config : DEFAULTS;
    full.tempo_bpm = full.tempo_bpm != 0 ? full.tempo_bpm : DEFAULTS.tempo_bpm;
    full.lookahead_ms = full.lookahead_ms != 0 ? full.lookahead_ms : DEFAULTS.lookahead_ms;
    full.min_taps = full.min_taps ? full.min_taps : DEFAULTS.min_taps;
    full.max_bars = full.max_bars ? full.max_bars : DEFAULTS.max_bars;
    return full;
}

thock_status thock_taps_create(const thock_taps_config *config, int64_t first_beat_ns,
                               thock_taps **taps, thock_error *error)
{
    if (!taps)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "thock_taps_create needs a place for the run.");
    *taps = NULL;
    thock_taps_config full = with_defaults(config);
    if (!(full.tempo_bpm >= MIN_TEMPO_BPM && full.tempo_bpm <= MAX_TEMPO_BPM))
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "Taps are measured at %.0f to %.0f bpm. Halve or double the tempo.",
                          MIN_TEMPO_BPM, MAX_TEMPO_BPM);
    if (!(full.lookahead_ms > 0 && full.lookahead_ms <= MAX_LOOKAHEAD_MS) ||
        full.min_taps < THOCK_MIN_TAPS || full.max_bars > THOCK_MAX_BARS)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "Give a lookahead of at most %.0f ms, at least %d taps and at most %d "
                          "bars, or 0 for their defaults.",
                          MAX_LOOKAHEAD_MS, THOCK_MIN_TAPS, THOCK_MAX_BARS);
    *taps = calloc(1, sizeof **taps);
    if (!*taps)
        return THOCK_OUT_OF_MEMORY(error);
    (*taps)->config = full;
    (*taps)->record.beat_ms = MS_PER_MINUTE / full.tempo_bpm;
    begin_stretch(*taps, first_beat_ns);
    return THOCK_OK;
}

void thock_taps_destroy(thock_taps *taps)
{
    free(taps);
}

static bool is_playing(const thock_taps *taps)
{
    return taps->progress.state == THOCK_TAPS_RUNNING || taps->progress.state == THOCK_TAPS_ENDING;
}

bool thock_taps_next_beat(const thock_taps *taps, int64_t after_ns, thock_beat *beat)
{
    const thock_stretch *stretch = &taps->record.stretches[taps->record.stretch_count - 1];
    if (!is_playing(taps))
        return false;
    int slot = after_ns < taps->origin_ns ? 0 : slots_begun(taps, after_ns, stretch->slots) - 1;
    for (; slot < stretch->slots; slot++) {
        int64_t due_ns = taps->origin_ns + ns_from_ms(slot * taps->record.beat_ms);
        if (due_ns > after_ns && thock_slot_has_beat(stretch, slot)) {
            *beat = (thock_beat){due_ns, (uint32_t)(slot % THOCK_BAR_SLOTS)};
            return true;
        }
    }
    return false;
}

void thock_taps_played(thock_taps *taps, int64_t due_ns, int64_t played_ns)
{
    double slot = round(beats_since_origin(taps, due_ns));
    if (slot >= 0 && slot < latest_stretch(taps)->slots)
        taps->lateness_ms[taps->bars_before * THOCK_BAR_SLOTS + (int)slot] =
            ms_from_ns(played_ns - due_ns);
}

bool thock_taps_key(thock_taps *taps, int key, bool down, int64_t at_ns)
{
    thock_tap_record *record = &taps->record;
    /* A press well before the first beat is the one that started the run. */
    if (!is_playing(taps) || !is_tap(&taps->keys, key, down, at_ns) ||
        beats_since_origin(taps, at_ns) < -0.5 || record->tap_count == THOCK_MAX_TAPS)
        return false;
    record->taps_ms[record->tap_count++] = ms_from_ns(at_ns - taps->origin_ns);
    latest_stretch(taps)->tap_count++;
    return true;
}

static void review(thock_taps *taps, int64_t now_ns)
{
    const thock_tap_record *record = &taps->record;
    latest_stretch(taps)->watched_ms = ms_from_ns(now_ns - taps->origin_ns);
    taps->reviewed_ns = now_ns;
    taps->match = thock_match_taps(record);

    const double *lateness_ms = taps->lateness_ms;
    for (size_t s = 0; s < record->stretch_count; s++) {
        const thock_stretch *stretch = &record->stretches[s];
        for (size_t i = stretch->first_tap; i < stretch->first_tap + stretch->tap_count; i++) {
            double tap_ms = record->taps_ms[i];
            int slot = thock_nearest_beat(stretch, record->beat_ms, tap_ms - taps->match.lag_ms);
            taps->asynchronies_ms[i] = tap_ms - slot * record->beat_ms - lateness_ms[slot];
        }
        lateness_ms += bars_in(stretch->slots) * THOCK_BAR_SLOTS;
    }
    double scratch[THOCK_MAX_TAPS];
    taps->has_rhythm =
        thock_fit_taps(taps->asynchronies_ms, record->tap_count, scratch, taps->used, &taps->fit);
    taps->progress.taps = record->tap_count;
    taps->progress.taps_in_rests = taps->has_rhythm && taps->match.rests_are_ignored;
}

static double usual_taps(const thock_taps *taps)
{
    return round(USUAL_TAPS_FACTOR * taps->config.min_taps);
}

static bool is_sure(const thock_taps *taps)
{
    const thock_tap_result *fit = &taps->fit;
    double needed_ms = (double)fit->used >= usual_taps(taps) ? USUAL_MARGIN_MS : TIGHT_MARGIN_MS;
    return taps->has_rhythm && taps->match.beat_is_clear && fit->used >= taps->config.min_taps &&
           fit->margin_ms <= needed_ms;
}

/* Stopping at the end of a bar lets the player hear that it is over. */
static void fix_end_if_due(thock_taps *taps, int64_t now_ns)
{
    thock_stretch *stretch = latest_stretch(taps);
    int promised =
        slots_begun(taps, now_ns + ns_from_ms(taps->config.lookahead_ms), stretch->slots);
    if (is_sure(taps))
        stretch->slots = bars_in(promised ? promised : 1) * THOCK_BAR_SLOTS;
    if (is_sure(taps) || promised >= stretch->slots - 1)
        taps->progress.state = THOCK_TAPS_ENDING;
}

static bool last_tap_is_in(thock_taps *taps, int64_t now_ns)
{
    if (taps->has_rhythm && taps->match.beat_is_clear && taps->match.bar == THOCK_BAR_UNKNOWN)
        return false;
    double lag_beats = taps->has_rhythm ? taps->match.lag_ms / taps->record.beat_ms : 0;
    int last_beat = latest_stretch(taps)->slots - 1 - (THOCK_BAR_SLOTS - THOCK_BAR_BEATS);
    return beats_since_origin(taps, now_ns) >= last_beat + lag_beats + LAST_TAP_WAIT_BEATS;
}

static double fraction_done(const thock_taps *taps, int64_t now_ns)
{
    if (taps->progress.state == THOCK_TAPS_DONE)
        return 1;
    double bars = taps->bars_before + beats_since_origin(taps, now_ns) / THOCK_BAR_SLOTS;
    double of_taps = taps->match.rests_are_ignored ? 0 : (double)taps->fit.used / usual_taps(taps);
    return fmin(fmax(bars / taps->config.max_bars, of_taps), MAX_FRACTION_BEFORE_DONE);
}

thock_taps_progress thock_taps_update(thock_taps *taps, int64_t now_ns)
{
    bool has_news = taps->record.tap_count != taps->progress.taps ||
                    now_ns - taps->reviewed_ns >= REVIEW_INTERVAL_NS;
    if (!is_playing(taps) || !has_news)
        return taps->progress;
    review(taps, now_ns);
    if (taps->progress.state == THOCK_TAPS_RUNNING)
        fix_end_if_due(taps, now_ns);
    if (taps->progress.state == THOCK_TAPS_ENDING && last_tap_is_in(taps, now_ns))
        taps->progress.state = THOCK_TAPS_DONE;
    taps->progress.fraction = fmax(taps->progress.fraction, fraction_done(taps, now_ns));
    return taps->progress;
}

void thock_taps_pause(thock_taps *taps, int64_t now_ns)
{
    if (!is_playing(taps))
        return;
    thock_stretch *stretch = latest_stretch(taps);
    stretch->slots = slots_begun(taps, now_ns, stretch->slots);
    if (stretch->slots == 0) {
        taps->record.tap_count -= stretch->tap_count;
        stretch->tap_count = 0;
    }
    review(taps, now_ns);
    taps->keys = (key_filter){0}; /* a release may go to another window */
    taps->progress.state = THOCK_TAPS_PAUSED;
}

void thock_taps_resume(thock_taps *taps, int64_t first_beat_ns)
{
    if (taps->progress.state != THOCK_TAPS_PAUSED)
        return;
    const thock_stretch *stretch = latest_stretch(taps);
    if (stretch->tap_count == 0)
        taps->record.stretch_count--;
    else
        taps->bars_before += bars_in(stretch->slots);

    if (taps->bars_before < (int)taps->config.max_bars) {
        begin_stretch(taps, first_beat_ns);
    } else {
        taps->progress.state = THOCK_TAPS_DONE;
        taps->progress.fraction = 1;
    }
}

thock_status thock_taps_result(const thock_taps *taps, thock_tap_result *result, thock_error *error)
{
    if (taps->progress.state != THOCK_TAPS_DONE)
        return THOCK_FAIL(error, THOCK_NOT_READY, "The run is not over yet. Keep tapping.");
    if (!taps->has_rhythm)
        return thock_no_rhythm(taps->record.tap_count, error);
    if (!taps->match.beat_is_clear)
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "The taps were steady, but do not show which beat they belong to. Tap "
                          "three beats and leave out the fourth: tap, tap, tap, rest.");
    if (taps->match.bar != THOCK_BAR_CONFIRMED)
        return THOCK_FAIL(error, THOCK_AMBIGUOUS,
                          "The taps did not stop with the beat, as if it reached you seconds "
                          "late. Try again, and stop when the beat stops. If this returns, use a "
                          "wired or built-in device: no offset makes up for so long a delay.");
    *result = taps->fit;
    return THOCK_OK;
}

bool thock_taps_asynchrony(const thock_taps *taps, size_t index, double *asynchrony_ms, bool *used)
{
    if (index >= taps->progress.taps)
        return false;
    *asynchrony_ms = taps->asynchronies_ms[index];
    *used = taps->used[index];
    return true;
}
