/* The difference between two profiles, and its ±, against a known truth. */
#include "calib/games/difference.h"
#include "calib/support/array.h"
#include "calib/support/random.h"
#include "calib/support/text.h"
#include "tests/support/notices.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static thock_profile profile_with(thock_figure audio, thock_figure round_trip, const char *input)
{
    thock_profile profile = {.name = "one", .audio = audio, .round_trip = round_trip};
    thock_copy_text(profile.microphone, sizeof profile.microphone, input);
    return profile;
}

static thock_difference between(const thock_profile *from, const thock_profile *to,
                                thock_notices *notices)
{
    thock_difference difference;
    assert_int_equal(thock_profile_difference(from, to, &difference, notices, NULL), THOCK_OK);
    return difference;
}

#define TAPS(ms, margin)              \
    {                                 \
        THOCK_METHOD_TAPS, ms, margin \
    }
#define LOOP(ms, margin)                  \
    {                                     \
        THOCK_METHOD_LOOPBACK, ms, margin \
    }
#define TYPED(ms)                  \
    {                              \
        THOCK_METHOD_MANUAL, ms, 0 \
    }

static void the_better_of_the_two_differences_is_taken(void **state)
{
    (void)state;
    static const struct {
        thock_figure audio[2], round_trip[2];
        const char *inputs[2];
        thock_figure truth;
        const char *warning;
    } cases[] = {
        {{TAPS(-15, 12), TAPS(165, 16)}, {{0}}, {"", ""}, TAPS(180, 20), NULL},
        {{TAPS(-15, 12), TAPS(165, 16)},
         {LOOP(30, 1), LOOP(202, 2)},
         {"USB", "USB"},
         LOOP(172, 3),
         NULL},
        {{TAPS(-15, 3), TAPS(165, 4)},
         {LOOP(30, 1), LOOP(202, 9)},
         {"USB", "USB"},
         TAPS(180, 5),
         NULL},
        {{TAPS(-15, 12), TAPS(165, 16)},
         {LOOP(30, 1), LOOP(90, 2)},
         {"USB", "Cam"},
         TAPS(180, 20),
         NULL},
        {{TAPS(-15, 12), TAPS(165, 16)}, {LOOP(30, 1), LOOP(90, 2)}, {"", ""}, TAPS(180, 20), NULL},
        {{TAPS(-15, 12), TAPS(165, 16)},
         {LOOP(30, 1), LOOP(90, 2)},
         {"USB", "USB"},
         LOOP(60, 3),
         "differences_disagree"},
        {{TYPED(0), TYPED(100)}, {LOOP(30, 1), LOOP(202, 2)}, {"USB", "USB"}, LOOP(172, 3), NULL},
        {{TYPED(0), TAPS(100, 9)}, {{0}}, {"", ""}, TYPED(100), NULL},
        {{{0}},
         {LOOP(30, 1), LOOP(202, 2)},
         {"default", "default"},
         LOOP(172, 3),
         "microphone_unknown"},
        {{TAPS(-15, 12), TAPS(-5, 16)}, {{0}}, {"", ""}, TAPS(10, 20), "within_uncertainty"},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        thock_profile pair[2];
        for (size_t i = 0; i < 2; i++)
            pair[i] =
                profile_with(cases[row].audio[i], cases[row].round_trip[i], cases[row].inputs[i]);
        thock_notices notices = {0};
        thock_figure sound = between(&pair[0], &pair[1], &notices).sound, truth = cases[row].truth;
        require(sound.method == truth.method && sound.ms == truth.ms &&
                    fabs(sound.margin_ms - truth.margin_ms) < 1e-9,
                "row %zu: %g ± %g", row, sound.ms, sound.margin_ms);
        require(cases[row].warning ? noticed(&notices, cases[row].warning) : notices.count == 0,
                "row %zu: %zu warnings", row, notices.count);
        assert_near(between(&pair[1], &pair[0], NULL).sound.ms, -truth.ms, 0);
    }
}

static void unlike_measurements_give_no_difference(void **state)
{
    (void)state;
    thock_profile tapped = {.audio = TAPS(0, 9)};
    thock_profile usb = profile_with((thock_figure){0}, (thock_figure)LOOP(30, 1), "USB");
    thock_profile camera = profile_with((thock_figure){0}, (thock_figure)LOOP(90, 1), "Cam");
    thock_difference difference;
    thock_error error;
    assert_int_equal(thock_profile_difference(&tapped, &usb, &difference, NULL, &error),
                     THOCK_NOT_MEASURED);
    assert_int_equal(thock_profile_difference(&usb, &camera, &difference, NULL, &error),
                     THOCK_NOT_MEASURED);
    assert_contains(error.message, "different microphones");
}

