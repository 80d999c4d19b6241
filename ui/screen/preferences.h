/* What the window keeps from one start to the next. */
#ifndef UI_SCREEN_PREFERENCES_H
#define UI_SCREEN_PREFERENCES_H

#include "calib/support/error.h"

enum { VOLUME_STEP_PERCENT = 10, VOLUME_MAX_PERCENT = 100, VOLUME_USUAL_PERCENT = 80 };

typedef struct {
    int volume_percent;
    bool no_flash;
    bool fullscreen;
    bool follow_offered;
} preferences;

/* Always fills `chosen`, with the defaults if need be. Having no file is no error. */
thock_status preferences_load(preferences *chosen, thock_error *error);

/* Never overwrites a file that does not load. */
thock_status preferences_save(const preferences *chosen, thock_error *error);

#endif
