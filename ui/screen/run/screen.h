/* The window: the guided calibration, or one step of it. */
#ifndef UI_SCREEN_RUN_SCREEN_H
#define UI_SCREEN_RUN_SCREEN_H

#include "ui/screen/options.h"

/* Returns when the window is closed. THOCK_NO_DISPLAY if there is none to open it on, and
 * THOCK_CANCELLED if a step was left before its end. */
thock_status screen_run(const screen_options *options, screen_outcome *outcome, thock_error *error);

#endif
