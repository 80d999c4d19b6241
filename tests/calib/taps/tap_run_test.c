/* A run of taps, through the public header as a game uses it. */
#include "calib/support/array.h"
#include "calib/support/random.h"
#include "tests/support/test.h"

#include <thock/taps.h>

static const int64_t START_NS = 5 * NS_PER_S, TICK_NS = 10 * NS_PER_MS;

static thock_taps *create(const thock_taps_config *config)
{
    thock_taps *taps;
    thock_error error;
    require(thock_taps_create(config, START_NS, &taps, &error) == THOCK_OK, "%s", error.message);
    return taps;
}

static bool press(thock_taps *taps, int key, int64_t at_ns)
{
    bool counts = thock_taps_key(taps, key, true, at_ns);
    thock_taps_key(taps, key, false, at_ns + 50 * NS_PER_MS);
    return counts;
}

/* Taps each beat after the first `skipped`, exactly `lag_ms` after it is due, and destroys the run.
 */
static thock_status follow(thock_taps *taps, double lag_ms, int skipped, thock_tap_result *result)
{
    int64_t tapped_ns = 0, now_ns = 0;
    double fraction = 0;
    for (thock_taps_progress progress = {0}; progress.state != THOCK_TAPS_DONE; now_ns += TICK_NS) {
        thock_beat beat;
        if (thock_taps_next_beat(taps, tapped_ns, &beat) &&
            beat.due_ns + ns_from_ms(lag_ms) <= now_ns) {
            tapped_ns = beat.due_ns;
            if (skipped-- <= 0)
                press(taps, 0, beat.due_ns + ns_from_ms(lag_ms));
        }
        assert_int_equal(thock_taps_result(taps, result, NULL), THOCK_NOT_READY);
        progress = thock_taps_update(taps, now_ns);
        assert_true(progress.fraction >= fraction && now_ns < START_NS + 70 * NS_PER_S);
        fraction = progress.fraction;
    }
    thock_status status = thock_taps_result(taps, result, NULL);
    thock_taps_destroy(taps);
    return status;
}

static void taps_are_never_matched_to_the_nearer_beat(void **state)
{
    (void)state;
    static const double tempos_bpm[] = {60, 100, 120, 160};
    static const double lags_ms[] = {-100, 0, 250, 300, 400, 600, 650, 900, 1000};
    for (size_t tempo = 0; tempo < THOCK_COUNT(tempos_bpm); tempo++)
        for (size_t lag = 0; lag < THOCK_COUNT(lags_ms); lag++) {
            thock_tap_result result = {0};
            thock_status status =
                follow(create(&(thock_taps_config){.tempo_bpm = tempos_bpm[tempo]}), lags_ms[lag],
                       (int)lag % 5, &result);
            require(status == THOCK_OK && fabs(result.offset_ms - lags_ms[lag]) < 1e-3,
                    "%g ms at %g bpm: status %d, %g ms", lags_ms[lag], tempos_bpm[tempo], status,
                    result.offset_ms);
        }
}

static void seconds_of_lag_give_the_truth_or_no_number(void **state)
{
    (void)state;
    thock_tap_result result = {0};
    assert_int_equal(follow(create(NULL), 2000, 0, &result), THOCK_OK);
    assert_near(result.offset_ms, 2000, 1e-3);
    static const double lags_ms[] = {2400, 3000, 4800, 5400};
    for (size_t i = 0; i < THOCK_COUNT(lags_ms); i++) {
        assert_int_equal(follow(create(NULL), lags_ms[i], 0, &result), THOCK_AMBIGUOUS);
        assert_int_equal(
            follow(create(&(thock_taps_config){.tempo_bpm = 120}), lags_ms[i], 0, &result),
            THOCK_AMBIGUOUS);
    }
}

static void a_held_key_is_one_tap(void **state)
{
    (void)state;
    for (int with_releases = 0; with_releases < 2; with_releases++) {
        thock_taps *taps = create(NULL);
        int counted = thock_taps_key(taps, 1, true, START_NS);
        for (int repeat = 15; repeat < 90; repeat++) {
            int64_t at_ns = START_NS + repeat * NS_PER_S / 30;
            if (with_releases)
                thock_taps_key(taps, 1, false, at_ns);
            counted += thock_taps_key(taps, 1, true, at_ns);
        }
        assert_int_equal(counted, 1);
        assert_int_equal(thock_taps_update(taps, START_NS + 3 * NS_PER_S).taps, 1);
        thock_taps_destroy(taps);
    }
}

