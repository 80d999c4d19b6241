/* First finds the cells that change soon after a press far more often than before one. Then, for
 * each press, takes the first frame in which those change more than they do with no press. */
#include "measure/picture/picture.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "measure/figure/agreement.h"

#include <stdlib.h>

/* A slot is as long as the times of one answer are spread at 20 frames a second. */
enum { SLOT_MS = 50, SLOT_STEP_MS = 10, SLOTS_BEFORE = 4, LEAST_STEP = 2, COARSEST_STEP = 32 };
static const double MOST_CHANCE = 1e-7;

/* An answer is this much more than the usual movement; and most must be plainly more, or their
 * first frames may have been missed. */
static const double ABOVE_USUAL = 1.25, PLAINLY_ABOVE_USUAL = 1.6, SHARE_OF_TYPICAL = 0.25;

/* A cell that changes one way after this share of the presses has a direction. A jump's landing
 * and an animation's end run the other way, and so are not taken for the answer. */
static const double ONE_WAY_SHARE = 0.85;

typedef struct {
    size_t first, end;
} frame_range;

typedef struct {
    int least_step; /* above film grain or a shimmer, under which every cell always changes */
    bool calm_only; /* without cells that also change late, such as a tooltip's */
} cell_rule;

static frame_range frames_of(const picture_cues *cues, size_t press, double from_ms, double to_ms)
{
    double at_s = cues->at_s[press];
    return (frame_range){picture_from(cues->reel, at_s + from_ms / 1000),
                         picture_from(cues->reel, at_s + to_ms / 1000)};
}

typedef struct {
    uint16_t all[PICTURE_CELLS], brighter[PICTURE_CELLS];
} change_counts;

/* Adds, for each cell, the presses after which it changed within the slot, and how it first did. */
static void count_changes(const picture_cues *cues, double from_ms, int least_step,
                          change_counts *counts)
{
    for (size_t press = 0; press < cues->count; press++) {
        frame_range frames = frames_of(cues, press, from_ms, from_ms + SLOT_MS);
        int16_t first[PICTURE_CELLS] = {0};
        for (size_t frame = frames.first; frame < frames.end; frame++)
            for (size_t cell = 0; cell < PICTURE_CELLS; cell++) {
                int step = picture_step(&cues->reel.items[frame], cell);
                first[cell] = (int16_t)(first[cell] || abs(step) < least_step ? first[cell] : step);
            }
        for (size_t cell = 0; cell < PICTURE_CELLS; cell++) {
            counts->all[cell] = (uint16_t)(counts->all[cell] + (first[cell] != 0));
            counts->brighter[cell] = (uint16_t)(counts->brighter[cell] + (first[cell] > 0));
        }
    }
}

/* How many presses a cell must answer, if it changed in `before` of the slots before them. */
static uint16_t least_count(size_t presses, size_t before)
{
    double rate = ((double)before + 1) / (double)(SLOTS_BEFORE * presses + 2);
    size_t count = presses + 1;
    for (double chance = 0; count > 1; count--) {
        chance += exp(log_choices(presses, count - 1) + (double)(count - 1) * log(rate) +
                      (double)(presses - count + 1) * log1p(-rate));
        if (chance > MOST_CHANCE)
            break;
    }
    return (uint16_t)count;
}

/* Finds the cells that answer first. Returns where their slot ends, or NaN if none does. */
static double find_place(const picture_cues *cues, cell_rule rule, picture_place *place)
{
    change_counts before = {0};
    uint16_t needed[SLOTS_BEFORE * MAX_CUES + 1];
    for (int slot = 1; slot <= SLOTS_BEFORE; slot++)
        count_changes(cues, -slot * SLOT_MS, rule.least_step, &before);
    for (size_t count = 0; count <= SLOTS_BEFORE * cues->count; count++)
        needed[count] = least_count(cues->count, count);

    bool is_placed[PICTURE_CELLS] = {0};
    double last_ms = cues->reach_ms - SLOT_MS;
    place->count = 0;
    for (int from_ms = 0; from_ms <= last_ms; from_ms += SLOT_STEP_MS) {
        change_counts after = {0};
        count_changes(cues, from_ms, rule.least_step, &after);
        for (size_t cell = 0; cell < PICTURE_CELLS; cell++) {
            if (is_placed[cell] || after.all[cell] < needed[before.all[cell]] ||
                (rule.calm_only && before.all[cell] > 1))
                continue;
            double brighter = (double)after.brighter[cell] / after.all[cell];
            is_placed[cell] = true;
            place->cells[place->count] = (uint16_t)cell;
            place->weights[place->count++] =
                (float)((brighter >= ONE_WAY_SHARE) - (1 - brighter >= ONE_WAY_SHARE));
            last_ms = fmin(last_ms, from_ms + SLOT_MS / 2.0);
        }
    }
    return place->count ? last_ms + SLOT_MS / 2.0 : NAN;
}

