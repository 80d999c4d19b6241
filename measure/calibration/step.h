/* The steps of a calibration, and the phases that each goes through. */
#ifndef MEASURE_CALIBRATION_STEP_H
#define MEASURE_CALIBRATION_STEP_H

typedef enum { STEP_SOUND, STEP_SIGHT, STEP_DIAL, STEP_CHECK } calibration_step;

enum {
    CALIBRATION_STEPS = 4,
    CALIBRATION_BEAT_MS = 600, /* every step plays three beats and a rest */
    CHECK_NOTICE_MS = 1500     /* a note of the check is in sight this long before it is due */
};

typedef enum {
    PHASE_IDLE,
    PHASE_PREPARING, /* waits for the output or the microphone */
    PHASE_RUNNING,
    PHASE_PAUSED,
    PHASE_FINISHED /* the step's result is ready */
} calibration_phase;

#endif
