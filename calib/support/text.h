/* UTF-8 text. Letter case is folded for ASCII alone, so that no locale changes a match. */
#ifndef CALIB_SUPPORT_TEXT_H
#define CALIB_SUPPORT_TEXT_H

#include "calib/support/error.h"

#include <stdint.h>

/* Copies what fits, and never cuts a character in two. */
void thock_copy_text(char *to, size_t capacity, const char *from);

/* Likewise, with '?' for each control character and broken byte: safe for a terminal. */
void thock_copy_printable(char *to, size_t capacity, const char *from);

/* snprintf for text that may be cut short, and the same onto the end of `to`. */
void thock_print_to(char *to, size_t capacity, const char *format, ...) THOCK_PRINTF(3, 4);
void thock_append_to(char *to, size_t capacity, const char *format, ...) THOCK_PRINTF(3, 4);

/* A copy that the caller frees; NULL when memory runs out. */
char *thock_duplicate_text(const char *text, size_t length);

/* Narrows a span past the blanks at its ends, no-break spaces included. */
void thock_trim(const char **text, size_t *length);

bool thock_same_ignoring_case(const char *a, const char *b);
bool thock_contains_ignoring_case(const char *text, const char *part);

/* The bytes in the character that starts `text`, or 0 if it is not valid UTF-8. */
size_t thock_utf8_decode(const char *text, size_t length, uint32_t *code_point);

/* Writes up to four bytes, and returns how many. */
size_t thock_utf8_encode(uint32_t code_point, char *to);

/* Finds the name that a typing slip came from: offer each candidate, then read `best`,
 * which stays NULL if none is near. */
typedef struct {
    const char *typed;
    const char *best;
    size_t best_edits;
} thock_nearest_name;

void thock_offer_name(thock_nearest_name *nearest, const char *candidate);

#endif
