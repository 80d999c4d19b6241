/* The page of results whose charts are known: the fuzzer's seeds, made of round numbers. */
#include "calib/support/array.h"
#include "calib/support/random.h"
#include "calib/support/text.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"
#include "tests/support/web_page.h"
#include "ui/report/axis.h"

static const char *const SEEDS[] = {"measure", "clocks", "taps",    "trace",
                                    "glitch",  "export", "failure", "watch"};

static void release(void *result)
{
    json_decref(result);
}

static json_t *seed(const char *name)
{
    char path[1024];
    thock_print_to(path, sizeof path, SOURCE_FOLDER "/tests/fuzz/seeds/results/%s.json", name);
    json_t *result = json_load_file(path, 0, NULL);
    require(result, "cannot read %s", path);
    return keep_until_exit(result, release);
}

/* The bar with this title starts at `left` and is `width` wide, in percent of its chart. */
static void assert_bar(web_page page, const char *title, double left, double width)
{
    const char *bar = strstr(page.markup, title);
    require(bar, "no bar \"%s\"", title);
    while (strncmp(bar, "<rect", strlen("<rect")) != 0)
        bar--;
    assert_near(strtod(strstr(bar, " x='") + strlen(" x='"), NULL), left, 0.01);
    assert_near(strtod(strstr(bar, " width='") + strlen(" width='"), NULL), width, 0.01);
}

static void a_loopback_shows_its_budget_paths_and_course(void **state)
{
    (void)state;
    web_page page = page_of_result(seed("measure"));
    assert_contains(page.words, "40.000 ± 0.013 ms");
    assert_bar(page, "output, as reported: 20.00 ms", 0, 50);
    assert_bar(page, "input, as reported: 10.00 ms", 50, 25);
    assert_bar(page, "reported by nobody: 10.00 ms", 75, 25);
    assert_contains(page.markup, "M0.00 100.0L20.00 0.0L40.00 100.0L60.00 100.0L80.00 50.0");
    assert_contains(page.markup, "x='20.00%' y='-4'>1<");
    assert_contains(page.markup, "x='80.00%' y='-4'>2<");
    assert_contains(page.markup, "M0.00 100.0L50.00 100.0L100.00 0.0");
    assert_contains(page.markup, "x='75.00%' y='-4'>step<");
}

static void a_watched_game_shows_its_shares_and_its_change(void **state)
{
    (void)state;
    web_page page = page_of_result(seed("watch"));
    assert_true(page.chart_count >= 3);
    assert_contains(page.words, "-20.0 ms");
    assert_contains(page.words, "<b>Rocks</b>");
    assert_bar(page, "file: 40.00 ms", 30, 40);
    assert_bar(page, "profile: 20.00 ms", 80, 20);
    assert_bar(page, "to picture: 25.00 ms", 0, 25);
}

static void the_verdict_comes_first_and_the_run_last(void **state)
{
    (void)state;
    static const char *const in_order[] = {"with simulated figures",
                                           "The round trip is 40 ms.",
                                           "Simulated.",
                                           "The latency moved.",
                                           "Where the delay goes",
                                           "thock measure --output 'Ann'\\''s speakers'",
                                           "Microphone",
                                           "48000 Hz",
                                           "Load after1.25"};
    const char *words = page_of_result(seed("measure")).words;
    for (size_t i = 0; i < THOCK_COUNT(in_order); i++) {
        assert_contains(words, in_order[i]);
        words = strstr(words, in_order[i]);
    }
    assert_null(strstr(page_of_result(seed("clocks")).words, "imulated"));
}

static void a_claim_beyond_the_measurement_does_not_split_it(void **state)
{
    (void)state;
    json_t *result = seed("measure");
    json_object_set_new(result, "round_trip_ms", json_real(15));
    web_page page = page_of_result(result);
    assert_bar(page, "output + input: 15.00 ms", 0, 50);
    assert_null(strstr(page.words, "reported by nobody"));
}

static void a_clock_stacks_its_parts_and_rings_a_lost_click(void **state)
{
    (void)state;
    web_page page = page_of_result(seed("clocks"));
    assert_bar(page, "its clock: 10.00 ms", 0, 20);
    assert_bar(page, "next block: 5.00 ms", 20, 10);
    assert_bar(page, "mix: 2.00 ms", 30, 4);
    assert_bar(page, "input: 33.00 ms", 34, 66);
    assert_contains(page.markup, "'ring ink7' cx='37.50%' cy='0.00%'");
    assert_contains(page.words, "It waits for a frame. A ring is");
}

static void taps_show_their_interval_unless_a_habit_was_taken_out(void **state)
{
    (void)state;
    json_t *result = seed("taps");
    web_page page = page_of_result(result);
    assert_contains(page.words, "Audio offset40");
    assert_contains(page.markup, "y='50.00%' width='100.00%' height='20.00%'");
    assert_contains(page.markup, "'solid ink0' cx='12.50%' cy='80.00%'");
    assert_contains(page.markup, "'ring ink7' cx='62.50%' cy='0.00%'");

    json_object_set_new(result, "bias_ms", json_real(20));
    assert_null(strstr(page_of_result(result).markup, "class='tint"));
}

static void a_slow_sound_lies_beside_its_blocker(void **state)
{
    (void)state;
    web_page page = page_of_result(seed("trace"));
    assert_bar(page, "queue: 60.00 ms", 20, 60);
    assert_bar(page, "acoustic: 10.00 ms", 80, 10);
    assert_bar(page, "flood: 80.00 ms", 0, 80);
    assert_bar(page, "lock: 40.00 ms", 30, 40);
    assert_contains(page.words, "hearing job 1 blocked it for 60.0 ms");
    assert_contains(page.words, "--planner=legacy");
}

