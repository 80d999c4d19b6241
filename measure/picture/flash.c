#include "measure/picture/picture.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>

/* A change is sharp at this many levels of 255, above a codec's noise, and at this many times the
 * cell's recent mean change, which is kept in sixteenths and forgets over eight pictures. */
enum { LEAST_STEP = 6, ABOVE_RECENT = 3, RECENT_SCALE = 16, RECENT_PICTURES = 8 };

/* A longer pause between pictures is a still screen, of which only the changes were kept. */
static const double STILL_S = 0.075;

/* The resting brightness is below the median, so that what is lit half the time flashes on. */
static const double REST_QUANTILE = 0.35;
enum { SAMPLES = 128, MOST_ANCHORS = 32 };

/* A flash is sought this far from the anchors, and its first frame this far before its largest. */
static const double AROUND_S = 0.6, BUILD_UP_S = 0.2;
enum { FASTEST_FPS = 240, SLOWEST_FPS = 24, MOST_SLOTS = 2 * FASTEST_FPS + 1 };

/* A camera's exposure splits a flash over two frames. The one with this share of it is the first.
 */
static const double SHOWN_SHARE = 0.3, LEAST_GAP_S = 0.05;

double picture_frame_s(picture_reel reel)
{
    double gaps_s[SAMPLES], sum_s = 0;
    if (reel.count < 2)
        return NAN;
    size_t count = min_size(SAMPLES, reel.count - 1), kept = 0;
    for (size_t i = 0; i < count; i++) {
        const picture_grid *picture = &reel.items[i * (reel.count - 1) / count];
        gaps_s[i] = picture[1].at_s - picture->at_s;
    }
    thock_sort(gaps_s, count);
    for (size_t i = 1; i < reel.count; i++) {
        double gap_s = reel.items[i].at_s - reel.items[i - 1].at_s;
        if (gap_s <= 1.5 * gaps_s[count / 4]) {
            sum_s += gap_s;
            kept++;
        }
    }
    return sum_s / (double)kept;
}

static const uint8_t *shown_at(picture_reel reel, double at_s)
{
    return reel.items[picture_from(reel, at_s) - 1].cells;
}

/* Sampled at golden-ratio steps, which keep time with no beat. */
static void find_rest(picture_reel reel, uint8_t *rest)
{
    const uint8_t *samples[SAMPLES];
    double from_s = reel.items[0].at_s, seconds = reel.items[reel.count - 1].at_s - from_s;
    for (size_t i = 0; i < SAMPLES; i++)
        samples[i] = shown_at(reel, from_s + seconds * fmod(0.6180339887 * (double)i, 1));
    for (size_t cell = 0; cell < PICTURE_CELLS; cell++) {
        uint8_t counts[UINT8_MAX + 1] = {0};
        for (size_t i = 0; i < SAMPLES; i++)
            counts[samples[i][cell]]++;
        rest[cell] = 0;
        for (int below = counts[0]; below < REST_QUANTILE * SAMPLES;)
            below += counts[++rest[cell]];
    }
}

bool picture_find_changes(picture_reel reel, picture_changes *changes)
{
    *changes = (picture_changes){reel, picture_frame_s(reel), .cell_words = reel.count / 64 + 1};
    changes->marks = calloc(PICTURE_CELLS * changes->cell_words, sizeof *changes->marks);
    if (!changes->marks)
        return false;
    find_rest(reel, changes->rest);
    int16_t recent[PICTURE_CELLS] = {0};
    uint8_t is_sharp[PICTURE_CELLS] = {0};
    for (size_t frame = 1; frame < reel.count; frame++) {
        if (reel.items[frame].at_s - reel.items[frame - 1].at_s > STILL_S) {
            memset(recent, 0, sizeof recent);
            memset(is_sharp, 0, sizeof is_sharp);
        }
        const uint8_t *before = reel.items[frame - 1].cells, *after = reel.items[frame].cells;
        for (size_t cell = 0; cell < PICTURE_CELLS; cell++) {
            int step = abs(after[cell] - before[cell]), rest = changes->rest[cell];
            is_sharp[cell] = (uint8_t)(!is_sharp[cell] & (step >= LEAST_STEP) &
                                       (RECENT_SCALE * step > ABOVE_RECENT * recent[cell]) &
                                       (abs(after[cell] - rest) > abs(before[cell] - rest)));
            recent[cell] =
                (int16_t)(recent[cell] + (RECENT_SCALE * step - recent[cell]) / RECENT_PICTURES);
        }
        const uint8_t *end = is_sharp + PICTURE_CELLS;
        for (const uint8_t *at = is_sharp; (at = memchr(at, 1, (size_t)(end - at))) != NULL; at++)
            changes->marks[(size_t)(at - is_sharp) * changes->cell_words + frame / 64] |=
                UINT64_C(1) << frame % 64;
    }
    return true;
}