/* The most that those cells move in one frame before a press, but for one outlier. */
static double usual_movement(const picture_cues *cues, const picture_place *place)
{
    double most[MAX_CUES] = {0};
    for (size_t press = 0; press < cues->count; press++) {
        frame_range frames = frames_of(cues, press, -SLOTS_BEFORE * SLOT_MS, 0);
        for (size_t frame = frames.first; frame < frames.end; frame++)
            most[press] = fmax(most[press], picture_movement(&cues->reel.items[frame], place));
    }
    thock_sort(most, cues->count);
    return most[cues->count - 2];
}

/* After each press of the key, times the first frame that moves by more than `least`. Returns
 * those frames' median movement, or NaN if there is none. */
static double time_first_frames(const picture_cues *cues, const picture_place *place, size_t key,
                                double least, double *delays_ms)
{
    double movements[MAX_CUES];
    size_t found = 0;
    for (size_t press = 0; press < cues->count; press++) {
        if (cues->keys[press] != key)
            continue;
        frame_range frames = frames_of(cues, press, 0, cues->reach_ms);
        delays_ms[press] = NAN;
        for (size_t frame = frames.first; frame < frames.end && isnan(delays_ms[press]); frame++) {
            const picture_grid *picture = &cues->reel.items[frame];
            movements[found] = picture_movement(picture, place);
            if (movements[found] > least) {
                delays_ms[press] = 1000 * (picture->at_s - cues->at_s[press]);
                found++;
            }
        }
    }
    return found ? thock_median(movements, found) : NAN;
}

static bool time_place(const picture_cues *cues, const picture_place *place, double *delays_ms)
{
    double usual = usual_movement(cues, place);
    for (size_t key = 0; key < cues->count; key++) {
        double typical = time_first_frames(cues, place, key, ABOVE_USUAL * usual, delays_ms);
        /* Something that passes only now and then is missing from the usual movement. */
        double least = fmax(ABOVE_USUAL * usual, SHARE_OF_TYPICAL * typical);
        time_first_frames(cues, place, key,
                          typical > PLAINLY_ABOVE_USUAL * usual ? least : INFINITY, delays_ms);
    }
    return delays_agree(delays_ms, cues->count, cues->reach_ms, (agreement_control){0});
}

/* A stricter rule may find only a later part of the answer, such as the top of a jump. So the time
 * counts only if it lies within the earliest slot in which any rule has seen an answer. */
static bool find_answers(const picture_cues *cues, double *delays_ms)
{
    picture_place place;
    double known[MAX_CUES], answered_by_ms = INFINITY;
    for (int step = LEAST_STEP; step <= COARSEST_STEP; step *= 2)
        for (int calm_only = 0; calm_only < 2; calm_only++) {
            answered_by_ms =
                fmin(answered_by_ms, find_place(cues, (cell_rule){step, calm_only}, &place));
            if (place.count && time_place(cues, &place, delays_ms) &&
                thock_median(known, keep_known(delays_ms, cues->count, known)) <=
                    answered_by_ms + SLOT_STEP_MS)
                return true;
        }
    return false;
}

picture_outcome picture_time_answers(const picture_cues *cues, double *delays_ms)
{
    if (cues->reel.count >= 2 && find_answers(cues, delays_ms))
        return PICTURE_FOUND;
    for (size_t i = 0; i < cues->count; i++)
        delays_ms[i] = NAN;
    if (cues->reel.count >= 2)
        return PICTURE_UNRELATED;
    return cues->reel.count ? PICTURE_STILL : PICTURE_UNREADABLE;
}
