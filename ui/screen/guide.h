/* Where a guided calibration stands, and so what it asks for next. */
#ifndef UI_SCREEN_GUIDE_H
#define UI_SCREEN_GUIDE_H

#include "measure/calibration/step.h"

#include <stdbool.h>
#include <thock/profile.h>

typedef enum { ASK_OUTPUT, ASK_SET_UP, ASK_MICROPHONE, RUN_STEP, SHOW_RESULT } guide_stop;

/* {0} is the start of a new calibration. */
typedef struct {
    bool output_known, set_up_known, microphone_asked, steps_done;
    calibration_step step;
    thock_profile profile; /* the set-up's; it has no name if it is new */
    char tapped_on[THOCK_PROFILE_TEXT_BYTES];
} guide;

guide_stop guide_next_stop(const guide *way);

/* After a step, whether it was done or skipped. */
void guide_pass_step(guide *way);

/* Goes back or forward to `step`, for a saved set-up or to do it again. */
void guide_start_at(guide *way, calibration_step step);

#endif
