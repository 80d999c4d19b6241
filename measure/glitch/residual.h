/* Faults that leave the source playing in its place, and so show in the residual: clipping, clicks
 * and steps of the gain. Each search judges `span`, and looks at the rest of the view around it. */
#ifndef MEASURE_GLITCH_RESIDUAL_H
#define MEASURE_GLITCH_RESIDUAL_H

#include "measure/glitch/log.h"
#include "measure/glitch/playback.h"

/* Returns whether the view is clipped anywhere, which hides all else. */
bool find_clipping(glitch_log *log, int channel, view seen, thock_span span);

/* The first click, or dropout too short to be a segment. It is then taken out of seen.heard. */
bool find_click(const comparison *pair, view seen, thock_span span, glitch *found);

enum { MAX_KEPT_STEPS = 64 };

/* {0} is empty. */
typedef struct {
    struct {
        int64_t frame;
        double gain_db;
    } items[MAX_KEPT_STEPS]; /* the first */
    size_t count;
    int64_t last_frame;
    double total_db, pending_db; /* by the last step; and by smooth changes since */
} step_run;

/* Adds the steps in `span` to the run, and scales seen.expected by the gain between them. */
void find_gain_steps(step_run *run, view seen, thock_span span);

/* Logs the run if it is a zipper, or with `each` its steps as pops; then empties it. */
void end_step_run(glitch_log *log, int channel, step_run *run, bool each);

#endif
