/* A folder for one test program, removed when it ends. The first use makes it the home and
 * settings folder, and cuts the program off from the user's display, sound cards and servers. */
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

#include <stdbool.h>
#include <stddef.h>

/* Paths and contents stay valid until the program ends. */
const char *scratch_path(const char *name);

/* Makes the folders in `name`, and returns the path. */
const char *scratch_write(const char *name, const void *data, size_t size);
const char *scratch_write_text(const char *name, const char *text);

/* Followed by a zero byte. `size` may be NULL. */
const char *read_whole_file(const char *path, size_t *size);

/* Gives ALSA its "pulse" device, or none at all. */
void use_alsa_devices(bool pulse);

/* Frees `memory` when the program ends, and returns it. */
void *keep_until_exit(void *memory, void (*release)(void *memory));

#endif
