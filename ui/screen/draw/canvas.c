/* SDL2 draws only hard-edged shapes, so they are rasterised here: a pixel's coverage follows from
 * its signed distance to the shape's edge. */
#include "ui/screen/draw/canvas.h"

#include <stdlib.h>

#include "ui/screen/draw/hash.h"

/* A full strip paints in about 0.1 ms. */
enum { TILE_PX = 32, STRIP_MAX_TILES = 16, BITS_PER_PIXEL = 32, OPAQUE_WEIGHT = 256 };

static uint32_t *row_of(const SDL_Surface *surface, int y)
{
    return (uint32_t *)surface->pixels + (ptrdiff_t)y * (surface->pitch / (int)sizeof(uint32_t));
}

/* Red and blue share one multiplication. */
static uint32_t blend(uint32_t under, colour paint, uint32_t weight)
{
    uint32_t rest = OPAQUE_WEIGHT - weight;
    uint32_t red_blue = ((paint & 0xFF00FFU) * weight + (under & 0xFF00FFU) * rest) >> 8U;
    uint32_t green = ((paint & 0xFF00U) * weight + (under & 0xFF00U) * rest) >> 8U;
    return (red_blue & 0xFF00FFU) | (green & 0xFF00U);
}

/* From 0 to 255, to from 0 to OPAQUE_WEIGHT. */
static uint32_t alpha_weight(uint32_t pixel)
{
    return (pixel >> 24U) + (pixel >> 31U);
}

static void blend_span(uint32_t *row, int from, int to, colour paint, double coverage)
{
    uint32_t weight = (uint32_t)(coverage * alpha_weight(paint));
    if (weight == OPAQUE_WEIGHT) {
        for (int x = from; x < to; x++)
            row[x] = paint & 0xFFFFFFU;
    } else if (weight > 0) {
        for (int x = from; x < to; x++)
            row[x] = blend(row[x], paint, weight);
    }
}

static double edge_coverage(double distance, double feather)
{
    double inside = SDL_clamp(0.5 - distance / feather, 0.0, 1.0);
    return feather > 1 ? inside * inside * (3 - 2 * inside) : inside;
}

static double box_coverage(const shape *form, point at)
{
    point middle = box_middle(form->area);
    double beyond_x = fabs(at.x - middle.x) - form->area.width / 2 + form->radius;
    double beyond_y = fabs(at.y - middle.y) - form->area.height / 2 + form->radius;
    double distance = beyond_x > 0 && beyond_y > 0 ? sqrt(beyond_x * beyond_x + beyond_y * beyond_y)
                                                   : SDL_max(beyond_x, beyond_y);
    distance -= form->radius;
    double hole = form->stroke > 0 ? edge_coverage(distance + form->stroke, form->feather) : 0;
    return edge_coverage(distance, form->feather) - hole;
}

static void paint_box(SDL_Surface *target, SDL_Rect clip, const scene_item *item)
{
    /* Between the corners a row has one coverage, and is filled as a span. */
    const shape *form = &item->form;
    double corner = fmax(form->radius, form->stroke + form->feather);
    double right = clip.x + clip.w;
    int flat_from = (int)fmax(clip.x, fmin(right, ceil(form->area.x + corner)));
    int flat_to = (int)fmax(flat_from, fmin(right, floor(box_right(form->area) - corner)));

    for (int y = clip.y; y < clip.y + clip.h; y++) {
        uint32_t *row = row_of(target, y);
        for (int x = clip.x; x < clip.x + clip.w;) {
            int end = x == flat_from && flat_to > x ? flat_to : x + 1;
            blend_span(row, x, end, item->paint, box_coverage(form, (point){x + 0.5, y + 0.5}));
            x = end;
        }
    }
}

static void paint_line(SDL_Surface *target, SDL_Rect clip, const scene_item *item)
{
    box span = item->form.area;
    double length_squared = fmax(1e-9, span.width * span.width + span.height * span.height);
    for (int y = clip.y; y < clip.y + clip.h; y++) {
        uint32_t *row = row_of(target, y);
        for (int x = clip.x; x < clip.x + clip.w; x++) {
            point off = {x + 0.5 - span.x, y + 0.5 - span.y};
            double along = (off.x * span.width + off.y * span.height) / length_squared;
            along = SDL_clamp(along, 0.0, 1.0);
            off = (point){off.x - along * span.width, off.y - along * span.height};
            double distance = sqrt(off.x * off.x + off.y * off.y) - item->form.radius;
            blend_span(row, x, x + 1, item->paint, edge_coverage(distance, 1));
        }
    }
}

static void paint_text(SDL_Surface *target, SDL_Rect clip, const scene_item *item, fonts *type)
{
    const SDL_Surface *image = fonts_render(type, item->face, item->text);
    if (!image)
        return;
    SDL_Rect place = {(int)item->form.area.x, (int)item->form.area.y, image->w, image->h};
    SDL_Rect shown;
    if (!SDL_IntersectRect(&place, &clip, &shown))
        return;
    uint32_t opacity = alpha_weight(item->paint);
    for (int y = shown.y; y < shown.y + shown.h; y++) {
        uint32_t *row = row_of(target, y);
        const uint32_t *ink = row_of(image, y - place.y);
        for (int x = shown.x; x < shown.x + shown.w; x++) {
            uint32_t weight = alpha_weight(ink[x - place.x]) * opacity / OPAQUE_WEIGHT;
            if (weight > 0)
                row[x] = blend(row[x], item->paint, weight);
        }
    }
}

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
    for (const scene_item *item = frame->items; item < frame->items + frame->item_count; item++) {
        SDL_Rect shown;
        if (!SDL_IntersectRect(strip, &item->bounds, &shown))
            continue;
        if (item->kind == ITEM_BOX)
            paint_box(sheet->picture, shown, item);
        else if (item->kind == ITEM_LINE)
            paint_line(sheet->picture, shown, item);
        else
            paint_text(sheet->picture, shown, item, frame->type);
    }
    return true;
}
