#include "calib/support/array.h"
#include "calib/support/random.h"
#include "tests/support/test.h"
#include "ui/screen/buttons.h"
#include "ui/screen/draw/canvas.h"
#include "ui/screen/draw/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    fonts *type;
    scene frame;
} studio;

static int open_studio(void **state)
{
    studio *room = calloc(1, sizeof *room);
    *state = room;
    if (!room)
        return 1;
    room->type = fonts_open();
    return !room->type;
}

static int close_studio(void **state)
{
    studio *room = *state;
    fonts_close(room->type);
    free(room);
    return 0;
}

static scene *new_frame(void **state, int width_px, int height_px)
{
    studio *room = *state;
    scene_begin(&room->frame, room->type, width_px, height_px);
    return &room->frame;
}

/* Returns how many pixels it painted. */
static int paint(canvas *sheet, const scene *frame)
{
    int pixels = 0;
    SDL_Rect strip;
    canvas_compare(sheet, frame);
    while (canvas_paint_strip(sheet, frame, &strip))
        pixels += strip.w * strip.h;
    return pixels;
}

static void a_disc_covers_its_true_area_at_any_scale(void **state)
{
    for (int scale = 1; scale <= 2; scale++) {
        scene *frame = new_frame(state, scale * DESIGN_WIDTH, scale * DESIGN_HEIGHT);
        scene_fill(frame, frame->area, 0, COLOUR_BLACK);
        scene_disc(frame, (point){100.3, 90.6}, 10.25, COLOUR_WHITE);
        canvas sheet = {0};
        assert_true(canvas_resize(&sheet, scale * DESIGN_WIDTH, scale * DESIGN_HEIGHT));
        paint(&sheet, frame);
        const uint32_t *pixels = sheet.picture->pixels;
        double area = 0;
        for (int pixel = 0; pixel < sheet.picture->w * sheet.picture->h; pixel++)
            area += (pixels[pixel] & 0xFFU) / 255.0;
        canvas_free(&sheet);
        assert_true(fabs(area / (THOCK_PI * pow(10.25 * scale, 2)) - 1) < 0.003);
    }
}

static void add_random_item(scene *frame, thock_random *random)
{
    point at = {thock_random_between(random, -50, 850), thock_random_between(random, -50, 650)};
    double size = thock_random_between(random, 0, 120);
    colour tint = (colour)thock_random_bits(random);
    switch (thock_random_below(random, 5)) {
    case 0:
        scene_outline(frame, box_around(at, 2 * size, size), RADIUS, STROKE, tint);
        break;
    case 1:
        scene_glow(frame, at, size, tint);
        break;
    case 2:
        scene_line(frame, at, (point){at.x - size, at.y + size / 2}, STROKE_THICK, tint);
        break;
    case 3:
        scene_string(frame, at, inked(TEXT_TITLE, tint), "Åjy thock");
        break;
    default:
        scene_fill(frame, box_around(at, size, 2 * size), RADIUS, tint);
    }
}

static void painting_the_changes_equals_painting_it_all(void **state)
{
    enum { WIDTH = 333, HEIGHT = 250, ITEMS = 20, FRAMES = 40 };
    canvas kept = {0};
    canvas fresh = {0};
    assert_true(canvas_resize(&kept, WIDTH, HEIGHT));
    for (uint64_t turn = 0; turn < FRAMES; turn++) {
        scene *frame = new_frame(state, WIDTH, HEIGHT);
        for (uint64_t item = 0; item < ITEMS; item++)
            add_random_item(frame, &(thock_random){item == turn % ITEMS ? ITEMS + turn : item});
        paint(&kept, frame);
        assert_true(canvas_resize(&fresh, WIDTH, HEIGHT));
        assert_int_equal(paint(&fresh, frame), WIDTH * HEIGHT);
        assert_memory_equal(kept.picture->pixels, fresh.picture->pixels,
                            (size_t)kept.picture->pitch * HEIGHT);
        assert_int_equal(paint(&kept, frame), 0);
    }
    canvas_free(&kept);
    canvas_free(&fresh);
}

static void any_text_stays_inside_its_box(void **state)
{
    char endless[2000] = {0};
    memset(endless, 'W', sizeof endless - 1);
    const char *texts[] = {"one two three four five six seven eight nine ten eleven twelve",
                           "üüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüü",
                           "broken \xFF\xC3 bytes \x1B[31m and\n\nnew lines", endless};
    for (size_t row = 0; row < THOCK_COUNT(texts); row++) {
        scene *frame = new_frame(state, DESIGN_WIDTH, DESIGN_HEIGHT);
        box area = {100, 100, 150, 60};
        text_line(frame, area, centred(TEXT_BODY), texts[row]);
        text_paragraph(frame, &area, TEXT_BODY, texts[row]);
        assert_true(frame->item_count >= 3);
        for (size_t item = 0; item < frame->item_count; item++) {
            box drawn = frame->items[item].form.area;
            if (drawn.x < 99 || box_right(drawn) > 251 || box_bottom(drawn) > 162)
                fail_msg("text %zu: \"%s\" spills", row, frame->items[item].text);
        }
    }
}

static void a_long_menu_scrolls_to_its_focus(void **state)
{
    enum { ROWS = 30 };
    static button_list list;
    for (int row = 0; row < ROWS; row++)
        ADD_ROW(&list, "Row");
    scene *frame = new_frame(state, 2 * DESIGN_WIDTH, 2 * DESIGN_HEIGHT);
    box area = {0, 0, 400, 200};
    box rest = area;
    buttons_draw_rows(frame, &rest, &list, &(button_focus){.row = 17});
    assert_int_equal(scene_target_at(frame, (point){20, 20})->row, 14);
    assert_int_equal(scene_target_at(frame, (point){20, 2 * area.height - 20})->row, 17);
    assert_null(scene_target_at(frame, (point){20, 2 * area.height + 20}));
}

static void figures_carry_a_true_sign(void **state)
{
    (void)state;
    assert_string_equal(text_ms(40, 0, true).text, "+40 ms");
    assert_string_equal(text_ms(-2.84, 1, false).text, "−2.8 ms");
    assert_string_equal(text_ms(-0.2, 0, true).text, "0 ms");
    assert_string_equal(text_ms(NAN, 0, true).text, "–");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disc_covers_its_true_area_at_any_scale),
        cmocka_unit_test(painting_the_changes_equals_painting_it_all),
        cmocka_unit_test(any_text_stays_inside_its_box),
        cmocka_unit_test(a_long_menu_scrolls_to_its_focus),
        cmocka_unit_test(figures_carry_a_true_sign),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
