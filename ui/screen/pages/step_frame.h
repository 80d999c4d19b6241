/* What one frame shows of a running step: its words, the ball's path and the falling notes. */
#ifndef UI_SCREEN_PAGES_STEP_FRAME_H
#define UI_SCREEN_PAGES_STEP_FRAME_H

#include "measure/calibration/flow.h"

enum {
    LANE_FALL_MS = CHECK_NOTICE_MS, /* from the top of the lane to its line */
    LANE_MAX_NOTES = 4
};

typedef enum { HIT_EARLY, HIT_ON_TIME, HIT_LATE } hit_timing;

typedef struct {
    double error_ms; /* as a game would judge it; positive is late */
    hit_timing timing;
    double age_ms;
} lane_hit;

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
    bool comparing;                  /* no offset is applied */
    double notes_ms[LANE_MAX_NOTES]; /* until each reaches the line; negative just after */
    size_t note_count;
    lane_hit hits[CHECK_MAX_HITS]; /* the latest last */
    size_t hit_count;
} step_frame;

/* For the frame that will be presented at `frame_ns`. */
step_frame step_frame_at(const calibration_flow *flow, int64_t frame_ns);

#endif