static void bounce_and_double_taps_do_not_count(void **state)
{
    (void)state;
    static const struct {
        int at_ms, key;
        bool down, counts;
    } events[] = {
        {0, 1, true, true},      {2, 1, false, false},  {4, 1, true, false},    /* as it closes */
        {300, 1, false, false},  {305, 1, true, false}, {307, 1, false, false}, /* as it opens */
        {600, 1, true, true},    {640, 2, true, false}, /* a second finger */
        {660, 1, false, false},  {750, 1, true, false}, /* a double tap */
        {1200, 3, true, true},                          /* while others are held */
        {1460, 3, false, false}, {1500, 3, true, true}, /* lifted only briefly */
    };
    thock_taps *taps = create(NULL);
    for (size_t i = 0; i < THOCK_COUNT(events); i++)
        require(thock_taps_key(taps, events[i].key, events[i].down,
                               START_NS + events[i].at_ms * NS_PER_MS) == events[i].counts,
                "the event at %d ms", events[i].at_ms);
    thock_taps_destroy(taps);
}

static void mashing_and_random_keys_have_no_rhythm(void **state)
{
    (void)state;
    static const double gaps_ms[][2] = {
        {100, 1000}, {100, 100}, {300, 300}, {200, 400}, {1e6, 1e6}};
    thock_random random = {1};
    for (size_t run = 0; run < 10 * THOCK_COUNT(gaps_ms); run++) {
        const double *gap_ms = gaps_ms[run % THOCK_COUNT(gaps_ms)];
        thock_taps *taps = create(NULL);
        int64_t now_ns = START_NS + ns_from_ms(thock_random_between(&random, 0, 600));
        for (; thock_taps_update(taps, now_ns).state != THOCK_TAPS_DONE;
             now_ns += ns_from_ms(thock_random_between(&random, gap_ms[0], gap_ms[1])))
            press(taps, 0, now_ns);
        thock_tap_result result;
        assert_int_equal(thock_taps_result(taps, &result, NULL), THOCK_NO_RHYTHM);
        thock_taps_destroy(taps);
    }
}

static void beats_come_in_threes_and_count_from_when_they_were_played(void **state)
{
    (void)state;
    thock_taps *taps = create(NULL);
    thock_beat beat = {0};
    for (int64_t i = 0; i < 45; i++) {
        assert_true(thock_taps_next_beat(taps, beat.due_ns, &beat));
        assert_int_equal(beat.due_ns, START_NS + (i + i / 3) * 600 * NS_PER_MS);
        assert_int_equal(beat.place, i % 3);
        thock_taps_played(taps, beat.due_ns, beat.due_ns + 12 * NS_PER_MS);
    }
    assert_false(thock_taps_next_beat(taps, beat.due_ns, &beat));
    thock_tap_result result = {0};
    assert_int_equal(follow(taps, 52, 0, &result), THOCK_OK);
    assert_near(result.offset_ms, 40, 1e-3);
}

static void any_number_of_pauses_is_borne(void **state)
{
    (void)state;
    thock_taps *taps = create(&(thock_taps_config){.max_bars = 32});
    int64_t now_ns = START_NS;
    for (int pause = 0; pause < 200; pause++, now_ns += 10 * NS_PER_S) {
        if (pause % 2)
            press(taps, 0, now_ns);
        thock_taps_pause(taps, now_ns + 100 * NS_PER_MS);
        assert_false(press(taps, 0, now_ns + NS_PER_S));
        thock_taps_resume(taps, now_ns + 10 * NS_PER_S);
    }
    thock_taps_progress progress = thock_taps_update(taps, now_ns);
    assert_int_equal(progress.state, THOCK_TAPS_DONE);
    assert_int_equal(progress.taps, 32);
    thock_taps_destroy(taps);
}

