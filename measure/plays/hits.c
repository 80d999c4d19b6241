#include "measure/plays/hits.h"

#include "calib/support/units.h"

#include <stdlib.h>

enum {
    FIELD_WIDTH = 512,
    FIELD_HEIGHT = 384,
    SMOOTHING_SD_MS = 20,
    MAX_NOTES_IN_REACH = 256 /* no playable chart is so dense */
};

/* Stacking moves a note by a little, and is not computed. */
static const double RADIUS_ALLOWANCE = 1.3;

/* In the chart's time. */
static double hit_window_ms(const osu_replay *replay, const osu_chart *chart)
{
    double factor = replay->is_hard ? 1.4 : replay->is_easy ? 0.5 : 1;
    double difficulty = fmin(chart->overall_difficulty * factor, 10);
    return replay->mode == OSU_MANIA ? (151 - 3 * difficulty) * replay->rate
                                     : 200 - 10 * difficulty;
}

static bool is_aimed_at(const osu_replay *replay, const osu_chart *chart, const osu_press *press,
                        const osu_note *note)
{
    if (replay->mode == OSU_MANIA) {
        int columns = (int)fmax(round(chart->circle_size), 1);
        int column = (int)clamp((double)note->x * columns / FIELD_WIDTH, 0, columns - 1);
        return press->column == (replay->is_mirrored ? columns - 1 - column : column);
    }
    double size = fmin(chart->circle_size * (replay->is_hard   ? 1.3
                                             : replay->is_easy ? 0.5
                                                               : 1),
                       10);
    double y = replay->is_hard ? FIELD_HEIGHT - note->y : note->y;
    return hypot(press->x - note->x, press->y - y) <= RADIUS_ALLOWANCE * (54.4 - 4.48 * size);
}

typedef struct {
    size_t first, end;
} note_range;

/* Moves the range on to the notes within `reach_ms` of `ms`, which never goes back. */
static void advance(note_range *range, const osu_chart *chart, double ms, double reach_ms)
{
    while (range->first < chart->note_count && chart->notes[range->first].ms < ms - reach_ms)
        range->first++;
    range->end = max_size(range->end, range->first);
    while (range->end < min_size(chart->note_count, range->first + MAX_NOTES_IN_REACH) &&
           chart->notes[range->end].ms <= ms + reach_ms)
        range->end++;
}

static void count_error(lag_histogram *histogram, double error_ms)
{
    histogram->bins[lround(clamp(error_ms, -LAG_REACH_MS, LAG_REACH_MS)) + LAG_REACH_MS]++;
}

lag_histogram correlate_play(const osu_replay *replay, const osu_chart *chart)
{
    lag_histogram pairs = {0}, smooth = {0};
    note_range near = {0};
    for (size_t i = 0; i < replay->press_count; i++) {
        const osu_press *press = &replay->presses[i];
        advance(&near, chart, press->ms, LAG_REACH_MS * replay->rate);
        for (size_t note = near.first; note < near.end; note++)
            if (is_aimed_at(replay, chart, press, &chart->notes[note]))
                count_error(&pairs, (press->ms - chart->notes[note].ms) / replay->rate);
    }
    for (int by = -3 * SMOOTHING_SD_MS; by <= 3 * SMOOTHING_SD_MS; by++) {
        double weight = exp(-0.5 * by * by / (SMOOTHING_SD_MS * SMOOTHING_SD_MS));
        for (int bin = by > 0 ? by : 0; bin < LAG_BINS + (by < 0 ? by : 0); bin++)
            smooth.bins[bin] += weight * pairs.bins[bin - by];
    }
    double peak = 1;
    for (size_t bin = 0; bin < LAG_BINS; bin++)
        peak = fmax(peak, smooth.bins[bin]);
    for (size_t bin = 0; bin < LAG_BINS; bin++)
        smooth.bins[bin] /= peak;
    return smooth;
}

/* The note nearest to `ms` that the press is aimed at, or near.end. */
static size_t nearest_note(const osu_replay *replay, const osu_chart *chart, const osu_press *press,
                           note_range near, double ms)
{
    size_t nearest = near.end;
    for (size_t note = near.first; note < near.end; note++)
        if (is_aimed_at(replay, chart, press, &chart->notes[note]) &&
            (nearest == near.end ||
             fabs(chart->notes[note].ms - ms) < fabs(chart->notes[nearest].ms - ms)))
            nearest = note;
    return nearest;
}

/* A press and a note pair up when each is the other's nearest. The game takes the earliest free
 * note instead, by which one note that is left out makes the rest of a stream read a note late. */
bool match_play(const osu_replay *replay, const osu_chart *chart, double centre_ms, play_hits *hits)
{
    *hits = (play_hits){0};
    struct {
        bool is_hit;
        double error_ms;
    } *notes = calloc(chart->note_count, sizeof *notes);
    if (!notes)
        return false;
    note_range near = {0};
    for (size_t i = 0; i < replay->press_count; i++) {
        const osu_press *press = &replay->presses[i];
        double meant_ms = press->ms - centre_ms * replay->rate;
        advance(&near, chart, meant_ms, hit_window_ms(replay, chart));
        size_t note = nearest_note(replay, chart, press, near, meant_ms);
        if (note == near.end)
            continue;
        double error_ms = (press->ms - chart->notes[note].ms) / replay->rate;
        if (!notes[note].is_hit ||
            fabs(error_ms - centre_ms) < fabs(notes[note].error_ms - centre_ms))
            notes[note].error_ms = error_ms;
        notes[note].is_hit = true;
    }
    double sum_ms = 0, squares = 0;
    for (size_t note = 0; note < chart->note_count; note++) {
        if (!notes[note].is_hit)
            continue;
        double error_ms = notes[note].error_ms;
        hits->count++;
        sum_ms += error_ms;
        squares += error_ms * error_ms;
        count_error(&hits->errors, error_ms);
    }
    free(notes);

    size_t played = max_size(near.end, 1);
    while (played < chart->note_count && chart->notes[played].ms <= replay->end_ms)
        played++;
    double count = fmax((double)hits->count, 1);
    hits->share = (double)hits->count / (double)played;
    hits->mean_ms = sum_ms / count;
    hits->sd_ms = sqrt(fmax(squares - sum_ms * hits->mean_ms, 0) / fmax(count - 1, 1));
    return true;
}
