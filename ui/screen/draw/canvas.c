#include "ui/screen/draw/canvas.h"

#include <stdlib.h>

#include "ui/screen/draw/hash.h"
#include "ui/screen/draw/raster.h"

/* A full strip paints in about 0.1 ms. */
enum { TILE_PX = 32, STRIP_MAX_TILES = 16, BITS_PER_PIXEL = 32 };

bool canvas_resize(canvas *sheet, int width_px, int height_px)
{
    canvas_free(sheet);
    sheet->columns = (width_px + TILE_PX - 1) / TILE_PX;
    sheet->rows = (height_px + TILE_PX - 1) / TILE_PX;
    sheet->tiles = calloc((size_t)sheet->columns * (size_t)sheet->rows, sizeof *sheet->tiles);
    sheet->picture = SDL_CreateRGBSurfaceWithFormat(0, width_px, height_px, BITS_PER_PIXEL,
                                                    SDL_PIXELFORMAT_XRGB8888);
    if (sheet->tiles && sheet->picture)
        return true;
    canvas_free(sheet);
    return false;
}

void canvas_free(canvas *sheet)
{
    SDL_FreeSurface(sheet->picture);
    free(sheet->tiles);
    *sheet = (canvas){0};
}

void canvas_compare(canvas *sheet, const scene *frame)
{
    for (int tile = 0; tile < sheet->columns * sheet->rows; tile++)
        sheet->tiles[tile].wanted = HASH_START;
    for (size_t index = 0; index < frame->item_count; index++) {
        const scene_item *item = &frame->items[index];
        SDL_Rect bounds = item->bounds;
        for (int row = bounds.y / TILE_PX; row * TILE_PX < bounds.y + bounds.h; row++) {
            for (int column = bounds.x / TILE_PX; column * TILE_PX < bounds.x + bounds.w;
                 column++) {
                canvas_tile *tile = &sheet->tiles[row * sheet->columns + column];
                tile->wanted = (tile->wanted ^ item->hash) * HASH_PRIME;
            }
        }
    }
    sheet->next_tile = 0;
}

static bool is_stale(const canvas *sheet, int tile)
{
    return sheet->tiles[tile].painted != sheet->tiles[tile].wanted;
}

bool canvas_paint_strip(canvas *sheet, const scene *frame, SDL_Rect *strip)
{
    int first = sheet->next_tile;
    while (first < sheet->columns * sheet->rows && !is_stale(sheet, first))
        first++;
    if (first == sheet->columns * sheet->rows)
        return false;

    int column = first % sheet->columns;
    int end = first;
    int limit = first + SDL_min(STRIP_MAX_TILES, sheet->columns - column);
    for (; end < limit && is_stale(sheet, end); end++)
        sheet->tiles[end].painted = sheet->tiles[end].wanted;
    sheet->next_tile = end;

    strip->x = column * TILE_PX;
    strip->y = first / sheet->columns * TILE_PX;
    strip->w = SDL_min((end - first) * TILE_PX, sheet->picture->w - strip->x);
    strip->h = SDL_min(TILE_PX, sheet->picture->h - strip->y);
    SDL_FillRect(sheet->picture, strip, COLOUR_BACKGROUND & 0xFFFFFFU);
    for (size_t index = 0; index < frame->item_count; index++)
        raster_paint(sheet->picture, *strip, &frame->items[index], frame->type);
    return true;
}
