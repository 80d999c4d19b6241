#include "calib/timing/song_line.h"

#include "calib/support/units.h"
#include "calib/timing/small_sort.h"

/* Together the slots span 2 s and 64 steps at the least. */
#define SLOT_MS 125.0
enum { SLOT_STEPS = 4 };

#define SLIP_MS 2.0
#define SLIP_TIMES_USUAL 2.0
#define USUAL_GAIN (1.0 / 64)
#define SLIP_PROOF_MS 300.0
enum { SLIP_PROOF_STEPS = 8 };

/* Jitter gives neighbouring slopes opposite signs, so it rarely brings four this close together. */
#define AGREEING_SHARE 0.75
enum { LEAST_SLOPES = 4 };

void thock_song_line_forget(thock_song_line *line)
{
    *line = (thock_song_line){.usual_behind_ms = line->usual_behind_ms};
}

void thock_song_line_add(thock_song_line *line, thock_lead reading)
{
    bool slot_is_full =
        line->slot_steps >= SLOT_STEPS && reading.at_ms - line->slot_start_ms >= SLOT_MS;
    if (line->slot_count == 0 || slot_is_full) {
        line->slots[line->slot_count++ % THOCK_SONG_LINE_SLOTS] = reading;
        line->slot_start_ms = reading.at_ms;
        line->slot_steps = 0;
    }
    thock_lead *slot = &line->slots[(line->slot_count - 1) % THOCK_SONG_LINE_SLOTS];
    if (reading.lead_ms > slot->lead_ms)
        *slot = reading;
    line->slot_steps++;
}

double thock_song_line_lead_ms(const thock_song_line *line, double now_ms, double gain)
{
    double lead_ms = -INFINITY;
    for (size_t i = 0; i < line->slot_count && i < THOCK_SONG_LINE_SLOTS; i++)
        lead_ms = fmax(lead_ms, line->slots[i].lead_ms - gain * (now_ms - line->slots[i].at_ms));
    return lead_ms;
}

double thock_song_line_gain(const thock_song_line *line, double otherwise)
{
    size_t slots = min_size(line->slot_count, THOCK_SONG_LINE_SLOTS);
    if (slots <= LEAST_SLOPES)
        return otherwise;
    double gains[THOCK_SONG_LINE_SLOTS];
    size_t count = slots - 1;
    for (size_t i = 0; i < count; i++) {
        thock_lead later = line->slots[(line->slot_count - 1 - i) % THOCK_SONG_LINE_SLOTS];
        thock_lead earlier = line->slots[(line->slot_count - 2 - i) % THOCK_SONG_LINE_SLOTS];
        gains[i] = (earlier.lead_ms - later.lead_ms) / fmax(later.at_ms - earlier.at_ms, 1);
    }
    thock_small_sort(gains, count);
    /* A late wake-up only adds to a slope, so the lower half decides. */
    double median = gains[count / 2];
    bool agree = median > 0 && median < THOCK_FASTEST_DRIFT && gains[0] > AGREEING_SHARE * median;
    return agree ? median : otherwise;
}

bool thock_song_line_has_slipped(thock_song_line *line, double now_ms, double behind_ms)
{
    double slip_ms = SLIP_MS + line->usual_behind_ms * SLIP_TIMES_USUAL;
    line->usual_behind_ms += USUAL_GAIN * (clamp(behind_ms, 0, slip_ms) - line->usual_behind_ms);
    if (behind_ms < slip_ms) {
        line->behind_steps = 0;
        return false;
    }
    if (line->behind_steps++ == 0)
        line->behind_since_ms = now_ms;
    return line->behind_steps >= SLIP_PROOF_STEPS &&
           now_ms - line->behind_since_ms >= SLIP_PROOF_MS;
}
