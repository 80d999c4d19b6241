/* Needs a font with Chinese, Japanese and Korean letters, such as the package fonts-wqy-microhei.
 */
#include "calib/support/array.h"
#include "tests/support/test.h"
#include "ui/screen/draw/fonts.h"
#include "ui/screen/draw/hash.h"

static const font_face FACE = {WEIGHT_REGULAR, 24};

typedef struct {
    uint64_t hash;
    int top, bottom, width;
} ink;

static ink ink_of(fonts *type, font_face face, const char *text)
{
    const SDL_Surface *image = fonts_render(type, face, text);
    require(image, "nothing was drawn for %s", text);
    ink found = {HASH_START, .top = image->h, .bottom = -1, .width = image->w};
    for (int y = 0; y < image->h; y++) {
        const uint32_t *row = (const uint32_t *)image->pixels + (ptrdiff_t)y * (image->pitch / 4);
        for (int x = 0; x < image->w; x++) {
            uint8_t opacity = (uint8_t)(row[x] >> 24);
            found.hash = hash_bytes(found.hash, &opacity, 1);
            found.top = opacity > 0 ? SDL_min(found.top, y) : found.top;
            found.bottom = opacity > 0 ? y : found.bottom;
        }
    }
    return found;
}

/* Boxes would all look alike. */
static void each_letter_has_its_own_shape(void **state)
{
    static const char *const letters[] = {"耳", "机", "ヘ", "ん", "헤", "드", "\U0010FFFD"};
    for (size_t one = 0; one < THOCK_COUNT(letters); one++)
        for (size_t other = 0; other < one; other++)
            require(ink_of(*state, FACE, letters[one]).hash !=
                        ink_of(*state, FACE, letters[other]).hash,
                    "%s looks like %s", letters[one], letters[other]);
}

static void a_borrowed_letter_has_the_size_and_baseline_of_the_rest(void **state)
{
    for (int size_px = 60; size_px >= 15; size_px /= 2) {
        font_face face = {WEIGHT_BOLD, size_px};
        ink capital = ink_of(*state, face, "H"), han = ink_of(*state, face, "国");
        assert_near(han.width, size_px, 1);
        assert_near(han.bottom - capital.bottom, 0.1 * size_px, 0.1 * size_px);
        assert_near(han.top - capital.top, -0.1 * size_px, 0.1 * size_px);
    }
}

static void a_mixed_line_is_as_wide_as_its_parts(void **state)
{
    static const char mixed[] = "USB スピーカー (2)";
    int parts_px = fonts_width_px(*state, FACE, "USB ") +
                   fonts_width_px(*state, FACE, "スピーカー") +
                   fonts_width_px(*state, FACE, " (2)");
    assert_int_equal(fonts_width_px(*state, FACE, mixed), parts_px);
    assert_int_equal(ink_of(*state, FACE, mixed).width, parts_px);
    assert_true(ink_of(*state, FACE, mixed).hash !=
                ink_of(*state, FACE, "USB スピーカー (3)").hash);
}

static int open_fonts(void **state)
{
    *state = fonts_open();
    return !*state;
}

static int close_fonts(void **state)
{
    fonts_close(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_letter_has_its_own_shape),
        cmocka_unit_test(a_borrowed_letter_has_the_size_and_baseline_of_the_rest),
        cmocka_unit_test(a_mixed_line_is_as_wide_as_its_parts),
    };
    return cmocka_run_group_tests(tests, open_fonts, close_fonts);
}
