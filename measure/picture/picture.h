/* Pictures as grids of brightness, too coarse to read, and the changes in them that answer a key
 * or flash with a sound. */
#ifndef MEASURE_PICTURE_PICTURE_H
#define MEASURE_PICTURE_PICTURE_H

#include "measure/figure/agreement.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PICTURE_COLUMNS = 64, PICTURE_ROWS = 48, PICTURE_CELLS = PICTURE_COLUMNS * PICTURE_ROWS };

typedef struct {
    double at_s;
    uint8_t cells[PICTURE_CELLS];
} picture_grid;

/* Pictures in order of time. */
typedef struct {
    picture_grid *items;
    size_t count;
} picture_reel;

/* 32 bits a pixel, with blue in the lowest byte. */
typedef struct {
    const uint32_t *pixels;
    size_t width, height, row_pixels;
} picture_image;

/* The cells that respond to a press or a hit, and which way each then changes. */
typedef struct {
    uint16_t cells[PICTURE_CELLS];
    float weights[PICTURE_CELLS]; /* positive: it brightens. 0: it changes either way */
    size_t count;
} picture_place;

void picture_shrink(picture_image image, uint8_t *cells);

/* The first picture at `at_s` or later that has one before it; else reel.count or more. */
size_t picture_from(picture_reel reel, double at_s);

/* A cell's change since the picture before, which must be in the same reel. */
static inline int picture_step(const picture_grid *picture, size_t cell)
{
    return picture->cells[cell] - picture[-1].cells[cell];
}

/* The weighted sum of those changes: a matched filter for the place's answer. */
double picture_movement(const picture_grid *picture, const picture_place *place);

typedef enum {
    PICTURE_FOUND,
    PICTURE_UNREADABLE,
    PICTURE_STILL,    /* the window never changed */
    PICTURE_UNRELATED /* no change in it follows the presses */
} picture_outcome;

typedef struct {
    picture_reel reel;
    double at_s[MAX_CUES]; /* of each press */
    size_t keys[MAX_CUES];
    size_t count;
    double reach_ms;
} picture_cues;

/* Gives each press the time to the first frame that answers it, or NaN, whatever else moves in the
 * window. */
picture_outcome picture_time_answers(const picture_cues *cues, double *delays_ms);

/* When each cell flashed: suddenly left its resting brightness. Coming back is no flash. */
typedef struct {
    picture_reel reel;
    double frame_s;
    uint8_t rest[PICTURE_CELLS];
    uint64_t *marks; /* a bit for each cell and picture */
    size_t cell_words;
} picture_changes;

/* The usual time between pictures, whatever pauses there are. */
double picture_frame_s(picture_reel reel);

/* False when memory runs out. The caller frees `marks`. */
bool picture_find_changes(picture_reel reel, picture_changes *changes);

/* `moments_s` has room for every picture. Returns how many it wrote. */
size_t picture_cell_changes(const picture_changes *changes, size_t cell, double *moments_s);

/* Of all that keeps time with `anchors_s`, the place that flashes first. False if things only move
 * in time with them, as notes do on their way to a line. */
bool picture_find_place(const picture_changes *changes, const double *anchors_s, size_t count,
                        picture_place *place);

/* The first picture of each flash of such a place. `firsts` has room for every picture. */
size_t picture_find_flashes(picture_reel reel, const picture_place *place, size_t *firsts);

#endif
