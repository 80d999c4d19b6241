/* When the window answered each press, whatever else moves in it. */
#ifndef MEASURE_WATCH_PICTURES_H
#define MEASURE_WATCH_PICTURES_H

#include "measure/watch/common/capture.h"

typedef enum {
    WATCH_PICTURE_FOUND,
    WATCH_PICTURE_UNREADABLE,
    WATCH_PICTURE_STILL,    /* the window never changed */
    WATCH_PICTURE_UNRELATED /* no change in it follows the presses */
} watch_picture_outcome;

typedef struct {
    watch_picture_outcome outcome;
    double delays_ms[WATCH_MAX_PRESSES]; /* NaN where none was found */
    double frame_ms;                     /* NaN unless the game draws at a steady rate */
    double doubt_ms;
} watch_pictures;

/* False when memory runs out. */
bool watch_time_pictures(const watch_capture *capture, watch_pictures *pictures);

#endif
