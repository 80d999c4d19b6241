/* What `measure` and `analyze` both say of a path. */
#ifndef UI_RESULTS_DELAY_H
#define UI_RESULTS_DELAY_H

#include "measure/delay/reading.h"

#include <jansson.h>

/* Finer than any uncertainty. */
enum { DELAY_MS_DECIMALS = 7, DELAY_LABEL_WIDTH = 16 };

/* Adds all of a reading but its delay, which each command names in its own way. */
void add_reading_json(json_t *result, const delay_reading *reading);

/* Adds `step_count`, `steps` and `track`. */
void add_steps_json(json_t *result, const delay_course *course, double sample_rate);

/* A line for each of the first steps; none if there are none. */
void print_course_steps(const delay_course *course, double sample_rate);

/* A line with the delay, its uncertainty and its frames. */
void print_delay(const char *label, const delay_reading *reading);

/* Lines on the path's drift, level and arrivals. */
void print_path(const delay_reading *reading);

#endif
