/* The three formats: what is read, where a key is added, and what is refused. */
#include "calib/games/settings/settings.h"
#include "calib/support/array.h"
#include "tests/support/test.h"

#define INI                          \
    {                                \
        .format = THOCK_SETTINGS_INI \
    }
#define JSON                          \
    {                                 \
        .format = THOCK_SETTINGS_JSON \
    }
#define XML                          \
    {                                \
        .format = THOCK_SETTINGS_XML \
    }
#define ENTRY "<entry name=\"K\" type=\"float\" value=\"5\"/>"

static void setting_a_key_changes_nothing_else(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        thock_settings_syntax syntax;
        const char *section, *before, *after;
    } cases[] = {
        {"blanks", INI, "", " K\t=  1 \r\n", " K\t=  5 \r\n"},
        {"comment after", INI, "", "K = 1 ; mine\n", "K = 5 ; mine\n"},
        {"commented out", INI, "", "#K=1\n;K=2\nA=1\n", "#K=1\n;K=2\nA=1\nK=5\n"},
        {"longer keys", INI, "", "KK=1\nAK=1\nK=1", "KK=1\nAK=1\nK=5"},
        {"repeated", INI, "", "K=1\nK=2\n", "K=1\nK=5\n"},
        {"empty value", INI, "", "K=\nA=1\n", "K=5\nA=1\n"},
        {"another section", INI, "S", "[S]\nA=1\n\n[T]\nK=1\n", "[S]\nA=1\nK=5\n\n[T]\nK=1\n"},
        {"no last line end", INI, "S", "[S]\r\nA=1\r\nB=2", "[S]\r\nA=1\r\nK=5\r\nB=2"},
        {"one line", INI, "", "\xef\xbb\xbfZ=1", "\xef\xbb\xbfK=5\nZ=1"},
        {"no such section", INI, "S", "[T]\rA=1", "[T]\rA=1\r[S]\rK=5\r"},
        {"padded", {THOCK_SETTINGS_INI, .pads_equals = true}, "", "A = 1\n", "A = 1\nK = 5\n"},
        {"letter case", {THOCK_SETTINGS_INI, .ignores_case = true}, "S", "[s]\nk=1", "[s]\nk=5"},
        {"swallowed by a backslash",
         {THOCK_SETTINGS_INI, .joins_lines = true},
         "S",
         "[S]\nA=C:\\\nK=1\n",
         "[S]\nK=5\nA=C:\\\nK=1\n"},
        {"Latin-1", INI, "", "A=Zo\xeb\nK=1\n", "A=Zo\xeb\nK=5\n"},
        {"nested", JSON, "", "{\"a\":{\"K\":1},\"b\":\"\\\"K\\\":1\",\"K\":1e2}",
         "{\"a\":{\"K\":1},\"b\":\"\\\"K\\\":1\",\"K\":5}"},
        {"added", JSON, "", "{\r\n\t\"a\": 1\r\n}", "{\r\n\t\"K\": 5,\r\n\t\"a\": 1\r\n}"},
        {"empty object", JSON, "", "{}", "{\"K\": 5}"},
        {"as games read it", JSON, "", "{/* \"K\":0 */ K: \"1\", // x\n}",
         "{/* \"K\":0 */ K: \"5\", // x\n}"},
        {"attributes", XML, "p", "<p><entry value = '1' x=\"value='2'\" name='K'></entry></p>",
         "<p><entry value = '5' x=\"value='2'\" name='K'></entry></p>"},
        {"not under the root", XML, "p", "<p><!--" ENTRY "--><m>" ENTRY "</m></p>",
         "<p><!--" ENTRY "--><m>" ENTRY "</m>" ENTRY "</p>"},
        {"indent", XML, "p", "<p>\r\n\t<entry name=\"a\"/>\r\n</p>",
         "<p>\r\n\t<entry name=\"a\"/>\r\n\t" ENTRY "\r\n</p>"},
        {"empty root", XML, "p", "<p/>\n", "<p>\n  " ENTRY "\n</p>\n"},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        thock_settings settings;
        thock_error error;
        require(!thock_settings_parse(cases[row].before, strlen(cases[row].before),
                                      cases[row].syntax, "it", &settings, &error) &&
                    !thock_settings_set(&settings, cases[row].section, "K", "5", &error),
                "%s: %s", cases[row].name, error.message);
        require(strcmp(settings.raw.data, cases[row].after) == 0, "%s:\n%s", cases[row].name,
                settings.raw.data);
        thock_settings_free(&settings);
    }
}

