/* Where the fonts come from. */
#ifndef UI_SCREEN_DRAW_FONT_FILES_H
#define UI_SCREEN_DRAW_FONT_FILES_H

#include "calib/os/files.h"

#include <stdint.h>

/* The embedded typeface, which embed_font.cmake turns into arrays at build time. */
extern const unsigned char font_regular[], font_bold[];
extern const int font_regular_size, font_bold_size;

typedef struct {
    char path[THOCK_MAX_PATH_BYTES];
    int index; /* of the face, in a file that holds several */
} font_file;

/* For a letter that the embedded typeface lacks, such as a Chinese one: the system's `rank`-th best
 * font, from 0. False when there are no more. The file may be absent, or lack the letter. */
bool font_finder_suggest(uint32_t letter, size_t rank, font_file *file);

#endif
