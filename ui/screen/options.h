/* What the window is asked to do, and what came of it. */
#ifndef UI_SCREEN_OPTIONS_H
#define UI_SCREEN_OPTIONS_H

#include "measure/calibration/result.h"
#include "measure/clocks/session.h"

typedef enum { SCREEN_GUIDED, SCREEN_CLOCKS, SCREEN_ONE_STEP } screen_mode;

typedef struct {
    screen_mode mode;
    calibration_step step; /* for SCREEN_ONE_STEP */
    audio_route route;
    clocks_config clocks;
    const char *profile; /* to start from and save into, or NULL */
    bool marker, listen, no_flash, fullscreen;
} screen_options;

typedef struct {
    thock_notices notices;
    thock_profile saved; /* the one that was saved last; it has no name if none was */

    /* SCREEN_CLOCKS. The caller frees `clocks`. */
    clocks_result clocks;
    double dial_ms;

    /* SCREEN_ONE_STEP. */
    step_result step;
    audio_stream_info stream;
} screen_outcome;

#endif
