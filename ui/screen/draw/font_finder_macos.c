#include "ui/screen/draw/font_files.h"

#include "calib/support/array.h"
#include "calib/support/text.h"

static const char *const FONTS[] = {"Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc",
                                    "Supplemental/Arial Unicode.ttf"};

bool font_finder_suggest(uint32_t letter, size_t rank, font_file *file)
{
    (void)letter;
    if (rank >= THOCK_COUNT(FONTS))
        return false;
    thock_print_to(file->path, sizeof file->path, "/System/Library/Fonts/%s", FONTS[rank]);
    file->index = 0;
    return true;
}
