#include "calib/support/random.h"
#include "measure/figure/rounding.h"
#include "tests/support/test.h"

static void known_figures_read_as_expected(void **state)
{
    (void)state;
    assert_string_equal(figure_with_uncertainty(25.01349, 0.00004).text, "25.013 ± 0.001");
    assert_string_equal(figure_with_uncertainty(25.01349, 0.0009).text, "25.013 ± 0.002");
    assert_string_equal(figure_with_uncertainty(385.44, 18.7).text, "385 ± 20");
    assert_string_equal(figure_to_decimals(-0.2, 0.7, 0).text, "0 ± 2");
    assert_string_equal(figure_bounds(8.96, 27.01, 0).text, "8 to 28");
    assert_string_equal(figure_bounds(0.3, 0.7, 1).text, "0.3 to 0.7");
}

static void what_is_printed_covers_what_was_known(void **state)
{
    (void)state;
    thock_random random = {11};
    for (int trial = 0; trial < 5000; trial++) {
        double value = thock_random_between(&random, -500, 500);
        double within = pow(10, thock_random_between(&random, -5, 2));
        figure_text figure = figure_with_uncertainty(value, within);
        char *rest;
        double shown = strtod(figure.text, &rest),
               shown_within = strtod(rest + strlen(" ± "), NULL);
        require(fabs(shown - value) + within <= shown_within + 1e-9 &&
                    shown_within <= 1.2 * within + 0.002 + (within > 1),
                "%g ± %g is shown as %s", value, within, figure.text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(known_figures_read_as_expected),
                                       cmocka_unit_test(what_is_printed_covers_what_was_known)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
