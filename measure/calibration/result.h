/* What a step of the calibration found, and how the steps add up to a profile. */
#ifndef MEASURE_CALIBRATION_RESULT_H
#define MEASURE_CALIBRATION_RESULT_H

#include "calib/support/error.h"
#include "measure/calibration/score.h"

#include <thock/profile.h>
#include <thock/taps.h>

enum { STEP_MAX_TAPS = 256 };

typedef struct {
    calibration_step step;
    thock_error error;   /* unless its status is THOCK_OK there is no figure; it holds advice */
    thock_figure figure; /* audio_ms, video_ms, dial_ms or residual_ms */
    thock_figure bias;   /* the player's own, left out of `figure`; absent unless it is known */
    double queue_ms;     /* the part of `figure` that is thock's own output queue */
    thock_tap_result taps;
    double asynchronies_ms[STEP_MAX_TAPS]; /* as tapped; in the check, with the offset applied */
    bool used[STEP_MAX_TAPS];
    size_t tap_count;
    check_hits hits; /* of the check, as are the scores */
    check_score score, score_without_offsets;
    bool dial_unmoved;    /* it then changes nothing */
    thock_figure picture; /* the picture's offset that a moved dial gives, if it gives one */
    thock_notices notices;
} step_result;

/* The latest good result of each step. A figure is absent if its step was skipped. */
typedef struct {
    thock_figure audio, bias;
    double queue_ms;           /* the part of `audio` that is thock's own */
    thock_figure tapped_video; /* with the player's bias still in it */
    thock_figure dial;
    thock_figure residual;
    bool check_failed; /* as far as there is a residual */
} calibration_findings;

/* "sound", "sight", "dial" or "check". */
const char *calibration_step_name(calibration_step step);

void findings_add(calibration_findings *findings, const step_result *result);

/* Two ways to change the sound's offset by what is known already. `profile` has the findings in
 * it. The first puts the player's habit back in; the second adds what the check found left. */
void findings_use_own_feel(calibration_findings *findings, const thock_profile *profile);
void findings_apply_residual(calibration_findings *findings, const thock_profile *profile);

/* Whether they change an offset of this profile. */
bool findings_change(const calibration_findings *findings, const thock_profile *profile);
void findings_apply(const calibration_findings *findings, thock_profile *profile);

/* What is the player's: each program has a queue of its own, so thock's tells nothing of a game. */
thock_figure without_queue(thock_figure figure, double queue_ms);
thock_figure without_bias(thock_figure tapped, thock_figure bias);

#endif
