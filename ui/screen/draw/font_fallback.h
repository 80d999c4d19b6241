/* Sets a line in the embedded typeface, and each letter that it lacks in a font of the system. */
#ifndef UI_SCREEN_DRAW_FONT_FALLBACK_H
#define UI_SCREEN_DRAW_FONT_FALLBACK_H

#include <SDL_ttf.h>

typedef struct font_fallback font_fallback;

/* NULL when memory runs out. The system's fonts are looked at only once a letter is missing. */
font_fallback *font_fallback_open(void);
void font_fallback_close(font_fallback *fallback);

/* `own` is the embedded typeface at `size_px`. */
int font_fallback_width_px(font_fallback *fallback, TTF_Font *own, int size_px, const char *text);

/* White ARGB8888 text on the baseline of `own`, which the caller frees; or NULL. */
SDL_Surface *font_fallback_render(font_fallback *fallback, TTF_Font *own, int size_px,
                                  const char *text);

#endif
