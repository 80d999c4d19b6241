#include "ui/screen/draw/fonts.h"

#include <SDL_ttf.h>
#include <stdlib.h>
#include <string.h>

#include "ui/screen/draw/font_data.h"
#include "ui/screen/draw/font_fallback.h"
#include "ui/screen/draw/hash.h"

/* A page uses some 8 faces and, with the trial lines of wrapping, a few hundred lines. */
enum { FACE_SLOTS = 16, LINE_SETS = 256, LINES_PER_SET = 4, TRIAL_SIZE_PX = 16 };

typedef struct {
    font_face face;
    TTF_Font *font;
    int middle_px;
} face_slot;

typedef struct {
    uint64_t key;
    uint64_t last_use;
    int width_px;
    SDL_Surface *image; /* NULL until it is first drawn */
} line_slot;

struct fonts {
    face_slot faces[FACE_SLOTS];
    size_t faces_opened;
    font_fallback *fallback;
    line_slot lines[LINE_SETS][LINES_PER_SET];
    uint64_t uses;
};

static face_slot load_face(font_face face)
{
    SDL_RWops *file = face.weight == WEIGHT_BOLD
                          ? SDL_RWFromConstMem(font_bold, font_bold_size)
                          : SDL_RWFromConstMem(font_regular, font_regular_size);
    face_slot slot = {.face = face, .font = TTF_OpenFontRW(file, 1, face.size_px)};
    if (!slot.font)
        return slot;
    /* Full hinting would distort the letters' widths as the window is resized. */
    TTF_SetFontHinting(slot.font, TTF_HINTING_LIGHT_SUBPIXEL);
    int capital_px = 0;
    TTF_GlyphMetrics(slot.font, 'H', NULL, NULL, NULL, &capital_px, NULL);
    slot.middle_px = TTF_FontAscent(slot.font) - capital_px / 2;
    return slot;
}

static const face_slot *find_face(fonts *cache, font_face face)
{
    for (size_t index = 0; index < FACE_SLOTS; index++) {
        const face_slot *slot = &cache->faces[index];
        if (slot->font && slot->face.weight == face.weight && slot->face.size_px == face.size_px)
            return slot;
    }
    face_slot *oldest = &cache->faces[cache->faces_opened++ % FACE_SLOTS];
    TTF_CloseFont(oldest->font);
    *oldest = load_face(face);
    return oldest;
}

static line_slot *find_line(fonts *cache, font_face face, const char *text)
{
    uint64_t key = hash_bytes(hash_bytes(HASH_START, &face, sizeof face), text, strlen(text));
    line_slot *set = cache->lines[key % LINE_SETS];
    line_slot *slot = set;
    for (size_t way = 1; way < LINES_PER_SET && slot->key != key; way++)
        if (set[way].key == key || set[way].last_use < slot->last_use)
            slot = &set[way];
    if (slot->key != key) {
        SDL_FreeSurface(slot->image);
        *slot = (line_slot){.key = key};
        TTF_Font *font = find_face(cache, face)->font;
        if (font)
            slot->width_px = font_fallback_width_px(cache->fallback, font, face.size_px, text);
    }
    slot->last_use = ++cache->uses;
    return slot;
}

fonts *fonts_open(void)
{
    if (TTF_Init() != 0)
        return NULL;
    fonts *cache = calloc(1, sizeof *cache);
    font_fallback *fallback = font_fallback_open();
    if (!cache || !fallback) {
        free(cache);
        font_fallback_close(fallback);
        TTF_Quit();
        SDL_OutOfMemory();
        return NULL;
    }
    cache->fallback = fallback;
    for (text_weight weight = 0; weight < WEIGHT_COUNT; weight++) {
        if (!find_face(cache, (font_face){weight, TRIAL_SIZE_PX})->font) {
            fonts_close(cache);
            return NULL;
        }
    }
    return cache;
}

void fonts_close(fonts *cache)
{
    if (!cache)
        return;
    for (size_t set = 0; set < LINE_SETS; set++)
        for (size_t way = 0; way < LINES_PER_SET; way++)
            SDL_FreeSurface(cache->lines[set][way].image);
    for (size_t index = 0; index < FACE_SLOTS; index++)
        TTF_CloseFont(cache->faces[index].font);
    font_fallback_close(cache->fallback);
    free(cache);
    TTF_Quit();
}

int fonts_width_px(fonts *cache, font_face face, const char *text)
{
    return find_line(cache, face, text)->width_px;
}

int fonts_middle_px(fonts *cache, font_face face)
{
    return find_face(cache, face)->middle_px;
}

int fonts_height_px(fonts *cache, font_face face)
{
    TTF_Font *font = find_face(cache, face)->font;
    return font ? TTF_FontHeight(font) : 0;
}

const SDL_Surface *fonts_render(fonts *cache, font_face face, const char *text)
{
    line_slot *line = find_line(cache, face, text);
    if (!line->image && line->width_px > 0) {
        TTF_Font *font = find_face(cache, face)->font;
        line->image = font ? font_fallback_render(cache->fallback, font, face.size_px, text) : NULL;
    }
    return line->image;
}