size_t picture_cell_changes(const picture_changes *changes, size_t cell, double *moments_s)
{
    size_t count = 0;
    for (size_t word = 0; word < changes->cell_words; word++)
        for (uint64_t bits = changes->marks[cell * changes->cell_words + word]; bits;
             bits &= bits - 1)
            moments_s[count++] =
                changes->reel.items[64 * word + (size_t)__builtin_ctzll(bits)].at_s;
    return count;
}

typedef struct {
    const picture_changes *changes;
    double anchors_s[MOST_ANCHORS], slot_s;
    int count;
} anchor_set;

/* The event-locked mean of the change `slot` frames from the anchors: each cell whose mean is 5
 * standard errors from nothing, and leaves its rest. Returns the sum of their sizes. */
static double locked_change(const anchor_set *all, int slot, picture_place *place)
{
    int32_t levels[PICTURE_CELLS] = {0}, steps[PICTURE_CELLS] = {0}, squares[PICTURE_CELLS] = {0};
    for (int i = 0; i < all->count; i++) {
        const uint8_t *before =
            shown_at(all->changes->reel, all->anchors_s[i] + (slot - 0.5) * all->slot_s);
        const uint8_t *after =
            shown_at(all->changes->reel, all->anchors_s[i] + (slot + 0.5) * all->slot_s);
        for (size_t cell = 0; cell < PICTURE_CELLS; cell++) {
            int step = after[cell] - before[cell];
            levels[cell] += before[cell];
            steps[cell] += step;
            squares[cell] += step * step;
        }
    }
    double size = 0;
    place->count = 0;
    for (size_t cell = 0; cell < PICTURE_CELLS; cell++) {
        int from_rest = levels[cell] - all->count * all->changes->rest[cell];
        if (2 * abs(steps[cell]) < LEAST_STEP * all->count ||
            abs(from_rest + steps[cell]) <= abs(from_rest))
            continue;
        double mean = (double)steps[cell] / all->count;
        if (mean * mean * (all->count - 1) <
            25 * ((double)squares[cell] / all->count - mean * mean))
            continue;
        place->cells[place->count] = (uint16_t)cell;
        place->weights[place->count++] = (float)mean;
        size += fabs(mean);
    }
    return size;
}

bool picture_find_place(const picture_changes *changes, const double *anchors_s, size_t count,
                        picture_place *place)
{
    anchor_set all = {changes,
                      .slot_s = clamp(changes->frame_s, 1.0 / FASTEST_FPS, 1.0 / SLOWEST_FPS),
                      .count = (int)min_size(count, MOST_ANCHORS)};
    for (size_t i = 0; i < (size_t)all.count; i++)
        all.anchors_s[i] = anchors_s[i * count / (size_t)all.count];
    int around = (int)(AROUND_S / all.slot_s), build_up = (int)(BUILD_UP_S / all.slot_s), peak = 0;
    double all_sizes[MOST_SLOTS] = {0}, *sizes = all_sizes + FASTEST_FPS, best = 0;
    for (int slot = -around - 2 * build_up; slot <= around; slot++) {
        sizes[slot] = locked_change(&all, slot, place);
        double weighted = sizes[slot] * (1 - 0.3 * abs(slot) / around); /* prefers the nearest */
        if (slot >= -around && weighted > best) {
            best = weighted;
            peak = slot;
        }
    }
    /* What was already moving in time, well before. The flash must stand out of that. */
    double earlier[FASTEST_FPS];
    memcpy(earlier, sizes + peak - 2 * build_up, (size_t)build_up * sizeof *earlier);
    double moving = thock_median(earlier, (size_t)build_up);
    double least =
        moving > 0.02 * sizes[peak] ? fmax(2 * moving, 0.5 * sizes[peak]) : 0.1 * sizes[peak];
    for (int slot = peak - build_up; slot <= peak; slot++)
        if (sizes[slot] > least)
            return locked_change(&all, slot, place) > 0;
    return false;
}

size_t picture_find_flashes(picture_reel reel, const picture_place *place, size_t *firsts)
{
    double whole = 0;
    for (size_t i = 0; i < place->count; i++)
        whole += place->weights[i] * place->weights[i];
    size_t count = 0;
    bool was_rising = false;
    for (size_t frame = 1; frame < reel.count; frame++) {
        const picture_grid *picture = &reel.items[frame];
        bool rises = picture_movement(picture, place) > SHOWN_SHARE * whole;
        if (rises && !was_rising &&
            (count == 0 || picture->at_s - reel.items[firsts[count - 1]].at_s > LEAST_GAP_S))
            firsts[count++] = frame;
        was_rising = rises;
    }
    return count;
}
