/* The step page's state, shared by the file that runs it and the one that draws it. */
#ifndef UI_SCREEN_PAGES_STEP_PAGE_H
#define UI_SCREEN_PAGES_STEP_PAGE_H

#include "ui/screen/pages/step_dial.h"

typedef struct {
    calibration_phase phase; /* as last seen */
    bool paused_by_focus;
    bool drew_cue;
    int64_t finished_ns;
    tap_choice pad_choice; /* a single step starts at once, so it learns the button as it runs */
    bool pressed_another;
    dial_grip grip;
} step_view;

static inline bool step_is_under_way(calibration_phase phase)
{
    return phase == PHASE_PREPARING || phase == PHASE_RUNNING;
}

static inline bool step_needs_device(const app *ui)
{
    const step_view *view = ui->state;
    return !ui->sound.output && view->phase != PHASE_FINISHED;
}

static inline dial_task step_dial_task(const app *ui)
{
    if (!ui->driver->guides)
        return DIAL_LINE_UP;
    return ui->flow.dial.has_early_mark ? DIAL_FIND_LATE : DIAL_FIND_EARLY;
}

void step_page_draw(app *ui, scene *frame, int64_t frame_ns);

#endif
