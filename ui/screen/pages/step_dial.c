#include "ui/screen/pages/step_dial.h"

#include "ui/screen/draw/stage.h"
#include "ui/screen/draw/text.h"
#include "ui/screen/draw/widgets.h"

enum { RULER_PITCH = 9, RULER_HEIGHT = 36, READING_WIDTH = 300, DRAG_PER_MS = 3 };

/* A drag to the right turns it up, as → does. */
static int dragged_ms(const app *ui, dial_grip *grip, const input_event *event)
{
    double at_ms = event->at.x * ui->window.frame.area.width / DRAG_PER_MS;
    if (event->tap == TAP_DOWN)
        *grip = (dial_grip){true, at_ms};
    if (!grip->held || !event->dragging)
        return 0;
    int by_ms = (int)(at_ms - grip->at_ms);
    grip->at_ms += by_ms;
    return by_ms;
}

int dial_turn_of(app *ui, dial_grip *grip, const input_event *event)
{
    if (event->tap == TAP_UP)
        grip->held = false;
    if (event->control == CONTROL_UP || event->control == CONTROL_DOWN)
        return (event->control == CONTROL_UP ? 1 : -1) * input_dial_step_ms(event);
    if (event->control != CONTROL_LEFT && event->control != CONTROL_RIGHT)
        return event->placed ? dragged_ms(ui, grip, event) : 0;
    if (event->placed)
        input_hold(&ui->window.input, event);
    return input_dial_step_ms(event);
}

/* A scale of milliseconds that slides under a fixed pointer. */
static void draw_ruler(scene *frame, box area, double value_ms)
{
    double middle = box_middle(area).x;
    int reach = (int)(area.width / 2 / RULER_PITCH);
    for (int offset = -reach; offset <= reach; offset++) {
        long mark_ms = lround(value_ms) + offset;
        double height = area.height * (mark_ms % 10 == 0 ? 0.75 : mark_ms % 5 == 0 ? 0.5 : 0.3);
        scene_fill(
            frame,
            box_around((point){middle + offset * RULER_PITCH, box_middle(area).y}, STROKE, height),
            STROKE, faded(COLOUR_MUTED, 1 - fabs((double)offset / (reach + 1))));
    }
    scene_fill(frame, box_around(box_middle(area), SPACE_TINY, area.height), STROKE, COLOUR_AMBER);
}

static void draw_dial_end(scene *frame, box area, control key, const char *symptom)
{
    double direction = key == CONTROL_LEFT ? -1 : 1;
    scene_add_target(frame, area, key, NO_ROW);
    text_line(frame, box_cut_bottom(&area, SPACE_LARGE), centred(TEXT_SMALL), symptom);
    scene_disc(frame, box_middle(area), SPACE_LARGE, COLOUR_RAISED);
    widget_chevron(frame, box_middle(area), (point){direction * SPACE_TINY, 0}, COLOUR_TEXT);
}

static const char *instruction_for(dial_task task, bool no_flash)
{
    static const char *const INSTRUCTIONS[][2] = {
        [DIAL_LINE_UP] = {"Turn the dial until the click comes just as the light flashes.",
                          "Turn the dial until the click comes just as the ball lands."},
        [DIAL_FIND_EARLY] = {"Turn right until the click clearly comes first.",
                             "Turn right until the click is clearly before the ball lands."},
        [DIAL_FIND_LATE] = {"Now turn left until the flash clearly comes first.",
                            "Now turn left until the ball clearly lands first."},
    };
    return INSTRUCTIONS[task][no_flash];
}

void step_draw_dial(scene *frame, box area, const step_frame *view, dial_task task, bool no_flash,
                    double brightness)
{
    static const char *const TITLES[] = {[DIAL_LINE_UP] = "Line them up",
                                         [DIAL_FIND_EARLY] = "1 of 2: too far one way",
                                         [DIAL_FIND_LATE] = "2 of 2: too far the other way"};
    box words = box_cut_top(&area, 3 * SPACE_EDGE);
    widget_title(frame, &words, ALIGN_CENTRE, TITLES[task], instruction_for(task, no_flash));
    box_cut_bottom(&area, SPACE);
    box control = box_cut_bottom(&area, RULER_HEIGHT + 2 * SPACE_EDGE);
    box reading = box_around(box_middle(control), READING_WIDTH, control.height);
    draw_ruler(frame, box_cut_bottom(&reading, RULER_HEIGHT), view->dial_ms);
    text_line(frame, reading, centred(TEXT_FIGURE), text_ms(view->dial_ms, 0, true).text);
    double end_width = (control.width - READING_WIDTH) / 2;
    draw_dial_end(frame, box_cut_left(&control, end_width), CONTROL_LEFT,
                  task == DIAL_LINE_UP ? "if the click is early" : "−1 ms");
    draw_dial_end(frame, box_cut_right(&control, end_width), CONTROL_RIGHT,
                  task == DIAL_LINE_UP ? "if the click is late" : "+1 ms");
    box_cut_bottom(&area, SPACE_SMALL);
    if (no_flash)
        stage_ball(frame, area, view->ball_height, 1);
    else
        stage_lamp(frame, area, brightness);
}
