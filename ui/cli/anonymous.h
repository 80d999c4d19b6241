/* Text that may be published: a bug report should not say who made it. */
#ifndef UI_CLI_ANONYMOUS_H
#define UI_CLI_ANONYMOUS_H

#include <stddef.h>

/* Copies what fits, with ~ for a home folder and USER for the user's name elsewhere in a path. */
void copy_anonymous(char *to, size_t capacity, const char *from);

/* Wherever `text` holds the name of this device or profile, puts USER for its owner in that. */
void hide_owner(char *text, size_t capacity, const char *name);

#endif
