/* First finds the cells that change soon after a press far more often than before one. Then, for
 * each press, takes the first frame in which those change more than they do unprovoked. */
#include "measure/watch/pictures.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "measure/watch/common/agreement.h"

#include <stdlib.h>

/* A slot is as long as the times of one answer are spread at 20 frames a second. */
enum { SLOT_MS = 50, SLOT_STEP_MS = 10, SLOTS_BEFORE = 4, LEAST_STEP = 2, COARSEST_STEP = 32 };
static const double MOST_CHANCE = 1e-7;

/* An answer is this much more than the usual movement; and most must be plainly more, or their
 * first frames may have been missed. */
static const double ABOVE_USUAL = 1.25, PLAINLY_ABOVE_USUAL = 1.6, SHARE_OF_TYPICAL = 0.25;
static const double SLOWEST_FRAME_MS = 110, DOUBT_MS = 0.5;

typedef struct {
    size_t first, end;
} frame_range;

typedef struct {
    int least_step; /* above film grain or a shimmer, under which every cell always changes */
    bool calm_only; /* without cells that also change late, such as a tooltip's */
} cell_rule;

/* The first picture at `at_s` or later that has one before it. A picture can bear its press's own
 * date, when both are read at once. */
static size_t picture_from(const watch_capture *capture, double at_s)
{
    size_t low = 1, high = capture->picture_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (capture->pictures[middle].at_s >= at_s)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static frame_range frames_of(const watch_capture *capture, size_t press, double from_ms,
                             double to_ms)
{
    double at_s = capture->presses[press].at_s;
    return (frame_range){picture_from(capture, at_s + from_ms / 1000),
                         picture_from(capture, at_s + to_ms / 1000)};
}

static int step_of(const watch_picture *picture, size_t cell)
{
    int step = abs(picture->cells[cell] - picture[-1].cells[cell]);
    return step >= LEAST_STEP ? step : 0;
}

/* Adds, for each cell, the presses after which it changed within the slot. */
static void count_changes(const watch_capture *capture, double from_ms, int least_step,
                          uint16_t *counts)
{
    for (size_t press = 0; press < capture->press_count; press++) {
        frame_range frames = frames_of(capture, press, from_ms, from_ms + SLOT_MS);
        uint8_t changed[WATCH_CELLS] = {0};
        for (size_t frame = frames.first; frame < frames.end; frame++)
            for (size_t cell = 0; cell < WATCH_CELLS; cell++)
                changed[cell] |= step_of(&capture->pictures[frame], cell) >= least_step;
        for (size_t cell = 0; cell < WATCH_CELLS; cell++)
            counts[cell] += changed[cell];
    }
}

/* How many presses a cell must answer, if it changed in `before` of the slots before them. */
static uint16_t least_count(size_t presses, size_t before)
{
    double rate = ((double)before + 1) / (double)(SLOTS_BEFORE * presses + 2);
    size_t count = presses + 1;
    for (double chance = 0; count > 1; count--) {
        chance += exp(watch_log_choices(presses, count - 1) + (double)(count - 1) * log(rate) +
                      (double)(presses - count + 1) * log1p(-rate));
        if (chance > MOST_CHANCE)
            break;
    }
    return (uint16_t)count;
}

/* Marks the cells that answer first. False if none does. */
static bool find_answering_cells(const watch_capture *capture, cell_rule rule, bool *answers)
{
    uint16_t before[WATCH_CELLS] = {0}, needed[SLOTS_BEFORE * WATCH_MAX_PRESSES + 1];
    for (int slot = 1; slot <= SLOTS_BEFORE; slot++)
        count_changes(capture, -slot * SLOT_MS, rule.least_step, before);
    for (size_t count = 0; count <= SLOTS_BEFORE * capture->press_count; count++)
        needed[count] = least_count(capture->press_count, count);

    double last_ms = capture->reach_ms - SLOT_MS;
    bool any = false;
    for (int from_ms = 0; from_ms <= last_ms; from_ms += SLOT_STEP_MS) {
        uint16_t after[WATCH_CELLS] = {0};
        count_changes(capture, from_ms, rule.least_step, after);
        for (size_t cell = 0; cell < WATCH_CELLS; cell++)
            if (after[cell] >= needed[before[cell]] && !(rule.calm_only && before[cell] > 1)) {
                answers[cell] = any = true;
                last_ms = fmin(last_ms, from_ms + SLOT_MS / 2.0);
            }
    }
    return any;
}

static double movement_in(const watch_picture *picture, const bool *answers)
{
    int sum = 0;
    for (size_t cell = 0; cell < WATCH_CELLS; cell++)
        sum += answers[cell] ? step_of(picture, cell) : 0;
    return sum;
}

/* The most that those cells move in one frame before a press, but for one stray press. */
static double usual_movement(const watch_capture *capture, const bool *answers)
{
    double most[WATCH_MAX_PRESSES] = {0};
    for (size_t press = 0; press < capture->press_count; press++) {
        frame_range frames = frames_of(capture, press, -SLOTS_BEFORE * SLOT_MS, 0);
        for (size_t frame = frames.first; frame < frames.end; frame++)
            most[press] = fmax(most[press], movement_in(&capture->pictures[frame], answers));
    }
    thock_sort(most, capture->press_count);
    return most[capture->press_count - 2];
}

/* After each press of the key, times the first frame that moves by more than `least`. Returns
 * those frames' median movement, or NaN if there is none. */
static double time_first_frames(const watch_capture *capture, const bool *answers, size_t key,
                                double least, double *delays_ms)
{
    double movements[WATCH_MAX_PRESSES];
    size_t found = 0;
    for (size_t press = 0; press < capture->press_count; press++) {
        if (capture->presses[press].key != key)
            continue;
        frame_range frames = frames_of(capture, press, 0, capture->reach_ms);
        delays_ms[press] = NAN;
        for (size_t frame = frames.first; frame < frames.end && isnan(delays_ms[press]); frame++) {
            const watch_picture *picture = &capture->pictures[frame];
            movements[found] = movement_in(picture, answers);
            if (movements[found] > least) {
                delays_ms[press] = 1000 * (picture->at_s - capture->presses[press].at_s);
                found++;
            }
        }
    }
    return found ? thock_median(movements, found) : NAN;
}

static bool find_answers_by(const watch_capture *capture, cell_rule rule, double *delays_ms)
{
    bool answers[WATCH_CELLS] = {0};
    if (!find_answering_cells(capture, rule, answers))
        return false;
    double usual = usual_movement(capture, answers);
    for (size_t key = 0; key < WATCH_MAX_KEYS; key++) {
        double typical = time_first_frames(capture, answers, key, ABOVE_USUAL * usual, delays_ms);
        /* Something that passes only now and then is missing from the usual movement. */
        double least = fmax(ABOVE_USUAL * usual, SHARE_OF_TYPICAL * typical);
        time_first_frames(capture, answers, key,
                          typical > PLAINLY_ABOVE_USUAL * usual ? least : INFINITY, delays_ms);
    }
    return watch_delays_agree(delays_ms, capture->press_count, capture->reach_ms,
                              (watch_control){0});
}

static bool find_answers(const watch_capture *capture, double *delays_ms)
{
    for (int step = LEAST_STEP; step <= COARSEST_STEP; step *= 2)
        if (find_answers_by(capture, (cell_rule){step, false}, delays_ms) ||
            find_answers_by(capture, (cell_rule){step, true}, delays_ms))
            return true;
    return false;
}

/* A game that draws only when something happens has no frame period. */
static bool find_frame_ms(const watch_series *presents_s, double *frame_ms)
{
    *frame_ms = NAN;
    if (presents_s->count < 2)
        return true;
    size_t count = presents_s->count - 1;
    double *gaps_ms = calloc(count, sizeof *gaps_ms);
    if (!gaps_ms)
        return false;
    for (size_t i = 0; i < count; i++)
        gaps_ms[i] = 1000 * (presents_s->items[i + 1] - presents_s->items[i]);
    double median_ms = thock_median(gaps_ms, count);
    double mean_ms = 1000 * (presents_s->items[count] - presents_s->items[0]) / (double)count;
    if (median_ms < SLOWEST_FRAME_MS && fabs(mean_ms - median_ms) < median_ms / 4)
        *frame_ms = median_ms;
    free(gaps_ms);
    return true;
}

bool watch_time_pictures(const watch_capture *capture, watch_pictures *pictures)
{
    if (capture->picture_count < 2)
        pictures->outcome = capture->picture_count ? WATCH_PICTURE_STILL : WATCH_PICTURE_UNREADABLE;
    else
        pictures->outcome = find_answers(capture, pictures->delays_ms) ? WATCH_PICTURE_FOUND
                                                                       : WATCH_PICTURE_UNRELATED;
    for (size_t i = 0; i < capture->press_count && pictures->outcome != WATCH_PICTURE_FOUND; i++)
        pictures->delays_ms[i] = NAN;
    if (!find_frame_ms(&capture->presents_s, &pictures->frame_ms))
        return false;
    bool saw_every_frame = pictures->frame_ms > capture->picture_gap_ms;
    pictures->doubt_ms = DOUBT_MS + (saw_every_frame ? 0 : capture->picture_gap_ms);
    return true;
}
