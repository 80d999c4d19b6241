/* A panel with early on its left and late on its right, and 0 in the middle. */
#ifndef UI_SCREEN_PAGES_LATENESS_PLOT_H
#define UI_SCREEN_PAGES_LATENESS_PLOT_H

#include "ui/screen/draw/scene.h"

typedef struct {
    box area;
    double reach_ms;
} lateness_plot;

lateness_plot lateness_plot_begin(scene *frame, box area, const char *caption, double reach_ms);

/* Mark `index` of `count`, from the top, with a line as far as `spread_ms` to either side. */
void lateness_plot_mark(scene *frame, const lateness_plot *plot, size_t index, size_t count,
                        double late_ms, double spread_ms);

/* A bar from the bottom, with a height from 0 to 1. */
void lateness_plot_bar(scene *frame, const lateness_plot *plot, double from_ms, double to_ms,
                       double height);

#endif
