/* When the window answered each press, whatever else moves in it. */
#ifndef MEASURE_PICTURE_ANSWER_H
#define MEASURE_PICTURE_ANSWER_H

#include "measure/figure/agreement.h"
#include "measure/picture/grid.h"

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

/* Gives each press the time to the first frame that answers it, or NaN. */
picture_outcome picture_time_answers(const picture_cues *cues, double *delays_ms);

#endif
