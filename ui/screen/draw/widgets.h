/* The small parts that pages share. One that takes `box *` cuts what it uses off that area. */
#ifndef UI_SCREEN_DRAW_WIDGETS_H
#define UI_SCREEN_DRAW_WIDGETS_H

#include "ui/screen/draw/text.h"

/* A page's heading and the sentence under it, from the top. */
void widget_title(scene *frame, box *area, text_align align, const char *title, const char *lead);

/* Returns the room inside. */
box widget_panel(scene *frame, box area);

/* A sentence in a tinted box, from the top. */
void widget_notice(scene *frame, box *area, colour tint, const char *text);

enum { FIGURE_HEIGHT = 148 };

/* A caption over a large figure over a remark, in a panel. */
void widget_figure(scene *frame, box area, colour tint, const char *caption, const char *figure,
                   const char *remark);

/* A word in a pill, from the right. */
void widget_badge(scene *frame, box *area, colour tint, const char *text);

/* A key cap, from the left. */
void widget_key(scene *frame, box *area, text_style style, const char *name);
double widget_key_width(const scene *frame, text_style style, const char *name);

/* A bar filled from 0 to 1. */
void widget_bar(scene *frame, box area, double share, colour tint);

/* An input's level from -60 to 0 dBFS, as a row of lamps. */
void widget_meter(scene *frame, box area, double level_db);

/* `towards` is half its depth, in the direction that it points. */
void widget_chevron(scene *frame, point middle, point towards, colour ink);
void widget_tick(scene *frame, point middle, double size, colour ink);

/* A ball with a soft light around it. */
void widget_ball(scene *frame, point middle, double radius, colour tint);

/* The two ways to show a beat. A round lamp, with a brightness from 0 to 1. */
void widget_lamp(scene *frame, box area, double brightness);

/* A ball over a floor, with a height and an opacity from 0 to 1. Nothing in it flashes. */
void widget_bounce(scene *frame, box area, double height, double opacity);

/* The height of a ball that bounces at phases 0 and 1. */
double bounce_arc(double phase);

/* A panel with early on its left and late on its right, and 0 in the middle. */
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
