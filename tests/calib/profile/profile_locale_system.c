/* A game may run in any locale. This compiles one with a decimal comma, and saves in it. */
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <locale.h>
#include <stdio.h>
#include <thock/profile.h>

static void use_decimal_comma(void)
{
    const char *source = scratch_write_text(
        "comma.def",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    char characters[4096] = "<code_set_name> ASCII\n<escape_char> /\nCHARMAP\n";
    for (int byte = 0; byte < 128; byte++)
        (void)snprintf(characters + strlen(characters), 32, "<U%04X> /x%02x\n", byte, byte);
    (void)snprintf(characters + strlen(characters), 32, "END CHARMAP\n");
    /* It warns of the categories that are left out, so its exit code says nothing. */
    RUN("localedef", "-c", "-i", source, "-f", scratch_write_text("ascii.map", characters),
        scratch_path("comma"));
    assert_int_equal(setenv("LOCPATH", scratch_path(""), 1), 0);
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");
}

static void a_decimal_comma_locale_writes_and_reads_a_point(void **state)
{
    (void)state;
    use_decimal_comma();
    thock_profile profile = {.name = "tv", .audio = {THOCK_METHOD_MANUAL, 1.32, 0}};
    assert_int_equal(thock_profile_save(&profile, NULL), THOCK_OK);
    assert_int_equal(thock_profile_load("tv", &profile, NULL), THOCK_OK);
    assert_near(profile.audio.ms, 1.32, 0);
    assert_non_null(setlocale(LC_NUMERIC, "C"));

    assert_int_equal(setenv("LC_NUMERIC", "comma", 1), 0);
    json_t *shown = ASK_THOCK(0, "profile", "show", "tv");
    assert_near(number_at(shown, "audio_ms"), 1.32, 0);
    assert_contains(read_whole_file(text_at(shown, "file"), NULL), "\"audio_ms\": 1.32,\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_decimal_comma_locale_writes_and_reads_a_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
