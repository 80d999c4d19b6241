/* Sentences that are put together, and handed about by value. */
#ifndef UI_FIELDS_PROSE_H
#define UI_FIELDS_PROSE_H

#include "calib/support/error.h"

/* {""} is empty. What does not fit is cut. */
typedef struct {
    char text[4096];
} prose;

prose prose_of(const char *format, ...) THOCK_PRINTF(1, 2);

/* Adds to the end. */
void say(prose *words, const char *format, ...) THOCK_PRINTF(2, 3);

/* With '?' for each control character, line ends too: for a name on a line of a terminal. */
prose prose_printable(const char *text);

#endif
