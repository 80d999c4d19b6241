/* The system's own fonts, for letters that the embedded typeface lacks, such as Chinese ones. */
#ifndef UI_SCREEN_DRAW_FONT_FINDER_H
#define UI_SCREEN_DRAW_FONT_FINDER_H

#include "calib/os/files.h"

#include <stdint.h>

typedef struct {
    char path[THOCK_MAX_PATH_BYTES];
    int index; /* of the face, in a file that holds several */
} font_file;

/* The `rank`-th best font to try for this letter, from 0. False when there are no more.
 * The file may be absent, or lack the letter. */
bool font_finder_suggest(uint32_t letter, size_t rank, font_file *file);

#endif
