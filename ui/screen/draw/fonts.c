#include "ui/screen/draw/fonts.h"

#include <SDL_ttf.h>
#include <stdlib.h>
#include <string.h>

#include "calib/support/text.h"
#include "ui/screen/draw/font_files.h"
#include "ui/screen/draw/hash.h"

/* A page uses some 8 faces and, with the trial lines of wrapping, a few hundred lines. */
enum { FACE_SLOTS = 16, LINE_SETS = 256, LINES_PER_SET = 4, TRIAL_SIZE_PX = 16 };
enum { MAX_SYSTEM_FONTS = 8, MISSING_SLOTS = 256, RUN_BYTES = 1024 };
static const SDL_Color WHITE = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};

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
    TTF_Font *system[MAX_SYSTEM_FONTS]; /* each is open once, and resized as needed */
    size_t system_count;
    uint32_t missing[MISSING_SLOTS]; /* letters that no font has, not to be searched for again */
    line_slot lines[LINE_SETS][LINES_PER_SET];
    uint64_t uses;
};

/* Letters in a row that one font sets. */
typedef struct {
    TTF_Font *font;
    char text[RUN_BYTES];
    int width_px;
} letter_run;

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
static TTF_Font *font_for(fonts *cache, TTF_Font *own, int size_px, uint32_t letter)
{
    uint32_t *missing = &cache->missing[letter % MISSING_SLOTS];
    if (letter <= '~' || *missing == letter || TTF_GlyphIsProvided32(own, letter))
        return own;
    for (size_t index = 0; index < cache->system_count; index++)
        if (TTF_GlyphIsProvided32(cache->system[index], letter))
            return cache->system[index];
    TTF_Font *font =
        cache->system_count < MAX_SYSTEM_FONTS ? open_system_font(letter, size_px) : NULL;
    if (!font) {
        *missing = letter;
        return own;
    }
    cache->system[cache->system_count++] = font;
    return font;
}

/* Cuts the next run off *text. False at its end. */
static bool take_run(fonts *cache, TTF_Font *own, int size_px, const char **text, letter_run *run)
{
    size_t length = 0;
    for (size_t total = strlen(*text); length < total;) {
        uint32_t letter = 0;
        size_t bytes = thock_utf8_decode(*text + length, total - length, &letter);
        TTF_Font *font = bytes > 0 ? font_for(cache, own, size_px, letter) : own;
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

/* Sets each run on the baseline of `own`, the embedded typeface. */
static SDL_Surface *render_line(fonts *cache, TTF_Font *own, int size_px, int width_px,
                                const char *text)
{
    SDL_Surface *line = NULL;
    int left_px = 0;
    for (letter_run run; take_run(cache, own, size_px, &text, &run); left_px += run.width_px) {
        SDL_Surface *part = TTF_RenderUTF8_Blended(run.font, run.text, WHITE);
        if (!line && !*text && run.font == own)
            return part;
        if (!line)
            line = SDL_CreateRGBSurfaceWithFormat(0, width_px, TTF_FontHeight(own), 32,
                                                  SDL_PIXELFORMAT_ARGB8888);
        SDL_Rect place = {.x = left_px, .y = TTF_FontAscent(own) - TTF_FontAscent(run.font)};
        if (line && part) {
            SDL_SetSurfaceBlendMode(part, SDL_BLENDMODE_NONE);
            SDL_BlitSurface(part, NULL, line, &place);
        }
        SDL_FreeSurface(part);
    }
    return line;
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
        for (letter_run run; font && take_run(cache, font, face.size_px, &text, &run);)
            slot->width_px += run.width_px;
    }
    slot->last_use = ++cache->uses;
    return slot;
}

fonts *fonts_open(void)
{
    if (TTF_Init() != 0)
        return NULL;
    fonts *cache = calloc(1, sizeof *cache);
    if (!cache) {
        TTF_Quit();
        SDL_OutOfMemory();
        return NULL;
    }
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
    for (size_t index = 0; index < cache->system_count; index++)
        TTF_CloseFont(cache->system[index]);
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
        line->image = font ? render_line(cache, font, face.size_px, line->width_px, text) : NULL;
    }
    return line->image;
}
