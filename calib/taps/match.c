/* Finds which beat each tap answers. The pulse gives the lag within a beat, the rests give it
 * within a bar, and the start and end of the taps show that it is no whole bar more. */
#include "calib/taps/tapping.h"

#include "calib/support/units.h"

#include <limits.h>

enum {
    LAGS = THOCK_BAR_SLOTS,
    WATCHED_SLOTS = (THOCK_MAX_BARS + 3) * THOCK_BAR_SLOTS,
    CLEAR_LEAD = 8, /* four rests: each is a tap and a miss to any other lag */
    RESTS_BEFORE_ADVICE = 3,
    OVERSHOT_SLOTS = 2 /* people tap on into the silence for so long */
};
static const double ON_PULSE_BEATS = 0.25;
static const double MIN_SHARE_OF_RESTS_KEPT = 0.65;

/* How well one lag explains which slots were tapped. */
typedef struct {
    int faults; /* taps where there was no beat, and beats with no tap */
    int rests, rests_kept;
} lag_score;

typedef struct {
    bool tapped[WATCHED_SLOTS];
    int first, last; /* the first that was tapped, and the last that is over */
} slot_taps;

bool thock_slot_has_beat(const thock_stretch *stretch, int slot)
{
    return slot >= 0 && slot < stretch->slots && slot % THOCK_BAR_SLOTS < THOCK_BAR_BEATS;
}

int thock_nearest_beat(const thock_stretch *stretch, double beat_ms, double at_ms)
{
    double position = clamp(at_ms / beat_ms, 0, fmax(stretch->slots - 1, 0));
    int slot = (int)lround(position);
    if (slot % THOCK_BAR_SLOTS < THOCK_BAR_BEATS)
        return slot;
    return position > slot ? slot + 1 : slot - 1;
}

/* The circular mean of the taps, within half a beat of zero. */
static double pulse_phase_ms(const thock_tap_record *record)
{
    double radians_per_ms = 2 * THOCK_PI / record->beat_ms, x = 0, y = 0;
    for (size_t i = 0; i < record->tap_count; i++) {
        x += cos(record->taps_ms[i] * radians_per_ms);
        y += sin(record->taps_ms[i] * radians_per_ms);
    }
    return atan2(y, x) / radians_per_ms;
}

static slot_taps tapped_slots(const thock_tap_record *record, const thock_stretch *stretch,
                              double phase_ms)
{
    double last = (stretch->watched_ms - phase_ms) / record->beat_ms - ON_PULSE_BEATS;
    slot_taps slots = {.first = WATCHED_SLOTS,
                       .last = (int)clamp(floor(last), -1, WATCHED_SLOTS - 1)};
    for (size_t i = 0; i < stretch->tap_count; i++) {
        double position = (record->taps_ms[stretch->first_tap + i] - phase_ms) / record->beat_ms;
        double slot = round(position);
        if (slot >= 0 && slot < WATCHED_SLOTS && fabs(position - slot) <= ON_PULSE_BEATS) {
            slots.tapped[(int)slot] = true;
            slots.first = (int)fmin(slots.first, slot);
        }
    }
    return slots;
}

static void score_lag(const thock_stretch *stretch, const slot_taps *slots, int lag,
                      lag_score *score)
{
    for (int slot = slots->first; slot <= slots->last && slot - lag < stretch->slots; slot++) {
        bool has_beat = thock_slot_has_beat(stretch, slot - lag);
        score->faults += has_beat != slots->tapped[slot];
        if (!has_beat && slot >= lag) {
            score->rests++;
            score->rests_kept += !slots->tapped[slot];
        }
    }
}

static int taps_between(const slot_taps *slots, int from, int to)
{
    int count = 0;
    for (int slot = from; slot < to && slot < WATCHED_SLOTS; slot++)
        count += slots->tapped[slot];
    return count;
}

/* A bar later, the player could not have tapped in the first bar, and would tap a whole one after
 * the last. Letting the first go by is natural, so then only the end can tell. */
static thock_bar_verdict check_bar(const thock_tap_record *record, double phase_ms, int lag)
{
    slot_taps slots = tapped_slots(record, &record->stretches[0], phase_ms);
    if (taps_between(&slots, lag, lag + THOCK_BAR_BEATS) > 1)
        return THOCK_BAR_CONFIRMED;

    const thock_stretch *latest = &record->stretches[record->stretch_count - 1];
    slots = tapped_slots(record, latest, phase_ms);
    int too_late = lag + latest->slots + OVERSHOT_SLOTS;
    if (taps_between(&slots, too_late, WATCHED_SLOTS) > 0)
        return THOCK_BAR_DOUBTFUL;
    /* Someone who tapped until then may have missed a beat, and go on after the rest. */
    int needed =
        taps_between(&slots, too_late - 1, too_late) ? too_late + OVERSHOT_SLOTS : too_late;
    return slots.last >= needed ? THOCK_BAR_CONFIRMED : THOCK_BAR_UNKNOWN;
}

thock_tap_match thock_match_taps(const thock_tap_record *record)
{
    double phase_ms = pulse_phase_ms(record);
    lag_score scores[LAGS] = {{0}};
    for (size_t i = 0; i < record->stretch_count; i++) {
        slot_taps slots = tapped_slots(record, &record->stretches[i], phase_ms);
        for (int lag = 0; lag < LAGS; lag++)
            score_lag(&record->stretches[i], &slots, lag, &scores[lag]);
    }

    int best = 0, lead = INT_MAX;
    for (int lag = 1; lag < LAGS; lag++)
        if (scores[lag].faults < scores[best].faults)
            best = lag;
    const lag_score *score = &scores[best];
    for (int lag = 0; lag < LAGS; lag++)
        if (lag != best && scores[lag].faults - score->faults < lead)
            lead = scores[lag].faults - score->faults;

    bool rests_kept = score->rests_kept >= MIN_SHARE_OF_RESTS_KEPT * score->rests;
    return (thock_tap_match){
        .lag_ms = phase_ms + best * record->beat_ms,
        .beat_is_clear = rests_kept && lead >= CLEAR_LEAD,
        .rests_are_ignored = !rests_kept && score->rests >= RESTS_BEFORE_ADVICE,
        .bar = check_bar(record, phase_ms, best),
    };
}
