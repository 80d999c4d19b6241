/* A pixel's coverage follows from its signed distance to the shape's edge. */
#include "ui/screen/draw/raster.h"

enum { OPAQUE_WEIGHT = 256 };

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

void raster_paint(SDL_Surface *target, SDL_Rect clip, const scene_item *item, fonts *type)
{
    SDL_Rect shown;
    if (!SDL_IntersectRect(&clip, &item->bounds, &shown))
        return;
    switch (item->kind) {
    case ITEM_BOX:
        paint_box(target, shown, item);
        break;
    case ITEM_LINE:
        paint_line(target, shown, item);
        break;
    case ITEM_TEXT:
        paint_text(target, shown, item, type);
        break;
    }
}