/* The outputs are 20 and 200 ms late, the picture 40, and the player taps 35 ms early. */
static void a_habit_cancels_though_only_one_profile_has_it_taken_out(void **state)
{
    (void)state;
    thock_profile heard = {.audio = {THOCK_METHOD_MICROPHONE, 20, 1},
                           .video = TAPS(40, 9),
                           .bias = {THOCK_METHOD_MICROPHONE, -35, 8}};
    thock_profile tapped = {.audio = TAPS(165, 6), .video = TAPS(5, 6)};
    thock_difference difference = between(&heard, &tapped, NULL);
    assert_near(difference.sound.ms, 180, 0);
    assert_near(difference.sound.margin_ms, 10, 0.1);
    assert_int_equal(difference.picture.method, THOCK_METHOD_NONE);

    thock_profile also_heard = heard;
    also_heard.audio.ms = 200;
    also_heard.bias.ms = -20;
    assert_near(between(&heard, &also_heard, NULL).sound.ms, 180, 0);
}

/* Each figure is drawn around its truth as its own 95% margin says. */
static void the_margin_covers_the_truth_and_noise_seldom_moves_the_picture(void **state)
{
    (void)state;
    enum { TRIALS = 4000 };
    thock_random random = {7};
    int covered = 0, picture_moved = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        thock_profile pair[2] = {0};
        for (int i = 0; i < 2; i++) {
            double margin_ms = 5 + (double)thock_random_below(&random, 20);
            pair[i].audio = (thock_figure)TAPS(
                180 * i + thock_random_normal(&random) * margin_ms / 1.96, margin_ms);
            pair[i].video =
                (thock_figure)TAPS(40 + thock_random_normal(&random) * margin_ms / 1.96, margin_ms);
        }
        thock_difference found = between(&pair[0], &pair[1], NULL);
        covered += fabs(found.sound.ms - 180) <= found.sound.margin_ms;
        picture_moved += found.picture.method != THOCK_METHOD_NONE;
    }
    assert_near(100.0 * covered / TRIALS, 95, 1.5);
    assert_near(100.0 * picture_moved / TRIALS, 5, 1.5);
}

static void thocks_own_queue_is_no_part_of_a_difference(void **state)
{
    (void)state;
    thock_profile calm = {"calm",
                          TAPS(60, 2),
                          .reported = {THOCK_METHOD_DRIVER, 40, 3},
                          .audio_queue_ms = 32,
                          .reported_queue_ms = 32,
                          .sample_rate = 48000,
                          .buffer_frames = 256};
    thock_profile busy = {"busy",
                          TAPS(456, 2),
                          .reported = {THOCK_METHOD_DRIVER, 236, 4},
                          .audio_queue_ms = 128,
                          .reported_queue_ms = 128,
                          .sample_rate = 48000,
                          .buffer_frames = 1024};
    thock_difference difference = between(&calm, &busy, NULL);
    assert_near(difference.sound.ms, 300, 0);
    assert_near(difference.reported.ms, 100, 0);
    assert_near(difference.reported.margin_ms, 5, 1e-9);

    calm.audio_queue_ms = 0; /* as an earlier version saved it */
    assert_int_equal(thock_profile_difference(&calm, &busy, &difference, NULL, NULL),
                     THOCK_NOT_MEASURED);
    assert_string_equal(difference.missing.profile, "calm");
    calm.audio_queue_ms = 32;
    strcpy(calm.host_api, "MME");
    strcpy(busy.host_api, "Windows WASAPI");
    assert_int_equal(thock_profile_difference(&calm, &busy, &difference, NULL, NULL),
                     THOCK_NOT_MEASURED);
}

static void a_third_profile_links_two_or_the_missing_measurement_is_named(void **state)
{
    (void)state;
    thock_profile tapped = {"tv", TAPS(110, 6), .date = ""};
    thock_profile heard = {"buds", .round_trip = LOOP(215, 1), .microphone = "Yeti"};
    thock_profile both = {"desk", TAPS(10, 8), .round_trip = LOOP(40, 2), .microphone = "Yeti"};
    thock_difference difference;
    assert_int_equal(thock_profile_difference(&heard, &tapped, &difference, NULL, NULL),
                     THOCK_NOT_MEASURED);
    assert_int_equal(difference.missing.method, THOCK_METHOD_LOOPBACK);
    assert_string_equal(difference.missing.profile, "tv");
    assert_string_equal(difference.missing.microphone, "Yeti");

    assert_int_equal(thock_profile_save(&both, NULL), THOCK_OK);
    difference = between(&tapped, &heard, NULL);
    assert_near(difference.sound.ms, 75, 1e-9);
    assert_near(difference.sound.margin_ms, 13, 1e-9);
    assert_string_equal(difference.through, "desk");
}

int main(void)
{
    (void)scratch_path(""); /* which becomes the settings folder */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_better_of_the_two_differences_is_taken),
        cmocka_unit_test(unlike_measurements_give_no_difference),
        cmocka_unit_test(a_habit_cancels_though_only_one_profile_has_it_taken_out),
        cmocka_unit_test(the_margin_covers_the_truth_and_noise_seldom_moves_the_picture),
        cmocka_unit_test(thocks_own_queue_is_no_part_of_a_difference),
        cmocka_unit_test(a_third_profile_links_two_or_the_missing_measurement_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
