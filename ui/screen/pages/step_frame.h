/* What one frame shows of a running step: its words, the ball's path and the check's hits. */
#ifndef UI_SCREEN_PAGES_STEP_FRAME_H
#define UI_SCREEN_PAGES_STEP_FRAME_H

#include "measure/calibration/flow.h"

enum { CHECK_NOTICE_MS = 1500 }; /* a note of the check is in sight this long before it is due */

typedef struct {
    calibration_step step;
    calibration_phase phase;
    const char *instruction; /* static text, as is the hint */
    const char *hint;        /* "" unless there is something to add just now */

    /* Sound, sight and check. None of these gives the beat away. */
    double progress; /* 0 to 1 */
    size_t taps;
    double since_tap_ms; /* infinite before the first */
    bool listening;      /* the microphone is open */

    /* Sight and dial. In the dial the ball can stand in for the flash. */
    double ball_height;  /* 0 at the floor, 1 at the top of the bounce that spans the rest */
    double ball_opacity; /* it fades once the beats are over */
    double since_cue_ms; /* since the latest bounce or flash; infinite if there was none of late */
    double dial_ms;

    /* Check. */
    double piece_ms; /* the moment of the piece that is at the line */
    const check_hits *hits;
} step_frame;

/* For the frame that will be presented at `frame_ns`. */
step_frame step_frame_at(const calibration_flow *flow, int64_t frame_ns);

#endif
