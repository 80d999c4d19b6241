/* The steps in which the player taps: sound, sight and check. */
#ifndef MEASURE_CALIBRATION_TAPPING_H
#define MEASURE_CALIBRATION_TAPPING_H

#include "measure/calibration/microphone.h"

typedef struct {
    calibration_step step;
    thock_figure audio, video, bias; /* of the profile, as the step started */
    thock_taps *run;                 /* NULL until it begins */
    thock_taps_progress progress;
    bool tapped;
    int64_t tap_ns;
    thock_notices notices;

    /* Sound. */
    microphone_record microphone; /* in use while it has its loudness log */
    bool clicks_are_heard, started_afresh;

    /* Check. */
    int64_t first_beat_ns;
    check_hits hits;
} tapping_step;

/* `tapping` is zeroed or was started before. */
void tapping_start(tapping_step *tapping, calibration_step step, const thock_profile *profile,
                   bool listen);
void tapping_stop(tapping_step *tapping);

/* Drops the taps so far, so that the next begin starts afresh. */
void tapping_drop_run(tapping_step *tapping);
void tapping_stop_listening(tapping_step *tapping, notice_id reason, notice_facts facts);

/* Begins or resumes; nothing is heard or seen before `start_ns`. */
thock_status tapping_begin(tapping_step *tapping, int64_t start_ns, thock_error *error);

void tapping_key(tapping_step *tapping, int key, bool down, int64_t at_ns);

typedef enum { TAPPING_GOES_ON, TAPPING_STARTS_AGAIN, TAPPING_IS_DONE } tapping_outcome;

tapping_outcome tapping_update(tapping_step *tapping, int64_t now_ns);

void tapping_result(tapping_step *tapping, double queue_ms, step_result *result);

#endif
