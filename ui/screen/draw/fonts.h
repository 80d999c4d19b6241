/* Sets a line in the embedded typeface, and each letter that it lacks in a font of the system.
 * Every line that is measured or drawn is cached. */
#ifndef UI_SCREEN_DRAW_FONTS_H
#define UI_SCREEN_DRAW_FONTS_H

#include <SDL.h>

#include "ui/screen/draw/theme.h"

typedef struct fonts fonts;

typedef struct {
    text_weight weight;
    int size_px;
} font_face;

/* NULL on failure, with the reason in SDL_GetError(). */
fonts *fonts_open(void);
void fonts_close(fonts *cache);

int fonts_width_px(fonts *cache, font_face face, const char *text);

/* From the top of a rendered line down to the middle of its capitals. */
int fonts_middle_px(fonts *cache, font_face face);
int fonts_height_px(fonts *cache, font_face face);

/* White ARGB8888 text, or NULL if there is nothing to draw. Valid until the next call here. */
const SDL_Surface *fonts_render(fonts *cache, font_face face, const char *text);

#endif
