/* What every section is made of: headline figures, captioned charts, legends and tables. */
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

/* Left out when `value` is NaN. */
typedef struct {
    const char *label;
    double value;
    int decimals;
    const char *unit;
    double margin; /* shown as ±, and then it sets the decimals; 0 or NaN: none */
    const char *note;
} headline;

void write_headlines(html *page, const headline *figures, size_t count);

/* The same, with one more after the first: a figure that is only known to lie within bounds. Those
 * are its headline, and its `value` is given as an estimate. */
void write_headlines_with_bounds(html *page, const headline *figures, size_t count,
                                 const headline *bounded, double low, double high);

typedef struct {
    char text[128];
} bounds_text;

/* A note for a headline: "WORDS 1.2 to 3.4", rounded outwards; empty unless both are known. */
bounds_text format_bounds(const char *words, double low, double high);

void open_figure(html *page, const char *title);
void close_figure(html *page, const char *caption);

typedef struct {
    ink colour;
    const char *name;
} legend_entry;

void write_legend(html *page, const legend_entry *entries, size_t count);

/* `columns` has a | between titles, and a # before that of a column of numbers. The caller writes
 * the rows, with write_number_cell for those columns. */
void open_table(html *page, const char *columns);
void write_number_cell(html *page, double value, int decimals);
void close_table(html *page);

/* Says that `count` more of these things are in the saved result; nothing for 0. */
void write_left_out(html *page, size_t count, const char *things);

#endif
