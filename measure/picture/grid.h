/* Pictures as grids of brightness, too coarse to read. */
#ifndef MEASURE_PICTURE_GRID_H
#define MEASURE_PICTURE_GRID_H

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

/* The cells that answer something, and which way each then changes. */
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

#endif
