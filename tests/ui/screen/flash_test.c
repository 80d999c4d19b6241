#include "calib/support/array.h"
#include "calib/support/random.h"
#include "tests/support/test.h"
#include "ui/screen/draw/theme.h"
#include "ui/screen/window/flash.h"

enum { BEATS = 400 };

/* Returns how many of the beats flashed. */
static size_t flash_beats(double shortest_gap_ms, double longest_gap_ms)
{
    thock_random random = {7};
    flash_gate gate = {0};
    int64_t shown_ns[BEATS];
    size_t shown = 0;
    int64_t now_ns = 0;
    for (int beat = 0; beat < BEATS; beat++) {
        now_ns += ns_from_ms(thock_random_between(&random, shortest_gap_ms, longest_gap_ms));
        if (flash_start(&gate, now_ns))
            shown_ns[shown++] = now_ns;
    }
    for (size_t flash = 3; flash < shown; flash++)
        assert_true(shown_ns[flash] - shown_ns[flash - 3] >= NS_PER_S);
    return shown;
}

static void no_second_holds_more_than_three_flashes(void **state)
{
    (void)state;
    assert_int_equal(flash_beats(250, 250), BEATS * 3 / 4); /* 240 bpm */
    assert_in_range(flash_beats(1, 500), BEATS / 2, BEATS - 1);
    assert_int_equal(flash_beats(334, 600), BEATS);
}

static void a_flash_is_lit_for_some_50_ms_and_then_fades(void **state)
{
    (void)state;
    flash_gate gate = {0};
    assert_false(flash_is_lit(&gate, 0));
    assert_true(flash_brightness(&gate, 0) == 0);
    assert_true(flash_start(&gate, NS_PER_S));
    assert_true(flash_is_lit(&gate, NS_PER_S + 40 * NS_PER_MS));
    assert_false(flash_is_lit(&gate, NS_PER_S + 50 * NS_PER_MS));
    assert_true(flash_brightness(&gate, NS_PER_S) == 1);
    assert_true(flash_brightness(&gate, NS_PER_S + 250 * NS_PER_MS) == 0);
}

static void no_colour_is_near_a_saturated_red(void **state)
{
    (void)state;
    static const colour palette[] = {COLOUR_TEXT, COLOUR_AMBER, COLOUR_TEAL, COLOUR_BLUE,
                                     COLOUR_VIOLET};
    for (size_t index = 0; index < THOCK_COUNT(palette); index++) {
        colour red = palette[index] >> 16U & 0xFFU;
        assert_true(red < (palette[index] >> 8U & 0xFFU) + (palette[index] & 0xFFU));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_second_holds_more_than_three_flashes),
        cmocka_unit_test(a_flash_is_lit_for_some_50_ms_and_then_fades),
        cmocka_unit_test(no_colour_is_near_a_saturated_red),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
