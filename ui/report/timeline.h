/* A slow sound's stages beside those of the jobs that blocked it. */
#ifndef UI_REPORT_TIMELINE_H
#define UI_REPORT_TIMELINE_H

#include "ui/report/html.h"

#include <jansson.h>

enum { TIMELINE_INKS = 6 };

/* The stage names that have a colour, so that each keeps it from one timeline to the next.
 * {0} is empty. The names belong to the result. */
typedef struct {
    const char *names[TIMELINE_INKS];
    size_t count;
} stage_palette;

/* `sound` is an entry of a trace result's `slowest`. */
void write_timeline(html *page, const json_t *sound, stage_palette *palette);

#endif
