/* The window's picture in memory. It repaints only the tiles whose items changed, a short strip
 * at a time, so that the caller can read input between strips. */
#ifndef UI_SCREEN_DRAW_CANVAS_H
#define UI_SCREEN_DRAW_CANVAS_H

#include "ui/screen/draw/scene.h"

typedef struct {
    uint64_t painted, wanted; /* hashes of the items that touch the tile */
} canvas_tile;

/* {0} is an empty canvas. */
typedef struct {
    SDL_Surface *picture; /* XRGB8888 */
    canvas_tile *tiles;
    int columns, rows;
    int next_tile;
} canvas;

/* Also forgets what was painted. False when memory runs out. */
bool canvas_resize(canvas *sheet, int width_px, int height_px);
void canvas_free(canvas *sheet);

/* Finds what `frame` changes. It must have the canvas's size. */
void canvas_compare(canvas *sheet, const scene *frame);

/* Paints the next changed strip and says where it is. False when none is left. */
bool canvas_paint_strip(canvas *sheet, const scene *frame, SDL_Rect *strip);

#endif