static void a_tempo_too_quick_to_flash_is_refused(void **state)
{
    (void)state;
    static const thock_taps_config configs[] = {{.tempo_bpm = 240},
                                                {.tempo_bpm = NAN},
                                                {.min_taps = 2},
                                                {.max_bars = 33},
                                                {.lookahead_ms = -1}};
    for (size_t i = 0; i < THOCK_COUNT(configs); i++) {
        thock_taps *taps;
        assert_int_equal(thock_taps_create(&configs[i], 0, &taps, NULL), THOCK_BAD_ARGUMENT);
        assert_null(taps);
    }
}

static void the_press_that_started_the_run_is_no_tap(void **state)
{
    (void)state;
    thock_taps *taps = create(NULL);
    assert_false(press(taps, 0, START_NS - 600 * NS_PER_MS));
    assert_true(press(taps, 0, START_NS - 250 * NS_PER_MS));
    thock_taps_destroy(taps);
    assert_int_equal(thock_taps_create(NULL, 0, NULL, NULL), THOCK_BAD_ARGUMENT);
}

/* The 18th tap ends the sixth bar. If it comes within the lookahead of the seventh, the game may
 * have scheduled that bar's first beat, so the bar is played. */
static void a_steady_player_stops_after_18_taps_but_no_near_beat_is_called_off(void **state)
{
    (void)state;
    thock_tap_result result = {0};
    assert_int_equal(follow(create(NULL), 900, 0, &result), THOCK_OK);
    assert_int_equal(result.used, 18);
    assert_int_equal(follow(create(NULL), 1000, 0, &result), THOCK_OK);
    assert_int_equal(result.used, 21);
}

/* Taps on the slots for which `pattern` has an x, and then waits for the end of the run. */
static thock_status tap_pattern(const thock_taps_config *config, const char *pattern,
                                bool *was_reminded)
{
    thock_taps *taps = create(config);
    thock_taps_progress progress = {0};
    *was_reminded = false;
    for (size_t slot = 0; progress.state != THOCK_TAPS_DONE; slot++) {
        int64_t now_ns = START_NS + (int64_t)slot * 600 * NS_PER_MS;
        if (slot < strlen(pattern) && pattern[slot] == 'x')
            press(taps, 0, now_ns);
        progress = thock_taps_update(taps, now_ns + 300 * NS_PER_MS);
        *was_reminded |= progress.taps_in_rests;
    }
    thock_tap_result result;
    thock_status status = thock_taps_result(taps, &result, NULL);
    thock_taps_destroy(taps);
    return status;
}

static void only_enough_rests_show_which_beat_was_meant(void **state)
{
    (void)state;
    const thock_taps_config six_bars = {.max_bars = 6}, three_bars = {.max_bars = 3};
    bool was_reminded;
    assert_int_equal(tap_pattern(&six_bars, "xxx.xxx.xxx.xxx.xxx.xxx", &was_reminded), THOCK_OK);
    assert_false(was_reminded);
    assert_int_equal(tap_pattern(&six_bars, "xxxxxxxxxxxxxxxxxxxxxxx", &was_reminded),
                     THOCK_AMBIGUOUS);
    assert_true(was_reminded);
    assert_int_equal(tap_pattern(&three_bars, "xxx.xxx.xxx", &was_reminded), THOCK_AMBIGUOUS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(taps_are_never_matched_to_the_nearer_beat),
        cmocka_unit_test(seconds_of_lag_give_the_truth_or_no_number),
        cmocka_unit_test(a_held_key_is_one_tap),
        cmocka_unit_test(bounce_and_double_taps_do_not_count),
        cmocka_unit_test(mashing_and_random_keys_have_no_rhythm),
        cmocka_unit_test(beats_come_in_threes_and_count_from_when_they_were_played),
        cmocka_unit_test(any_number_of_pauses_is_borne),
        cmocka_unit_test(a_tempo_too_quick_to_flash_is_refused),
        cmocka_unit_test(the_press_that_started_the_run_is_no_tap),
        cmocka_unit_test(a_steady_player_stops_after_18_taps_but_no_near_beat_is_called_off),
        cmocka_unit_test(only_enough_rests_show_which_beat_was_meant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
