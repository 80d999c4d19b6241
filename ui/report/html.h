/* A growing piece of HTML, in which a value can never become markup. */
#ifndef UI_REPORT_HTML_H
#define UI_REPORT_HTML_H

#include "calib/support/error.h"

/* {0} is empty. The owner frees `text`. Once memory has run out, writes do nothing. */
typedef struct {
    char *text;
    size_t size, capacity;
    bool out_of_memory;
} html;

/* Longer text is cut, and ends in an ellipsis. */
enum { HTML_MAX_TEXT_BYTES = 2000 };

/* `markup` goes in as it is, and each value is escaped and made anonymous. Knows %s (NULL is
 * empty), %zu, %.Nf and
 * %.*f (with a point in every locale; NaN is a dash), and %%. */
void html_write(html *page, const char *markup, ...) THOCK_PRINTF(2, 3);

/* Adds trusted markup, or another piece, unchanged. */
void html_add_markup(html *page, const char *markup);
void html_add_piece(html *page, const html *piece);

#endif
