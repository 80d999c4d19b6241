#include "calib/file/encoding.h"
#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/ring.h"
#include "calib/support/summary.h"
#include "calib/support/text.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static void numbers_read_as_people_type_them(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double truth; /* NaN: refused */
    } cases[] = {{"1.32", 1.32}, {"1,32", 1.32}, {" +5\t", 5}, {"−39", -39},    {"1e3", 1000},
                 {"", NAN},      {"nan", NAN},   {"inf", NAN}, {"1e999", NAN},  {"0x10", NAN},
                 {"1.2.3", NAN}, {"ten", NAN},   {"1 2", NAN}, {"1,234.5", NAN}};
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        double value = NAN;
        bool parsed = thock_parse_number(cases[row].text, strlen(cases[row].text), &value);
        require(parsed ? value == cases[row].truth : isnan(cases[row].truth), "\"%s\" read as %g",
                cases[row].text, value);
    }
    thock_number_text tiny = thock_format_number(-0.004, 2);
    assert_string_equal(tiny.text, "0.00");
    tiny = thock_format_number(-0.006, 2);
    assert_string_equal(tiny.text, "-0.01");
}

static void a_summary_follows_its_definition(void **state)
{
    (void)state;
    double values[20];
    for (size_t i = 0; i < 20; i++)
        values[i] = (double)(7 * i % 20 + 1);
    thock_summary summary = thock_summarize(values, 20);
    assert_near(summary.min, 1, 0);
    assert_near(summary.median, 10.5, 0);
    assert_near(summary.p95, 19, 0);
    assert_near(summary.max, 20, 0);
    assert_near(summary.sd, sqrt(35), 1e-12);
    assert_near(thock_summarize(values, 10).p95, 10, 0);
    /* Half of normal data lies within 0.6745 SD of its centre. */
    assert_near(thock_robust_sd(values, 20, 10.5), 5 / 0.6745, 1e-3);
    assert_true(isnan(thock_summarize(values, 0).median));
}

static void every_encoding_reads_as_the_same_text(void **state)
{
    (void)state;
    static const struct {
        const char *bytes;
        size_t size;
    } files[] = {{"Zo\xc3\xab", 4},           {"\xef\xbb\xbfZo\xc3\xab", 7}, {"Zo\xeb", 3},
                 {"\xff\xfeZ\0o\0\xeb\0", 8}, {"\xfe\xff\0Z\0o\0\xeb", 8},   {"Z\0o\0\xeb\0", 6}};
    for (size_t row = 0; row < THOCK_COUNT(files); row++) {
        thock_bytes text;
        assert_true(thock_decode_text(files[row].bytes, files[row].size, &text));
        assert_string_equal(text.data, "Zoë");
        free(text.data);
    }
}

static void text_is_cut_between_characters_and_cannot_drive_a_terminal(void **state)
{
    (void)state;
    char text[16];
    thock_copy_text(text, 4, "Zoë");
    assert_string_equal(text, "Zo");
    thock_copy_printable(text, sizeof text, "\033[2Jü\xff\xc2\x9b");
    assert_string_equal(text, "?[2Jü??");
}

static void a_file_that_cannot_be_read_is_named_with_the_cause(void **state)
{
    (void)state;
    static const char large[5000];
    thock_bytes bytes;
    thock_error error;
    assert_int_equal(thock_read_file(scratch_path("absent"), 4096, &bytes, &error),
                     THOCK_NOT_FOUND);
    assert_contains(error.message, "absent");
    assert_int_equal(thock_read_file(scratch_path(""), 4096, &bytes, &error), THOCK_IO_ERROR);
    assert_contains(error.message, "not a folder");
    const char *path = scratch_write("large", large, sizeof large);
    assert_int_equal(thock_read_file(path, 4096, &bytes, &error), THOCK_TOO_LARGE);
    assert_contains(error.message, "4 KiB");
    assert_int_equal(thock_write_file("/dev/full", "x", 1, &error), THOCK_IO_ERROR);
    assert_contains(error.message, "Free some space");
}

static void characters_beyond_16_bits_are_read_and_overlong_ones_refused(void **state)
{
    (void)state;
    thock_bytes text;
    assert_true(thock_decode_text("\xff\xfe\x3e\xd8\x41\xdd", 6, &text));
    assert_string_equal(text.data, "🥁");
    free(text.data);
    uint32_t code_point;
    assert_int_equal(thock_utf8_decode("\xc0\xaf", 2, &code_point), 0);
}

static void names_match_whole_and_a_slip_finds_its_name(void **state)
{
    (void)state;
    assert_true(thock_same_ignoring_case("Dummy", "dUMMY"));
    assert_false(thock_same_ignoring_case("Dummy2", "dummy"));
    static const struct {
        const char *typed, *meant;
    } cases[] = {{"mesure", "measure"}, {"mea", "measure"}, {"trcae", "trace"}, {"help", ""}};
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        thock_nearest_name nearest = {.typed = cases[row].typed};
        thock_offer_name(&nearest, "measure");
        thock_offer_name(&nearest, "trace");
        thock_offer_name(&nearest, "taps");
        assert_string_equal(nearest.best ? nearest.best : "", cases[row].meant);
    }
}

static void a_ring_takes_all_or_nothing_and_wraps_around(void **state)
{
    (void)state;
    static const int items[] = {1, 2, 3};
    int taken[4];
    thock_ring ring;
    assert_true(thock_ring_init(&ring, 4, sizeof *items));
    for (int lap = 0; lap < 4; lap++) {
        assert_true(thock_ring_write(&ring, items, 3));
        assert_false(thock_ring_write(&ring, items, 2));
        assert_int_equal(thock_ring_read(&ring, taken, 4), 3);
        assert_memory_equal(taken, items, sizeof items);
    }
    thock_ring_free(&ring);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_as_people_type_them),
        cmocka_unit_test(a_summary_follows_its_definition),
        cmocka_unit_test(every_encoding_reads_as_the_same_text),
        cmocka_unit_test(text_is_cut_between_characters_and_cannot_drive_a_terminal),
        cmocka_unit_test(a_file_that_cannot_be_read_is_named_with_the_cause),
        cmocka_unit_test(characters_beyond_16_bits_are_read_and_overlong_ones_refused),
        cmocka_unit_test(names_match_whole_and_a_slip_finds_its_name),
        cmocka_unit_test(a_ring_takes_all_or_nothing_and_wraps_around),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
