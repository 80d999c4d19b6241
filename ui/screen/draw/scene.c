#include "ui/screen/draw/scene.h"

#include <string.h>

#include "ui/screen/draw/hash.h"

/* Keeps a stray coordinate within what an int holds. */
static const double FARTHEST_PX = 1e6;
static const double HAIRLINE_PX = 4;

static box scaled(const scene *frame, box area)
{
    double scale = frame->scale;
    return (box){area.x * scale, area.y * scale, area.width * scale, area.height * scale};
}

/* Rounding both edges lets neighbours meet, but would make equal hairlines unequal. */
static double snapped_length(double start_px, double length_px)
{
    return length_px < HAIRLINE_PX ? round(length_px)
                                   : round(start_px + length_px) - round(start_px);
}

static box snapped(const scene *frame, box area)
{
    box exact = scaled(frame, area);
    return (box){round(exact.x), round(exact.y), snapped_length(exact.x, exact.width),
                 snapped_length(exact.y, exact.height)};
}

static int whole_px(double value)
{
    return (int)fmax(-FARTHEST_PX, fmin(FARTHEST_PX, value));
}

static SDL_Rect pixels_around(box area, double margin)
{
    int left = whole_px(floor(fmin(area.x, box_right(area)) - margin));
    int top = whole_px(floor(fmin(area.y, box_bottom(area)) - margin));
    int right = whole_px(ceil(fmax(area.x, box_right(area)) + margin));
    int bottom = whole_px(ceil(fmax(area.y, box_bottom(area)) + margin));
    return (SDL_Rect){left, top, right - left, bottom - top};
}

static void add_item(scene *frame, scene_item item, double margin_px)
{
    box area = item.form.area;
    if (frame->item_count == SCENE_MAX_ITEMS || !isfinite(box_right(area) + box_bottom(area)))
        return;
    SDL_Rect reach = pixels_around(area, margin_px);
    if (item.paint >> 24U == 0 || !SDL_IntersectRect(&reach, &frame->clip, &item.bounds))
        return;
    item.hash = hash_bytes(HASH_START, &item.kind, sizeof item.kind);
    item.hash = hash_bytes(item.hash, &item.paint, sizeof item.paint);
    item.hash = hash_bytes(item.hash, &item.form, sizeof item.form);
    item.hash = hash_bytes(item.hash, &item.bounds, sizeof item.bounds);
    item.hash = hash_bytes(item.hash, &item.face, sizeof item.face);
    if (item.text)
        item.hash = hash_bytes(item.hash, item.text, strlen(item.text));
    frame->items[frame->item_count++] = item;
}

static void add_box(scene *frame, shape form, colour paint)
{
    if (form.area.width <= 0 || form.area.height <= 0)
        return;
    form.radius = fmin(form.radius, fmin(form.area.width, form.area.height) / 2);
    add_item(frame, (scene_item){.kind = ITEM_BOX, .paint = paint, .form = form}, form.feather / 2);
}

static shape circle(const scene *frame, point middle, double radius)
{
    box area = scaled(frame, box_around(middle, 2 * radius, 2 * radius));
    return (shape){.area = area, .radius = area.width / 2, .feather = 1};
}

static font_face face_of(const scene *frame, text_style style)
{
    return (font_face){style.weight, whole_px(fmax(1, round(style.size * frame->scale)))};
}

void scene_begin(scene *frame, fonts *type, int width_px, int height_px)
{
    frame->type = type;
    frame->scale = fmin((double)width_px / DESIGN_WIDTH, (double)height_px / DESIGN_HEIGHT);
    frame->area = (box){0, 0, width_px / frame->scale, height_px / frame->scale};
    frame->item_count = frame->target_count = frame->text_used = 0;
    scene_clip(frame, frame->area);
}

void scene_clip(scene *frame, box area)
{
    SDL_Rect window = pixels_around(snapped(frame, frame->area), 0);
    SDL_Rect wanted = pixels_around(snapped(frame, area), 0);
    if (!SDL_IntersectRect(&window, &wanted, &frame->clip))
        frame->clip = (SDL_Rect){0};
}

void scene_fill(scene *frame, box area, double radius, colour paint)
{
    add_box(frame, (shape){snapped(frame, area), radius * frame->scale, 0, 1}, paint);
}

void scene_outline(scene *frame, box area, double radius, double stroke, colour paint)
{
    double stroke_px = fmax(1, round(stroke * frame->scale));
    add_box(frame, (shape){snapped(frame, area), radius * frame->scale, stroke_px, 1}, paint);
}

void scene_disc(scene *frame, point middle, double radius, colour paint)
{
    add_box(frame, circle(frame, middle, radius), paint);
}

void scene_ring(scene *frame, point middle, double radius, double stroke, colour paint)
{
    shape form = circle(frame, middle, radius);
    form.stroke = stroke * frame->scale;
    add_box(frame, form, paint);
}

void scene_glow(scene *frame, point middle, double radius, colour paint)
{
    shape form = circle(frame, middle, radius / 2);
    form.feather = radius * frame->scale;
    add_box(frame, form, paint);
}

void scene_line(scene *frame, point from, point to, double stroke, colour paint)
{
    box span = {from.x, from.y, to.x - from.x, to.y - from.y};
    shape form = {scaled(frame, span), stroke * frame->scale / 2, 0, 1};
    add_item(frame, (scene_item){.kind = ITEM_LINE, .paint = paint, .form = form}, form.radius + 1);
}

void scene_string(scene *frame, point start, text_style style, const char *text)
{
    size_t size = strlen(text) + 1;
    if (size > SCENE_TEXT_BYTES - frame->text_used)
        return;
    font_face face = face_of(frame, style);
    box area = {round(start.x * frame->scale),
                round(start.y * frame->scale) - fonts_middle_px(frame->type, face),
                fonts_width_px(frame->type, face, text), fonts_height_px(frame->type, face)};
    scene_item item = {.kind = ITEM_TEXT, .paint = style.ink, .form.area = area, .face = face};
    item.text = memcpy(frame->text + frame->text_used, text, size);
    frame->text_used += size;
    add_item(frame, item, 1);
}

double scene_string_width(const scene *frame, text_style style, const char *text)
{
    return fonts_width_px(frame->type, face_of(frame, style), text) / frame->scale;
}

void scene_add_target(scene *frame, box area, control key, int row)
{
    if (frame->target_count < SCENE_MAX_TARGETS)
        frame->targets[frame->target_count++] = (scene_target){area, key, row};
}

const scene_target *scene_target_at(const scene *frame, point at_px)
{
    for (size_t index = frame->target_count; index-- > 0;)
        if (box_holds(scaled(frame, frame->targets[index].area), at_px))
            return &frame->targets[index];
    return NULL;
}
