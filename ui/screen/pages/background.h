/* Slow work on a thread of its own, so that its page stays alive and can be left. */
#ifndef UI_SCREEN_PAGES_BACKGROUND_H
#define UI_SCREEN_PAGES_BACKGROUND_H

#include "calib/os/thread.h"
#include "ui/screen/app.h"

#include <stdatomic.h>

/* {0} is idle. What `run` writes may be read once the work is no longer running. */
typedef struct {
    void (*run)(void *user);
    void *user;
    thock_thread *thread;
    atomic_bool is_done, is_cancelled;
    atomic_int done_percent;
    int shown_percent;
} background;

void background_start(background *work, void (*run)(void *user), void *user);

/* From `run`. False asks it to stop. */
bool background_report(background *work, double share_done);

/* For a page's `poll`. True once, when the work has ended. */
bool background_poll(app *ui, background *work);

bool background_is_running(const background *work);

/* Cancels it, and waits. */
void background_stop(background *work);

/* A caption over a bar, in a panel at the top of `area`. */
void background_draw(scene *frame, box area, const background *work, const char *caption);

#endif