static void a_glitch_is_marked_in_the_recording_and_in_its_waveform(void **state)
{
    (void)state;
    web_page page = page_of_result(seed("glitch"));
    assert_contains(page.markup, "'moment ink7' x1='25.00%'");
    assert_contains(page.markup, "'tint ink7' x='50.00%' y='0.00%' width='25.00%'");
    assert_contains(page.markup, "L50.00 50.0");
    assert_contains(page.words, "The buffer ran dry.");
}

static void other_results_and_failures_keep_their_words(void **state)
{
    (void)state;
    web_page page = page_of_result(seed("export"));
    assert_contains(page.words, "audio ms80.25");
    assert_contains(page.words, "GlobalOffsetSeconds–-0.080250");
    assert_contains(page.words, "Close the game first.");

    json_t *calibration = seed("taps");
    json_object_del(calibration, "step");
    json_object_set_new(calibration, "video_ms", json_real(12));
    page = page_of_result(calibration);
    assert_contains(page.words, "audio ms40");
    assert_contains(page.words, "video ms12");

    page = page_of_result(seed("failure"));
    assert_contains(page.words, "The probe was not heard.");
    assert_int_equal(page.chart_count, 0);
}

static void a_long_list_is_cut_and_says_so(void **state)
{
    (void)state;
    json_t *result = seed("trace");
    json_t *blockers = json_at(result, "slowest.0.blockers");
    while (json_array_size(blockers) < 100000)
        json_array_append(blockers, json_array_get(blockers, 0));
    web_page page = page_of_result(result);
    assert_contains(page.words, "Not shown: 99992 more blockers");
    assert_in_range(strlen(page.markup), 1, 30000);
}

/* Swaps values inside `parent` for what `swap` returns; NULL keeps a value, and looks inside. */
static void swap_values(json_t *parent, json_t *(*swap)(const json_t *value, void *user),
                        void *user)
{
    const char *key;
    size_t index;
    json_t *value, *other;
    json_object_foreach(parent, key, value)
    {
        if (strcmp(key, "command") != 0 && (other = swap(value, user)))
            json_object_set_new(parent, key, other);
        else
            swap_values(value, swap, user);
    }
    json_array_foreach(parent, index, value)
    {
        if ((other = swap(value, user)))
            json_array_set_new(parent, index, other);
        else
            swap_values(value, swap, user);
    }
}

static json_t *swap_text(const json_t *value, void *name)
{
    return json_is_string(value) ? json_string(name) : NULL;
}

static void every_name_stays_text(void **state)
{
    (void)state;
    static char name[] = "</title></svg><img src=x onerror=\"a('%s%n')\"> &lt; \x1b[2J";
    for (size_t i = 0; i < THOCK_COUNT(SEEDS); i++) {
        json_t *result = seed(SEEDS[i]);
        swap_values(result, swap_text, name);
        assert_contains(page_of_result(result).words,
                        "</title></svg><img src=x onerror=\"a('%s%n')\"> &lt; \xef\xbf\xbd[2J");
    }
}

static json_t *swap_some(const json_t *value, void *random)
{
    (void)value;
    static const char *const odd_values[] = {"null", "true",   "0",    "-1", "1e308", "-9e15",
                                             "9e15", "1e-320", "\"\"", "[]", "{}",    "[[0]]"};
    size_t choice = thock_random_below(random, 12 * THOCK_COUNT(odd_values));
    return choice < THOCK_COUNT(odd_values) ? json_loads(odd_values[choice], JSON_DECODE_ANY, NULL)
                                            : NULL;
}

static void fields_of_any_kind_and_size_give_a_sound_page(void **state)
{
    (void)state;
    thock_random random = {1};
    for (size_t trial = 0; trial < 1400; trial++) {
        json_t *result = seed(SEEDS[trial % THOCK_COUNT(SEEDS)]);
        swap_values(result, swap_some, &random);
        assert_in_range(strlen(page_of_result(result).markup), 1, 30000);
    }
}

static void an_axis_holds_its_span_with_a_few_distinct_ticks(void **state)
{
    (void)state;
    thock_random random = {2};
    for (size_t trial = 0; trial < 20000; trial++) {
        double low = thock_random_normal(&random) * pow(10, thock_random_between(&random, -3, 6));
        span range = {low, low + pow(10, thock_random_between(&random, -3, 6))};
        axis scale = axis_around(range, 6);
        assert_true(scale.low <= range.low && scale.high >= range.high);
        assert_in_range(scale.tick_count, 2, 8);
        assert_true(scale.tick_step * pow(10, scale.decimals) > 0.999);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loopback_shows_its_budget_paths_and_course),
        cmocka_unit_test(a_watched_game_shows_its_shares_and_its_change),
        cmocka_unit_test(the_verdict_comes_first_and_the_run_last),
        cmocka_unit_test(a_claim_beyond_the_measurement_does_not_split_it),
        cmocka_unit_test(a_clock_stacks_its_parts_and_rings_a_lost_click),
        cmocka_unit_test(taps_show_their_interval_unless_a_habit_was_taken_out),
        cmocka_unit_test(a_slow_sound_lies_beside_its_blocker),
        cmocka_unit_test(a_glitch_is_marked_in_the_recording_and_in_its_waveform),
        cmocka_unit_test(other_results_and_failures_keep_their_words),
        cmocka_unit_test(a_long_list_is_cut_and_says_so),
        cmocka_unit_test(every_name_stays_text),
        cmocka_unit_test(fields_of_any_kind_and_size_give_a_sound_page),
        cmocka_unit_test(an_axis_holds_its_span_with_a_few_distinct_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
