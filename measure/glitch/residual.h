/* What can be wrong where the model's timing holds: silence, clipping, clicks and steps of the
 * gain. Each search judges `span`, and looks at the rest of the view around it. */
#ifndef MEASURE_GLITCH_RESIDUAL_H
#define MEASURE_GLITCH_RESIDUAL_H

#include "measure/glitch/log.h"
#include "measure/glitch/playback.h"

/* A click or a step must explain this many frames' worth of the error around it. */
#define MIN_EVIDENCE 50

/* The first silence `from` a frame on, in place of the source; empty, at the view's end, if there
 * is none. */
thock_span find_silence(const comparison *pair, view seen, int64_t from);

/* Returns whether the view is clipped anywhere; found->frames is 0 if `span` is not. */
bool find_clipping(const comparison *pair, view seen, thock_span span, glitch *found);

/* The first click. It is then taken out of the view. */
bool find_click(const comparison *pair, view seen, thock_span span, glitch *found);

enum { MAX_KEPT_STEPS = 64 };

/* {0} is empty. */
typedef struct {
    struct {
        int64_t frame;
        double gain_db;
        bool stands_out;     /* from the error around it, so that it counts even alone */
    } items[MAX_KEPT_STEPS]; /* the first */
    size_t count;
    int64_t last_frame;
    double total_db, pending_db; /* by the last step; and by smooth changes since */
} step_run;

/* Adds the steps in `span` to the run. */
void find_gain_steps(step_run *run, view seen, thock_span span);

/* Logs the run if it is a zipper, or with `each` its steps as pops; then empties it. */
void end_step_run(glitch_log *log, int channel, step_run *run, bool each);

#endif
