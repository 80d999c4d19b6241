/* Flashes: places that suddenly leave their resting brightness. Coming back to it is no flash. */
#ifndef MEASURE_PICTURE_FLASH_H
#define MEASURE_PICTURE_FLASH_H

#include "measure/picture/grid.h"

#include <stdbool.h>

/* When each cell flashed on its own. */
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
