#include "calib/support/array.h"
#include "tests/support/round_trips.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static const made_up_trip BUDS = {"Buds", "Webcam", .ms = 231, .spread_ms = 4};
static const made_up_trip SPEAKERS = {"Speakers", "Webcam", .ms = 48, .spread_ms = 1};

static const output_comparison *compared(made_up_trip first, made_up_trip second)
{
    static output_comparison comparison;
    comparison = (output_comparison){0};
    assert_int_equal(add_round_trip(&comparison, COMPARED_NEW, first, NULL), THOCK_OK);
    assert_false(comparison_is_complete(&comparison));
    assert_int_equal(add_round_trip(&comparison, COMPARED_USUAL, second, NULL), THOCK_OK);
    assert_true(comparison_is_complete(&comparison));
    return &comparison;
}

static void what_would_not_cancel_is_refused_in_plain_words(void **state)
{
    (void)state;
    static const struct {
        made_up_trip trip;
        const char *reason;
    } cases[] = {
        {{"Speakers", "Webcam", .is_monitor = true}, "no microphone"},
        {{"Speakers", "Webcam", .is_headset = true}, "call mode"},
        {{"Speakers", "Laptop", .ms = 48}, "use the same one for both"},
        {{"Speakers", "Webcam", .starts = COMPARISON_FEWEST_STARTS - 1}, "often enough"},
    };
    static output_comparison comparison;
    assert_int_equal(add_round_trip(&comparison, COMPARED_NEW, BUDS, NULL), THOCK_OK);
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        thock_error error = {0};
        assert_int_not_equal(add_round_trip(&comparison, COMPARED_USUAL, cases[row].trip, &error),
                             THOCK_OK);
        assert_contains(error.message, cases[row].reason);
        assert_false(comparison_is_complete(&comparison));
    }
    assert_int_not_equal(comparison_check_microphone(&(audio_device){.is_headset = true}, NULL),
                         THOCK_OK);
}

static void both_round_trips_are_saved_beside_the_offsets_that_were_there(void **state)
{
    (void)state;
    thock_profile desk = {.name = "Desk", .audio = {THOCK_METHOD_TAPS, -30, 20}}, buds;
    assert_int_equal(thock_profile_save(&desk, NULL), THOCK_OK);
    const output_comparison *comparison = compared(BUDS, SPEAKERS);
    thock_profile shown = comparison_profile(comparison, COMPARED_NEW, "Buds");
    assert_int_equal(comparison_save(comparison, "Buds", "Desk", NULL, NULL), THOCK_OK);
    assert_int_equal(thock_profile_load("Desk", &desk, NULL), THOCK_OK);
    assert_int_equal(thock_profile_load("Buds", &buds, NULL), THOCK_OK);
    assert_near(desk.audio.ms, -30, 0);
    assert_near(buds.round_trip.ms - desk.round_trip.ms, 183, 0);
    assert_near(buds.round_trip.margin_ms, 4, 0);
    assert_near(shown.round_trip.margin_ms, buds.round_trip.margin_ms, 0);
    assert_string_equal(buds.microphone, "Webcam");
}

static void one_name_a_damaged_file_or_a_simulation_saves_neither(void **state)
{
    (void)state;
    made_up_trip simulated = BUDS;
    simulated.simulated = true;
    scratch_write_text(".config/thock/damaged.json", "{\"format\"");
    assert_int_equal(comparison_save(compared(BUDS, SPEAKERS), "one", "One", NULL, NULL),
                     THOCK_BAD_ARGUMENT);
    assert_int_equal(comparison_save(compared(BUDS, SPEAKERS), "one", "damaged", NULL, NULL),
                     THOCK_BAD_FILE);
    assert_int_equal(comparison_save(compared(simulated, simulated), "one", "two", NULL, NULL),
                     THOCK_SIMULATED);
    thock_profile profile;
    assert_int_equal(thock_profile_load("one", &profile, NULL), THOCK_NOT_FOUND);
}

static void a_third_output_needs_only_the_same_microphone(void **state)
{
    (void)state;
    assert_int_equal(comparison_save(compared(BUDS, SPEAKERS), "pods", "desk", NULL, NULL),
                     THOCK_OK);
    static output_comparison third;
    assert_int_equal(
        add_round_trip(&third, COMPARED_NEW, (made_up_trip){"TV", "Laptop", .ms = 148}, NULL),
        THOCK_OK);
    assert_false(comparison_reuse(&third, "desk"));
    assert_int_equal(
        add_round_trip(&third, COMPARED_NEW, (made_up_trip){"TV", "Webcam", .ms = 148}, NULL),
        THOCK_OK);
    assert_true(comparison_reuse(&third, "desk") && comparison_is_complete(&third));
    assert_int_equal(comparison_save(&third, "telly", "desk", NULL, NULL), THOCK_OK);
    thock_profile desk, telly;
    assert_int_equal(thock_profile_load("desk", &desk, NULL) |
                         thock_profile_load("telly", &telly, NULL),
                     THOCK_OK);
    assert_near(telly.round_trip.ms - desk.round_trip.ms, 100, 1e-6);
}

int main(void)
{
    (void)scratch_path(""); /* which becomes the settings folder */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_would_not_cancel_is_refused_in_plain_words),
        cmocka_unit_test(both_round_trips_are_saved_beside_the_offsets_that_were_there),
        cmocka_unit_test(one_name_a_damaged_file_or_a_simulation_saves_neither),
        cmocka_unit_test(a_third_output_needs_only_the_same_microphone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
