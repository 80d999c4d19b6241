/* What a screen shows of a calibration. It draws these, and works nothing out. */
#ifndef MEASURE_CALIBRATION_VIEW_H
#define MEASURE_CALIBRATION_VIEW_H

#include <stdbool.h>
#include <stddef.h>

/* In the order of the guided way through. */
typedef enum { STEP_SOUND, STEP_SIGHT, STEP_DIAL, STEP_CHECK } calibration_step;

enum {
    CALIBRATION_STEPS = 4,
    CALIBRATION_BEAT_MS = 600, /* every step plays three beats and a rest */
    LANE_FALL_MS = 1500,       /* from the top of the lane to its line */
    LANE_MAX_NOTES = 4,
    LANE_MAX_HITS = 32
};

typedef enum {
    PHASE_IDLE,
    PHASE_PREPARING, /* waits for the output or the microphone */
    PHASE_RUNNING,
    PHASE_PAUSED,
    PHASE_FINISHED /* the step's result is ready */
} calibration_phase;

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
    lane_hit hits[LANE_MAX_HITS]; /* the latest last */
    size_t hit_count;
} calibration_view;

#endif
