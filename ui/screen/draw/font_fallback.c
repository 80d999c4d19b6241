#include "ui/screen/draw/font_fallback.h"

#include <stdlib.h>
#include <string.h>

#include "calib/support/text.h"
#include "ui/screen/draw/font_finder.h"

enum { MAX_SYSTEM_FONTS = 8, MISSING_SLOTS = 256, RUN_BYTES = 1024 };
static const SDL_Color WHITE = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};

struct font_fallback {
    TTF_Font *fonts[MAX_SYSTEM_FONTS]; /* each is open once, and resized as needed */
    size_t font_count;
    uint32_t missing[MISSING_SLOTS]; /* letters that no font has, not to be searched for again */
};

/* Letters in a row that one font sets. */
typedef struct {
    TTF_Font *font;
    char text[RUN_BYTES];
    int width_px;
} letter_run;

font_fallback *font_fallback_open(void)
{
    return calloc(1, sizeof(font_fallback));
}

void font_fallback_close(font_fallback *fallback)
{
    for (size_t index = 0; fallback && index < fallback->font_count; index++)
        TTF_CloseFont(fallback->fonts[index]);
    free(fallback);
}

static TTF_Font *open_system_font(uint32_t letter, int size_px)
{
    font_file file;
    for (size_t rank = 0; font_finder_suggest(letter, rank, &file); rank++) {
        TTF_Font *font = TTF_OpenFontIndex(file.path, size_px, file.index);
        if (font && TTF_GlyphIsProvided32(font, letter)) {
            TTF_SetFontHinting(font, TTF_HINTING_LIGHT);
            return font;
        }
        TTF_CloseFont(font);
    }
    return NULL;
}

/* A letter that no font has is left to `own`, which draws a box. */
static TTF_Font *font_for(font_fallback *fallback, TTF_Font *own, int size_px, uint32_t letter)
{
    uint32_t *missing = &fallback->missing[letter % MISSING_SLOTS];
    if (letter <= '~' || *missing == letter || TTF_GlyphIsProvided32(own, letter))
        return own;
    for (size_t index = 0; index < fallback->font_count; index++)
        if (TTF_GlyphIsProvided32(fallback->fonts[index], letter))
            return fallback->fonts[index];
    TTF_Font *font =
        fallback->font_count < MAX_SYSTEM_FONTS ? open_system_font(letter, size_px) : NULL;
    if (!font) {
        *missing = letter;
        return own;
    }
    fallback->fonts[fallback->font_count++] = font;
    return font;
}

/* Cuts the next run off *text. False at its end. */
static bool take_run(font_fallback *fallback, TTF_Font *own, int size_px, const char **text,
                     letter_run *run)
{
    size_t length = 0;
    for (size_t total = strlen(*text); length < total;) {
        uint32_t letter = 0;
        size_t bytes = thock_utf8_decode(*text + length, total - length, &letter);
        TTF_Font *font = bytes > 0 ? font_for(fallback, own, size_px, letter) : own;
        bytes = SDL_max(bytes, 1);
        if (length > 0 && (font != run->font || length + bytes >= sizeof run->text))
            break;
        run->font = font;
        length += bytes;
    }
    if (length == 0)
        return false;
    memcpy(run->text, *text, length);
    run->text[length] = '\0';
    *text += length;
    if (run->font != own)
        TTF_SetFontSize(run->font, size_px);
    run->width_px = 0;
    TTF_SizeUTF8(run->font, run->text, &run->width_px, NULL);
    return true;
}

int font_fallback_width_px(font_fallback *fallback, TTF_Font *own, int size_px, const char *text)
{
    int width_px = 0;
    for (letter_run run; take_run(fallback, own, size_px, &text, &run);)
        width_px += run.width_px;
    return width_px;
}

SDL_Surface *font_fallback_render(font_fallback *fallback, TTF_Font *own, int size_px,
                                  const char *text)
{
    const char *whole = text;
    SDL_Surface *line = NULL;
    int left_px = 0;
    for (letter_run run; take_run(fallback, own, size_px, &text, &run); left_px += run.width_px) {
        SDL_Surface *part = TTF_RenderUTF8_Blended(run.font, run.text, WHITE);
        if (!line && !*text && run.font == own)
            return part;
        SDL_Rect place = {.x = left_px, .y = TTF_FontAscent(own) - TTF_FontAscent(run.font)};
        if (!line)
            line = SDL_CreateRGBSurfaceWithFormat(
                0, font_fallback_width_px(fallback, own, size_px, whole), TTF_FontHeight(own), 32,
                SDL_PIXELFORMAT_ARGB8888);
        if (line && part) {
            SDL_SetSurfaceBlendMode(part, SDL_BLENDMODE_NONE);
            SDL_BlitSurface(part, NULL, line, &place);
        }
        SDL_FreeSurface(part);
    }
    return line;
}
