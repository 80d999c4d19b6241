/* The scrolling plot of the clocks view: each click as a stacked bar. */
#ifndef UI_SCREEN_PAGES_CLICK_PLOT_H
#define UI_SCREEN_PAGES_CLICK_PLOT_H

#include "measure/clocks/result.h"
#include "ui/screen/draw/scene.h"

enum { PLOT_MAX_CLICKS = 48 };

typedef struct {
    clocks_click clicks[PLOT_MAX_CLICKS]; /* oldest first */
    size_t count;
    int64_t newest_ns; /* when the last one was added */
    clock_split split; /* of those since the last change of settings */
    double queue_ms;   /* the first part of each round trip; 0 if there is none to speak of */
    bool hears_monitor;
} click_plot;

void click_plot_draw(scene *frame, box area, const click_plot *plot, int64_t frame_ns);

#endif
