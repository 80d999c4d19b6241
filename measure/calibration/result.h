/* What a step of the calibration found, how good that is, and how the steps add up to a profile. */
#ifndef MEASURE_CALIBRATION_RESULT_H
#define MEASURE_CALIBRATION_RESULT_H

#include "calib/support/error.h"
#include "measure/calibration/score.h"

#include <thock/profile.h>
#include <thock/taps.h>

typedef enum { STEP_SOUND, STEP_SIGHT, STEP_DIAL, STEP_CHECK } calibration_step;

enum { CALIBRATION_STEPS = 4, STEP_MAX_TAPS = 256 };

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

/* Whether they change an offset of this profile. */
bool findings_change(const calibration_findings *findings, const thock_profile *profile);
void findings_apply(const calibration_findings *findings, thock_profile *profile);

/* What is the player's: each program has a queue of its own, so thock's tells nothing of a game. */
thock_figure without_queue(thock_figure figure, double queue_ms);
thock_figure without_bias(thock_figure tapped, thock_figure bias);

enum {
    ON_TIME_MS = 20,         /* most games give their best judgement to a hit this near */
    EARLIEST_HABIT_MS = -100 /* people's mean taps lie from about here up to the beat itself */
};

typedef enum {
    GRADE_FINE,      /* there is nothing to correct */
    GRADE_LATE,      /* an offset will correct it */
    GRADE_VERY_LATE, /* as Bluetooth and TVs are; an offset corrects only what is known ahead */
    GRADE_TOO_EARLY  /* neither a device nor a habit explains it */
} offset_grade;

/* Of a sound or picture offset. */
offset_grade grade_offset(thock_figure offset);

/* Whether a figure is too small to feel, or to tell from nothing. */
bool is_negligible(thock_figure figure);

typedef enum {
    CHECK_ON_TIME,    /* the hits were too near to feel */
    CHECK_UNSURE,     /* they were off, but by no more than chance allows */
    CHECK_HABIT_ONLY, /* they were off by the habit that the offsets leave out, and no more */
    CHECK_FAILED
} check_grade;

check_grade grade_check(const step_result *check);

#endif
