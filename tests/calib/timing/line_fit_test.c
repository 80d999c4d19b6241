#include "calib/timing/line_fit.h"
#include "tests/support/test.h"

/* Errors that neither raise nor tilt a line through four evenly spaced points. */
static const double ERRORS[] = {1, -1, -1, 1};

static void add_piece(thock_line_fit *fit, double first_x, double height)
{
    thock_line_fit_break(fit);
    for (int point = 0; point < 4; point++)
        thock_line_fit_add(fit, first_x + point, height + 3 * point + ERRORS[point]);
}

static void pieces_share_a_slope_and_keep_their_own_height(void **state)
{
    (void)state;
    thock_line_fit fit = {0};
    add_piece(&fit, 1e9, 7);
    add_piece(&fit, 1e9 + 10, -500);
    assert_near(thock_line_fit_slope(&fit), 3, 1e-9);
    assert_near(thock_line_fit_at(&fit, 1e9 + 20), -470, 1e-6);
    assert_int_equal(thock_line_fit_spare_points(&fit), 5);
    /* The errors' squares add up to 8, and those of x about each piece's mean to 10. */
    assert_near(thock_line_fit_residual_sd(&fit), sqrt(8.0 / 5), 1e-9);
    assert_near(thock_line_fit_slope_sd(&fit), sqrt(8.0 / 5 / 10), 1e-9);
}

static void errors_that_conspire_reach_the_worst_tilt(void **state)
{
    (void)state;
    thock_line_fit fit = {0};
    for (int point = 0; point < 6; point++)
        thock_line_fit_add(&fit, point % 2 ? 4 : 0, point % 2 ? 0.5 : -0.5);
    assert_near(thock_line_fit_worst_tilt(&fit, 0.5), thock_line_fit_slope(&fit), 1e-12);
}

static void points_at_one_x_make_no_line(void **state)
{
    (void)state;
    thock_line_fit fit = {0};
    for (int point = 0; point < 5; point++)
        thock_line_fit_add(&fit, 2, point);
    assert_int_equal(thock_line_fit_spare_points(&fit), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_share_a_slope_and_keep_their_own_height),
        cmocka_unit_test(errors_that_conspire_reach_the_worst_tilt),
        cmocka_unit_test(points_at_one_x_make_no_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
