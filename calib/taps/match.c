#include "calib/taps/match.h"

#include "calib/support/units.h"

#include <limits.h>

enum {
    LAGS = 2 * THOCK_BAR_SLOTS,
    WATCHED_SLOTS = THOCK_MAX_BARS * THOCK_BAR_SLOTS + 2 * LAGS,
    CLEAR_LEAD = 8, /* four rests: each is a tap and a miss to a rival lag */
    RESTS_BEFORE_ADVICE = 3
};
static const double ON_PULSE_BEATS = 0.25;
static const double MIN_SHARE_OF_RESTS_KEPT = 0.65;

/* How well one lag explains which slots were tapped. */
typedef struct {
    int faults; /* taps where there was no beat, and beats with no tap */
    int rests, rests_kept;
} lag_score;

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

static void score_slot(const thock_stretch *stretch, int slot, bool tapped, lag_score *score)
{
    bool has_beat = thock_slot_has_beat(stretch, slot);
    /* Letting the first bar go by is no fault. */
    if (has_beat ? !tapped && slot >= THOCK_BAR_SLOTS : tapped)
        score->faults++;
    if (!has_beat && slot >= 0 && slot < stretch->slots) {
        score->rests++;
        score->rests_kept += !tapped;
    }
}

static void score_stretch(const thock_tap_record *record, const thock_stretch *stretch,
                          double phase_ms, lag_score scores[LAGS])
{
    bool tapped[WATCHED_SLOTS] = {false};
    int first = WATCHED_SLOTS;
    for (size_t i = 0; i < stretch->tap_count; i++) {
        double position = (record->taps_ms[stretch->first_tap + i] - phase_ms) / record->beat_ms;
        double slot = round(position);
        if (slot >= 0 && slot < WATCHED_SLOTS && fabs(position - slot) <= ON_PULSE_BEATS) {
            tapped[(int)slot] = true;
            first = (int)fmin(first, slot);
        }
    }
    double last = (stretch->watched_ms - phase_ms) / record->beat_ms - ON_PULSE_BEATS;
    for (int slot = first; slot < WATCHED_SLOTS && slot <= last; slot++)
        for (int lag = 0; lag < LAGS; lag++)
            score_slot(stretch, slot - lag, tapped[slot], &scores[lag]);
}

thock_tap_match thock_match_taps(const thock_tap_record *record)
{
    double phase_ms = pulse_phase_ms(record);
    lag_score scores[LAGS] = {{0}};
    for (size_t i = 0; i < record->stretch_count; i++)
        score_stretch(record, &record->stretches[i], phase_ms, scores);

    int best = 0, beat_lead = INT_MAX;
    for (int lag = 1; lag < LAGS; lag++)
        if (scores[lag].faults < scores[best].faults)
            best = lag;
    const lag_score *score = &scores[best];
    for (int lag = 0; lag < LAGS; lag++)
        if ((lag - best) % THOCK_BAR_SLOTS != 0 && scores[lag].faults - score->faults < beat_lead)
            beat_lead = scores[lag].faults - score->faults;

    bool rests_kept = score->rests_kept >= MIN_SHARE_OF_RESTS_KEPT * score->rests;
    return (thock_tap_match){
        .lag_ms = phase_ms + best * record->beat_ms,
        .lag_slots = best,
        .beat_is_clear = rests_kept && beat_lead >= CLEAR_LEAD,
        .rests_are_ignored = !rests_kept && score->rests >= RESTS_BEFORE_ADVICE,
        .bar_lead = scores[(best + THOCK_BAR_SLOTS) % LAGS].faults - score->faults,
    };
}
