/* Text fitted into boxes. Any bytes are safe: what cannot be shown becomes '?'. */
#ifndef UI_SCREEN_DRAW_TEXT_H
#define UI_SCREEN_DRAW_TEXT_H

#include "calib/support/error.h"
#include "measure/figure/rounding.h"
#include "ui/screen/draw/scene.h"

/* One line, midway down `area`, ending in an ellipsis if it is too long. Returns its width. */
double text_line(scene *frame, box area, text_style style, const char *text);
double text_format(scene *frame, box area, text_style style, const char *format, ...)
    THOCK_PRINTF(4, 5);

/* Wraps at the top of *area and cuts off what it used. Text that is too long for the area is
 * set smaller, and only then cut short. */
void text_paragraph(scene *frame, box *area, text_style style, const char *text);
double text_paragraph_height(const scene *frame, double width, text_style style, const char *text);

/* Where the UTF-8 character that holds the byte at `offset` starts. */
size_t text_character_start(const char *text, size_t offset);

/* Such as "12.5 ms", "−3 ms" or, if `with_plus`, "+40 ms"; a dash for NaN. */
figure_text text_ms(double value_ms, int decimals, bool with_plus);

#endif
