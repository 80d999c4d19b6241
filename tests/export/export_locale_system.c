/* An offset of 1.32 ms in a locale that writes 1,32. */
#include "calib/support/text.h"
#include "tests/support/games.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <locale.h>

/* Builds the locale from its own source, so that none has to be installed. */
static void enter_comma_locale(void)
{
    const char *source = scratch_write_text(
        "comma.source",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    const char *letters =
        scratch_write_text("comma.letters", "<code_set_name> ASCII\n<escape_char> /\nCHARMAP\n"
                                            "<U0000>..<U007F> /x00\nEND CHARMAP\n");
    RUN("localedef", "--force", "-f", letters, "-i", source, scratch_path("comma"));
    assert_int_equal(setenv("LOCPATH", scratch_path("."), 1), 0);
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");
}

/* Saves and loads the profile, and puts all that it exports into one text. */
static void export_everywhere(char *text, size_t capacity)
{
    static thock_export_plan plan;
    thock_profile profile = {.name = "close", .audio = {THOCK_METHOD_MANUAL, 1.32, 0}};
    assert_int_equal(thock_profile_save(&profile, NULL), THOCK_OK);
    assert_int_equal(thock_profile_load("close", &profile, NULL), THOCK_OK);
    assert_near(profile.audio.ms, 1.32, 0);

    text[0] = '\0';
    static const char *const engines[] = {"json", "godot", "unity", "c-header"};
    for (size_t row = 0; row < 4; row++) {
        plan_expecting(THOCK_OK, request_for(engines[row], NULL, &profile), &plan);
        assert_contains(plan.content, "1.32");
        thock_append_to(text, capacity, "%s", plan.content);
    }
    const char *path = lay_settings("etterna", sample_of("etterna")->before);
    write_export(request_for("etterna", path, &profile), &plan);
    thock_export_request correction = request_for("etterna", path, NULL);
    correction.played_late_ms = 1;
    write_export(correction, &plan);
    assert_contains(read_whole_file(path, NULL), "GlobalOffsetSeconds=-0.002320");
    thock_append_to(text, capacity, "%s", read_whole_file(path, NULL));
}

static void every_locale_writes_the_same_bytes_and_reads_them_back(void **state)
{
    (void)state;
    static char with_point[8192], with_comma[8192];
    (void)scratch_path("."); /* profiles go there from now on */
    export_everywhere(with_point, sizeof with_point);
    enter_comma_locale();
    export_everywhere(with_comma, sizeof with_comma);
    assert_string_equal(with_comma, with_point);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_locale_writes_the_same_bytes_and_reads_them_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
