/* The window: all of it, or one step.
 *
 *     run/     the loop: hands input to the current page, has it drawn, and turns to the next
 *     pages/   one file for each page or group of pages; app.h tells how one is written
 *     draw/    a frame as plain data, the widgets that add to it, and its rasteriser
 *     window/  SDL's window and input, and the timing of frames */
#ifndef UI_SCREEN_SCREEN_H
#define UI_SCREEN_SCREEN_H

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

/* Returns when the window is closed. THOCK_NO_DISPLAY if there is none to open it on, and
 * THOCK_CANCELLED if a step was left before its end. */
thock_status screen_run(const screen_options *options, screen_outcome *outcome, thock_error *error);

#endif
