/* What a delay did over time: one steady drift, and steps. */
#ifndef MEASURE_DELAY_COURSE_H
#define MEASURE_DELAY_COURSE_H

#include "measure/delay/reading.h"

enum { DELAY_MAX_STEPS = 100, DELAY_TRACK_POINTS = 1000 };

typedef struct {
    double at_s, delay_ms;
} delay_sample;

typedef struct {
    double at_s;
    double before_ms, after_ms;
} delay_step;

typedef struct {
    delay_drift drift;
    double min_ms, max_ms;
    delay_step steps[DELAY_MAX_STEPS]; /* the first ones */
    size_t step_count, steps_in_all;
    delay_sample track[DELAY_TRACK_POINTS]; /* evenly thinned */
    size_t track_count;
} delay_course;

/* `samples` are in order of time; stray ones are removed from it. A step is of half a frame or
 * more. False when memory runs out. */
bool delay_find_course(delay_sample *samples, size_t count, double sample_rate,
                       delay_course *course);

#endif
