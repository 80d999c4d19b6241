#include "calib/support/array.h"
#include "measure/taps/table.h"
#include "tests/support/notices.h"
#include "tests/support/test.h"

static thock_status parse(const char *text, tap_table *table, thock_notices *notices,
                          thock_error *error)
{
    return tap_table_parse(text, strlen(text), "taps.csv", table, notices, error);
}

static void a_table_reads_alike_however_it_was_saved(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "asynchrony_ms\n41.5\n-3\n",
        "asynchrony_ms\r41,5\r−3",
        "Asynchrony (ms)\r\n\"41,5\"\r\n\r\n -3 ms\r\n",
        "asynchrony_ms\n41.500\n-3.000\n",
        "beat_ms,tap_ms\n600,641.5\n1200,1197\n",
        "Taps, \"Monday\r\n\r\nBeat_ms ; Tap_ms\r\n600;641,5\r\n1200;1197\r\n;\r\n",
        "sep=;\n;tap_ms;note;beat_ms\n1;641,5;\"a;\"\"b\nc\";600\n2;1.197,0;;1.200\n",
        "beat_ms,tap_ms,,\n600,641.5,,\n\"1,200\",\"1,197\",,\n",
        "beat_ms\ttap_ms\nms\tms\n600\t641,5\n1\u00a0200\t1 197\n",
        "# a comment\nbeat_ms,tap_ms\n600,641.5\n1.2E+03,1197\nTotal,1838.5\n",
        "beat_ms,tap_ms\n1767225600000,1767225600041.5\n1767225600600,1767225600597\n",
        "who,asynchrony_ms\na,41.5\nb,-3\nAverage,19.25\n",
    };
    for (size_t i = 0; i < THOCK_COUNT(texts); i++) {
        tap_table table;
        thock_error error;
        require(parse(texts[i], &table, NULL, &error) == THOCK_OK, "%s\n%s", texts[i],
                error.message);
        require(table.count == 2 && table.missed == 0 && table.asynchronies_ms[0] == 41.5 &&
                    table.asynchronies_ms[1] == -3,
                "%s", texts[i]);
        free(table.asynchronies_ms);
    }
}

static void whole_times_with_grouped_thousands_are_not_fractions(void **state)
{
    (void)state;
    tap_table table;
    assert_int_equal(parse("beat_ms;tap_ms\n600;640\n1.200;1.240\n", &table, NULL, NULL), THOCK_OK);
    assert_near(table.asynchronies_ms[1], 40, 0);
    free(table.asynchronies_ms);
}

static void missed_beats_and_a_footer_are_told(void **state)
{
    (void)state;
    tap_table table;
    thock_notices notices = {0};
    assert_int_equal(
        parse("beat_ms,tap_ms\n0,\n600,NA\n,900\n1200,1240\n1800,#N/A\nExported today\n", &table,
              &notices, NULL),
        THOCK_OK);
    assert_int_equal(table.count, 1);
    assert_int_equal(table.missed, 4);
    assert_contains(notice_said(&notices, 0), "line 7");
    free(table.asynchronies_ms);
}

static void what_could_be_misread_is_refused_with_the_reason(void **state)
{
    (void)state;
    static const struct {
        const char *text, *reason;
    } cases[] = {
        {"", "no column"},
        {"beat_ms,time\n1,2\n", "no column"},
        {"tap_ms,beat_ms,tap_ms\n", "twice"},
        {"asynchrony_ms\r\n40\r\n4O\r\n41\r\n", "line 3: asynchrony_ms is \"4O\""},
        {"asynchrony_ms\n#DIV/0!\n41\n", "line 2"},
        {"asynchrony_ms\n４１．５\n－３\n", "line 2: asynchrony_ms is \"４１．５\""},
        {"asynchrony_ms\n41.5 300\n42.5\n", "line 2"},
        {"asynchrony_ms\n1e300\n", "line 2"},
        {"asynchrony_ms\n41.5\n42,5\n", "mixed"},
        {"asynchrony_ms\n990\n1.010\n", "thousands"},
        {"beat_ms,tap_ms\n600,641,5\n", "semicolons"},
        {"beat_ms,tap_ms\n0.6,0.64\n1.2,1.24\n1.8,1.84\n2.4,2.44\n", "seconds"},
    };
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        tap_table table;
        thock_error error;
        require(parse(cases[i].text, &table, NULL, &error) == THOCK_BAD_FILE, "%s", cases[i].text);
        assert_contains(error.message, cases[i].reason);
        assert_contains(error.message, "taps.csv");
    }
}

static void taps_logged_in_seconds_are_refused_by_name(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        bool is_in_seconds;
    } cases[] = {
        {"asynchrony_ms\n0.085\n0.071\n0.102\n0.085\n-0.2\n", true},
        {"asynchrony_ms\n-0,04\n-0,02\n0\n-0,03\n", true},
        {"asynchrony_ms\n3.01\n2.98\n3.02\n3.05\n60\n", true},
        {"beat_ms,tap_ms\n0,0.085\n0.6,0.69\n1.2,1.28\n1.8,1.89\n", true},
        {"asynchrony_s\n0.085\n", true},
        {"asynchrony_ms\n0\n0\n0\n0\n", false},
        {"asynchrony_ms\n0.5\n-1.5\n2.1\n-0.3\n1.2\n", false},
        {"asynchrony_ms\n8.1\n8.2\n8.1\n8.3\n", false},
        {"asynchrony_ms\n0.1\n0.2\n0.3\n14\n-21\n", false},
    };
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        tap_table table = {0};
        thock_error error = {0};
        thock_status status = parse(cases[i].text, &table, NULL, &error);
        require(cases[i].is_in_seconds
                    ? status == THOCK_BAD_FILE && strstr(error.message, "seconds")
                    : status == THOCK_OK,
                "%s%s", cases[i].text, error.message);
        free(table.asynchronies_ms);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_reads_alike_however_it_was_saved),
        cmocka_unit_test(whole_times_with_grouped_thousands_are_not_fractions),
        cmocka_unit_test(missed_beats_and_a_footer_are_told),
        cmocka_unit_test(what_could_be_misread_is_refused_with_the_reason),
        cmocka_unit_test(taps_logged_in_seconds_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
