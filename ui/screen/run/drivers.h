/* The two ways to run the window. */
#ifndef UI_SCREEN_RUN_DRIVERS_H
#define UI_SCREEN_RUN_DRIVERS_H

#include "ui/screen/app.h"

extern const driver guided_driver;
extern const driver one_step_driver;

static inline const driver *driver_for(const screen_options *options)
{
    return options->mode == SCREEN_GUIDED ? &guided_driver : &one_step_driver;
}

#endif