static void a_change_that_would_uncover_another_line_is_refused(void **state)
{
    (void)state;
    static const char text[] = "K=1\\\nA=2\n";
    thock_settings settings;
    thock_settings_syntax syntax = {THOCK_SETTINGS_INI, .joins_lines = true};
    assert_int_equal(thock_settings_parse(text, strlen(text), syntax, "it", &settings, NULL),
                     THOCK_OK);
    assert_int_equal(thock_settings_set(&settings, "", "K", "5", NULL), THOCK_BAD_FILE);
    assert_string_equal(settings.raw.data, text);
    thock_settings_free(&settings);
}

static void damage_is_refused_by_line_number_alone(void **state)
{
    (void)state;
    static const struct {
        thock_settings_syntax syntax;
        const char *text, *line;
    } cases[] = {
        {JSON, "", "line 1"},
        {JSON, "[\"secret\"]", "line 1"},
        {JSON, "{\r\n\"a\": 1\r\n\"secret\": 2}", "line 3"},
        {JSON, "{\n\"a\": \"secret\n}", "line 2"},
        {JSON, "{\"a\": 1,32}", "line 1"},
        {JSON, "{\"a\": \"secret\\", "line 1"},
        {JSON, "{}\nsecret", "line 2"},
        {XML, "<p>\n<secret>\n</p>", "line 3"},
        {XML, "secret", "line 1"},
        {XML, "<!DOCTYPE p [<!ENTITY secret '<entry/>'>]><p>&secret;</p>", "line 1"},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        thock_settings settings;
        thock_error error;
        thock_status status = thock_settings_parse(cases[row].text, strlen(cases[row].text),
                                                   cases[row].syntax, "it", &settings, &error);
        require(status == THOCK_BAD_FILE, "accepted: %s", cases[row].text);
        assert_contains(error.message, cases[row].line);
        assert_null(strstr(error.message, "secret"));
    }
}

static void the_limits_hold(void **state)
{
    (void)state;
    static const struct {
        thock_settings_syntax syntax;
        const char *piece;
        size_t count;
    } cases[] = {
        {INI, "a=1\n", THOCK_MAX_SETTINGS_ENTRIES + 1},
        {JSON, "{\"a\":", THOCK_MAX_SETTINGS_DEPTH + 1},
        {XML, "<a>", THOCK_MAX_SETTINGS_DEPTH + 1},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        size_t length = strlen(cases[row].piece), size = length * cases[row].count;
        char *text = malloc(size);
        require(text, "out of memory");
        for (size_t at = 0; at < size; at++)
            text[at] = cases[row].piece[at % length];
        thock_settings settings;
        thock_status status =
            thock_settings_parse(text, size, cases[row].syntax, "it", &settings, NULL);
        free(text);
        assert_int_equal(status, THOCK_TOO_LARGE);
    }
}

static void text_is_read_as_utf8(void **state)
{
    (void)state;
    static const char utf16[] = "\xff\xfeK\0=\0\"\0\xeb\0\x3d\x4e\"\0";
    thock_settings settings;
    assert_int_equal(thock_settings_parse(utf16, sizeof utf16 - 1, (thock_settings_syntax)INI, "it",
                                          &settings, NULL),
                     THOCK_OK);
    char text[8];
    assert_true(thock_settings_text(&settings, "", "K", text, sizeof text));
    assert_string_equal(text, "\xc3\xab\xe4\xb8\xbd");
    assert_false(thock_settings_text(&settings, "", "K", text, 4));
    thock_settings_free(&settings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(setting_a_key_changes_nothing_else),
        cmocka_unit_test(a_change_that_would_uncover_another_line_is_refused),
        cmocka_unit_test(damage_is_refused_by_line_number_alone),
        cmocka_unit_test(the_limits_hold),
        cmocka_unit_test(text_is_read_as_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
