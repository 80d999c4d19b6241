/* Messages are written for the terminal too, and the window has no place to type a flag. */
#ifndef UI_SCREEN_WINDOW_WORDS_H
#define UI_SCREEN_WINDOW_WORDS_H

#include <thock/status.h>

typedef struct {
    char text[sizeof((thock_error *)0)->message];
} window_words;

/* Leaves out advice that names a flag or a `command`: from the ", or" or the ";" before it, or else
 * its whole sentence. A name in double quotes is never taken for one. */
window_words without_commands(const char *message);

#endif
