/* What every section is made of: captioned charts and legends. */
#ifndef UI_REPORT_PARTS_H
#define UI_REPORT_PARTS_H

#include "ui/report/html.h"

/* The style sheet gives each a light and a dark shade, as the class inkN. */
typedef enum {
    INK_TEAL,
    INK_AMBER,
    INK_VIOLET,
    INK_BLUE,
    INK_ROSE,
    INK_GREEN,
    INK_GREY,
    INK_RED
} ink;

void open_figure(html *page, const char *title);
void close_figure(html *page, const char *caption);

typedef struct {
    ink colour;
    const char *name;
} legend_entry;

void write_legend(html *page, const legend_entry *entries, size_t count);

/* Says that `count` more of these things are in the saved result; nothing for 0. */
void write_left_out(html *page, size_t count, const char *things);

#endif
