#include "ui/screen/draw/font_files.h"

#include "calib/support/array.h"
#include "calib/support/text.h"

#include <windows.h>

/* Fonts that every Windows 10 and 11 has, whatever its language. */
static const char CHINESE[] = "msyh.ttc", TRADITIONAL_CHINESE[] = "msjh.ttc",
                  JAPANESE[] = "YuGothM.ttc", KOREAN[] = "malgun.ttf";
static const char *const FONTS[] = {"segoeui.ttf", CHINESE,        JAPANESE,       KOREAN,
                                    "simsun.ttc",  "msgothic.ttc", "LeelawUI.ttf", "seguisym.ttf"};

/* The same Han letter has different shapes in different countries. */
static const char *font_of_users_language(void)
{
    LANGID language = GetUserDefaultUILanguage();
    bool simplified = SUBLANGID(language) == SUBLANG_CHINESE_SIMPLIFIED ||
                      SUBLANGID(language) == SUBLANG_CHINESE_SINGAPORE;
    switch (PRIMARYLANGID(language)) {
    case LANG_JAPANESE:
        return JAPANESE;
    case LANG_KOREAN:
        return KOREAN;
    case LANG_CHINESE:
        return simplified ? CHINESE : TRADITIONAL_CHINESE;
    default:
        return FONTS[0];
    }
}

bool font_finder_suggest(uint32_t letter, size_t rank, font_file *file)
{
    (void)letter;
    if (rank > THOCK_COUNT(FONTS) || !thock_os_environment("WINDIR", file->path, sizeof file->path))
        return false;
    thock_append_to(file->path, sizeof file->path, "\\Fonts\\%s",
                    rank == 0 ? font_of_users_language() : FONTS[rank - 1]);
    file->index = 0;
    return true;
}
