/* Finds the steps in the gain that no ramp explains, and names a run of them. */
#ifndef MEASURE_GLITCH_REFERENCE_ZIPPER_H
#define MEASURE_GLITCH_REFERENCE_ZIPPER_H

#include "measure/glitch/common/log.h"
#include "measure/glitch/reference/playback.h"

enum { MAX_KEPT_STEPS = 64 };

typedef struct {
    int64_t frame;
    double gain_db;
    bool is_sharp; /* a ramp does not come near explaining it */
} gain_step;

/* {0} is empty. */
typedef struct {
    gain_step items[MAX_KEPT_STEPS]; /* the first */
    size_t count;
    int64_t last_frame;
    double total_db;
} step_run;

/* Adds the steps in `span` to the run, and scales seen.expected by the gain between them. */
void find_gain_steps(step_run *run, view seen, thock_span span);

/* Reports the run, if it is a zipper, and empties it. */
void end_step_run(glitch_log *log, const comparison *pair, step_run *run);

#endif
