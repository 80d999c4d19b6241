/* Tells a saved probe from a recording. */
#ifndef MEASURE_DELAY_PROBE_FILE_H
#define MEASURE_DELAY_PROBE_FILE_H

#include <stdbool.h>

/* Whether the file holds the probe of its own sample rate and nothing else, so that writing it
 * anew loses nothing. It goes by the sound, since a tag would survive an edit. */
bool is_probe_file(const char *path);

#endif
