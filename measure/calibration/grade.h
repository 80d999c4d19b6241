/* Whether a result is good, which decides what the player is told to do about it. */
#ifndef MEASURE_CALIBRATION_GRADE_H
#define MEASURE_CALIBRATION_GRADE_H

#include "measure/calibration/result.h"

enum {
    ON_TIME_MS = 20,         /* most games give their best judgement to a hit this near */
    EARLIEST_HABIT_MS = -100 /* people's mean taps lie from about here up to the beat itself */
};

typedef enum {
    GRADE_FINE,      /* there is nothing to correct */
    GRADE_LATE,      /* an offset will correct it */
    GRADE_VERY_LATE, /* as Bluetooth and TVs are; an offset corrects only what is known ahead */
    GRADE_TOO_EARLY  /* neither a device nor a habit explains it */
} offset_grade;

/* Of a sound or picture offset. */
offset_grade grade_offset(thock_figure offset);

/* Whether a figure is too small to feel, or to tell from nothing. */
bool is_negligible(thock_figure figure);

typedef enum {
    CHECK_ON_TIME,    /* the hits were too near to feel */
    CHECK_UNSURE,     /* they were off, but by no more than chance allows */
    CHECK_HABIT_ONLY, /* they were off by the habit that the offsets leave out, and no more */
    CHECK_FAILED
} check_grade;

check_grade grade_check(const step_result *check);

#endif
