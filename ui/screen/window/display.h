/* The SDL window, and the way a canvas reaches it: through the GPU with vsync where there is
 * one, else by copying only what changed. */
#ifndef UI_SCREEN_WINDOW_DISPLAY_H
#define UI_SCREEN_WINDOW_DISPLAY_H

#include "ui/screen/draw/canvas.h"
#include "ui/screen/window/pacer.h"

enum { DISPLAY_MAX_PATCHES = 48 };

typedef struct {
    SDL_Window *window;
    SDL_Renderer *renderer; /* NULL without a GPU */
    SDL_Texture *texture;
    canvas sheet;
    SDL_Rect patches[DISPLAY_MAX_PATCHES]; /* changed since the last present */
    int patch_count;
} display;

/* Starts SDL. False, with SDL stopped again, when there is no display that a person can see. */
bool display_connect(void);
void display_disconnect(void);

/* These two return false with the reason in SDL_GetError(). display_refit follows a change of
 * size, and has the next frame painted whole. */
bool display_open(display *screen, bool fullscreen);
bool display_refit(display *screen);
void display_close(display *screen);

void display_set_fullscreen(display *screen, bool fullscreen);
const char *display_name(const display *screen);

/* Times a few presents, which takes a fifth of a second with vsync. */
pacer display_find_pace(display *screen);

/* Paints and stages one changed strip of `frame`. False when none is left. */
bool display_paint(display *screen, const scene *frame);
void display_present(display *screen);

#endif
