/* A window's pixels as the screen shows them, since one that the GPU draws has none of its own. */
#ifndef MEASURE_CAPTURE_PIXELS_WINDOWS_H
#define MEASURE_CAPTURE_PIXELS_WINDOWS_H

#include "measure/capture/capture.h"

#include <windows.h>

typedef struct windows_pixels windows_pixels;

/* NULL when memory runs out. Keeps `capture`. */
windows_pixels *windows_start_pixels(HWND window, game_capture *capture);
void windows_stop_pixels(windows_pixels *pixels);

/* Adds the window's picture to the capture, if there is a new one. */
void windows_read_pixels(windows_pixels *pixels);

#endif
