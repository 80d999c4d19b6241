/* Where the player stands on a guided way: the calibration by taps, or the comparison without. */
#ifndef UI_SCREEN_GUIDE_H
#define UI_SCREEN_GUIDE_H

#include "measure/calibration/comparison.h"
#include "measure/calibration/result.h"
#include "ui/screen/window/input.h"

#include <thock/profile.h>

/* A device, and the name by which a route finds it again. */
typedef struct {
    audio_device device;
    char route_name[2 * AUDIO_MAX_NAME_BYTES];
} picked_device;

typedef struct {
    compared_side side; /* the one that is being measured or named */
    picked_device microphone, output;
    output_comparison found;
    char names[COMPARED_SIDES][THOCK_PROFILE_TEXT_BYTES]; /* of the profiles to save into */
    /* Where to start in the lists of devices; "" leaves it to the system's choice. */
    char wanted_microphone[THOCK_PROFILE_TEXT_BYTES], wanted_output[THOCK_PROFILE_TEXT_BYTES];
    bool is_timing_pictures; /* the sound is saved, and `side` now gets the sight step */
} comparison_way;

/* {0} is the start of either. */
typedef struct {
    bool output_known, profile_known, microphone_asked, steps_done;
    bool check_comes_next; /* the sound step is being done again after a failed check */
    calibration_step step;
    thock_profile profile; /* it has no name if it is new */
    tap_button button;
    char tapped_on[THOCK_PROFILE_TEXT_BYTES];

    comparison_way comparison;
} guide;

/* After a step, whether it was done or skipped. The dial is no part of the usual order. */
void guide_pass_step(guide *way);

/* Goes back or forward to `step`, for a saved profile or to do it again. */
void guide_start_at(guide *way, calibration_step step);

#endif
