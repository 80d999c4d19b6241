#include "ui/screen/draw/stage.h"

#include "calib/support/units.h"
#include "ui/screen/draw/widgets.h"

enum { LAMP_MAX_RADIUS = 76, BALL_MAX_RADIUS = 24, FLOOR_MAX_WIDTH = 280, FLOOR_HEIGHT = 6 };

void stage_lamp(scene *frame, box area, double brightness)
{
    point middle = box_middle(area);
    double radius = fmin(LAMP_MAX_RADIUS, fmin(area.width, area.height) / 2 - SPACE);
    scene_disc(frame, middle, radius, COLOUR_RAISED);
    scene_ring(frame, middle, radius + SPACE_SMALL, STROKE, COLOUR_LINE);
    scene_ring(frame, middle, radius + SPACE_SMALL, STROKE, faded(COLOUR_AMBER, brightness));
    scene_disc(frame, middle, radius, faded(COLOUR_TEXT, brightness));
}

void stage_ball(scene *frame, box area, double height, double opacity)
{
    double radius = fmin(BALL_MAX_RADIUS, area.height / 10);
    box ground = box_cut_bottom(&area, FLOOR_HEIGHT);
    ground = box_around(box_middle(ground), fmin(FLOOR_MAX_WIDTH, area.width), FLOOR_HEIGHT);
    double rise = clamp(height, 0, 1) * (area.height - 2 * radius);
    widget_ball(frame, (point){box_middle(area).x, ground.y - radius - rise}, radius,
                faded(COLOUR_AMBER, opacity));
    scene_fill(frame, ground, FLOOR_HEIGHT, COLOUR_TEAL);
}

double stage_arc(double phase)
{
    return 4 * phase * (1 - phase);
}
