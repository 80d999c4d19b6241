#include "ui/screen/draw/font_files.h"

#include "calib/support/text.h"

#include <fontconfig/fontconfig.h>

static FcPattern *best_match(FcConfig *config, uint32_t letter)
{
    FcCharSet *letters = FcCharSetCreate();
    if (!letters)
        return NULL;
    FcCharSetAddChar(letters, letter);
    FcPattern *wish = FcPatternBuild(NULL, FC_FAMILY, FcTypeString, "sans-serif", FC_CHARSET,
                                     FcTypeCharSet, letters, FC_OUTLINE, FcTypeBool, FcTrue, NULL);
    FcCharSetDestroy(letters);
    if (!wish)
        return NULL;
    FcConfigSubstitute(config, wish, FcMatchPattern);
    FcDefaultSubstitute(wish); /* adds the user's language, which shapes Han letters */
    FcResult result;
    FcPattern *match = FcFontMatch(config, wish, &result);
    FcPatternDestroy(wish);
    return match;
}

bool font_finder_suggest(uint32_t letter, size_t rank, font_file *file)
{
    FcConfig *config = rank == 0 ? FcInitLoadConfigAndFonts() : NULL;
    if (!config)
        return false;
    FcPattern *match = best_match(config, letter);
    FcChar8 *path = NULL;
    FcBool has_outlines = FcFalse; /* a font of pictures comes in its own sizes only */
    bool found = match && FcPatternGetString(match, FC_FILE, 0, &path) == FcResultMatch &&
                 FcPatternGetInteger(match, FC_INDEX, 0, &file->index) == FcResultMatch &&
                 FcPatternGetBool(match, FC_OUTLINE, 0, &has_outlines) == FcResultMatch &&
                 has_outlines;
    if (found)
        thock_copy_text(file->path, sizeof file->path, (const char *)path);
    if (match)
        FcPatternDestroy(match);
    FcConfigDestroy(config);
    return found;
}
