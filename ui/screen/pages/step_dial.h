/* The dial step: a flash or a ball, over a ruler that can be turned. */
#ifndef UI_SCREEN_PAGES_STEP_DIAL_H
#define UI_SCREEN_PAGES_STEP_DIAL_H

#include "ui/screen/app.h"
#include "ui/screen/pages/step_frame.h"

/* A drag under way. {0} is none. */
typedef struct {
    bool held;
    double at_ms;
} dial_grip;

/* How far this event turns the dial: arrows, the wheel, a held pointer and a drag all do. */
int dial_turn_of(app *ui, dial_grip *grip, const input_event *event);

typedef enum { DIAL_LINE_UP, DIAL_FIND_EARLY, DIAL_FIND_LATE } dial_task;

void step_draw_dial(scene *frame, box area, const step_frame *view, dial_task task, bool no_flash,
                    double brightness);

#endif
