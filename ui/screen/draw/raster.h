/* Paints one item of a scene, anti-aliased. SDL2 itself draws only hard-edged shapes. */
#ifndef UI_SCREEN_DRAW_RASTER_H
#define UI_SCREEN_DRAW_RASTER_H

#include "ui/screen/draw/scene.h"

/* `target` is XRGB8888, and `clip` lies inside it. */
void raster_paint(SDL_Surface *target, SDL_Rect clip, const scene_item *item, fonts *type);

#endif
