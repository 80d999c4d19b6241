/* Rectangles in design units, and the cuts that pages lay themselves out with. */
#ifndef UI_SCREEN_DRAW_GEOMETRY_H
#define UI_SCREEN_DRAW_GEOMETRY_H

#include <stdbool.h>

typedef struct {
    double x, y;
} point;

typedef struct {
    double x, y, width, height;
} box;

static inline double box_right(box area)
{
    return area.x + area.width;
}

static inline double box_bottom(box area)
{
    return area.y + area.height;
}

static inline point box_middle(box area)
{
    return (point){area.x + area.width / 2, area.y + area.height / 2};
}

static inline box box_around(point middle, double width, double height)
{
    return (box){middle.x - width / 2, middle.y - height / 2, width, height};
}

static inline box box_inset(box area, double sides, double ends)
{
    return (box){area.x + sides, area.y + ends, area.width - 2 * sides, area.height - 2 * ends};
}

static inline bool box_holds(box area, point at)
{
    return at.x >= area.x && at.x < box_right(area) && at.y >= area.y && at.y < box_bottom(area);
}

/* Each cut takes a strip off one edge of `area` and returns the strip. */
static inline box box_cut_top(box *area, double height)
{
    box strip = {area->x, area->y, area->width, height};
    area->y += height;
    area->height -= height;
    return strip;
}

static inline box box_cut_bottom(box *area, double height)
{
    area->height -= height;
    return (box){area->x, box_bottom(*area), area->width, height};
}

static inline box box_cut_left(box *area, double width)
{
    box strip = {area->x, area->y, width, area->height};
    area->x += width;
    area->width -= width;
    return strip;
}

static inline box box_cut_right(box *area, double width)
{
    area->width -= width;
    return (box){box_right(*area), area->y, width, area->height};
}

/* Column `index` of `count` equal ones, `gap` apart. */
static inline box box_column(box area, int index, int count, double gap)
{
    double width = (area.width - gap * (count - 1)) / count;
    return (box){area.x + index * (width + gap), area.y, width, area.height};
}

#endif
