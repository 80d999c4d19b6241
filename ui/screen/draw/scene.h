/* One frame as plain data: the shapes and text to show, and the places that can be clicked.
 * Pages describe it anew each time, in design units; the canvas paints what changed. */
#ifndef UI_SCREEN_DRAW_SCENE_H
#define UI_SCREEN_DRAW_SCENE_H

#include "ui/screen/draw/event.h"
#include "ui/screen/draw/fonts.h"
#include "ui/screen/draw/geometry.h"

enum { SCENE_MAX_ITEMS = 1024, SCENE_MAX_TARGETS = 64, SCENE_TEXT_BYTES = 16384 };

typedef enum { ITEM_BOX, ITEM_LINE, ITEM_TEXT } item_kind;

/* In pixels. A box is rounded by `radius`; a line runs from corner to corner of `area`, which
 * may have negative sides, and is `radius` thick on either side. */
typedef struct {
    box area;
    double radius;
    double stroke;  /* 0: filled */
    double feather; /* the width over which the edge fades */
} shape;

typedef struct {
    item_kind kind;
    colour paint;
    shape form;
    font_face face;
    const char *text;
    SDL_Rect bounds; /* every pixel that it may touch */
    uint64_t hash;
} scene_item;

typedef struct {
    box area;
    control control;
    int row; /* the menu row that it selects, or NO_ROW */
} scene_target;

typedef struct {
    fonts *type;
    double scale; /* pixels per design unit */
    box area;     /* the whole window */
    SDL_Rect clip;
    scene_item items[SCENE_MAX_ITEMS];
    size_t item_count;
    scene_target targets[SCENE_MAX_TARGETS];
    size_t target_count;
    char text[SCENE_TEXT_BYTES];
    size_t text_used;
} scene;

void scene_begin(scene *frame, fonts *type, int width_px, int height_px);

/* Hides whatever later items put outside `area`. Clip to frame->area to stop. */
void scene_clip(scene *frame, box area);

/* Boxes are snapped to whole pixels, so that their edges are sharp; circles and lines are not,
 * so that they move smoothly. */
void scene_fill(scene *frame, box area, double radius, colour paint);
void scene_outline(scene *frame, box area, double radius, double stroke, colour paint);
void scene_disc(scene *frame, point middle, double radius, colour paint);
void scene_ring(scene *frame, point middle, double radius, double stroke, colour paint);
void scene_glow(scene *frame, point middle, double radius, colour paint);
void scene_line(scene *frame, point from, point to, double stroke, colour paint);

/* One line, whole, with its left end and the middle of its capitals at `start`. */
void scene_string(scene *frame, point start, text_style style, const char *text);
double scene_string_width(const scene *frame, text_style style, const char *text);

void scene_add_target(scene *frame, box area, control key, int row);

/* The topmost target under a pixel, or NULL. */
const scene_target *scene_target_at(const scene *frame, point at_px);

#endif
