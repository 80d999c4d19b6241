/* The picture, the block, the shares, the change, and the choice of keys and window. */
#include "calib/support/array.h"
#include "calib/support/random.h"
#include "measure/capture/desktop.h"
#include "measure/figure/agreement.h"
#include "measure/picture/picture.h"
#include "measure/watch/result.h"
#include "tests/support/test.h"
#include "tests/support/watched_game.h"

typedef struct {
    picture_outcome outcome;
    double delays_ms[MAX_CUES];
} picture_answers;

static picture_answers time_pictures(const game_capture *capture)
{
    picture_cues cues = {{capture->pictures, capture->picture_count},
                         .count = capture->press_count,
                         .reach_ms = capture->reach_ms};
    for (size_t i = 0; i < cues.count; i++) {
        cues.at_s[i] = capture->presses[i].at_s;
        cues.keys[i] = capture->presses[i].key;
    }
    picture_answers answers;
    answers.outcome = picture_time_answers(&cues, answers.delays_ms);
    return answers;
}

static void the_first_changed_frame_is_found_whatever_else_moves(void **state)
{
    (void)state;
    static const struct {
        scene_kind scene;
        int late_frames;
        double frame_ms;
        picture_outcome outcome;
    } rows[] = {
        {SCENE_BAR_AND_LAMP, 0, 16.7, PICTURE_FOUND}, {SCENE_BAR_AND_LAMP, 2, 33.3, PICTURE_FOUND},
        {SCENE_MENU, 3, 16.7, PICTURE_FOUND},         {SCENE_JUMP, 2, 16.7, PICTURE_FOUND},
        {SCENE_LEAP, 0, 16.7, PICTURE_FOUND},         {SCENE_LEAP, 3, 16.7, PICTURE_FOUND},
        {SCENE_GRAIN, 1, 16.7, PICTURE_FOUND},        {SCENE_TOOLTIP, 1, 16.7, PICTURE_FOUND},
        {SCENE_BAR, 0, 16.7, PICTURE_UNRELATED},      {SCENE_STILL, 0, 16.7, PICTURE_STILL},
        {SCENE_NONE, 0, NAN, PICTURE_UNREADABLE},
    };
    static game_capture capture;
    for (size_t row = 0; row < THOCK_COUNT(rows); row++) {
        watched_truth truth;
        picture_answers pictures;
        capture_watched_game(&(watched_game){.seed = row,
                                             .sample_rate = 1000,
                                             .presses = 24,
                                             .keys = 2,
                                             .scene = rows[row].scene,
                                             .frame_ms = rows[row].frame_ms,
                                             .picture_frames = rows[row].late_frames},
                             &capture, &truth);
        pictures = time_pictures(&capture);
        require(pictures.outcome == rows[row].outcome, "row %zu: outcome %d", row,
                pictures.outcome);
        for (size_t i = 0; i < capture.press_count; i++)
            require(pictures.outcome == PICTURE_FOUND
                        ? fabs(pictures.delays_ms[i] - truth.picture_ms[i]) < 0.01
                        : isnan(pictures.delays_ms[i]),
                    "row %zu, press %zu: %.2f ms for %.2f", row, i, pictures.delays_ms[i],
                    truth.picture_ms[i]);
        if (rows[row].scene != SCENE_NONE)
            assert_near(capture_frame_ms(&capture), rows[row].frame_ms, 0.01);
        capture_free(&capture);
    }
}

static void something_that_seldom_passes_is_not_taken_for_the_answer(void **state)
{
    (void)state;
    static game_capture capture;
    for (uint64_t seed = 0; seed < 12; seed++) {
        watched_truth truth;
        picture_answers pictures;
        capture_watched_game(&(watched_game){.seed = seed,
                                             .sample_rate = 1000,
                                             .presses = 8,
                                             .scene = SCENE_BAR_AND_LAMP,
                                             .picture_frames = 10},
                             &capture, &truth);
        pictures = time_pictures(&capture);
        for (size_t i = 0; i < capture.press_count; i++)
            assert_false(fabs(pictures.delays_ms[i] - truth.picture_ms[i]) > 0.01);
        capture_free(&capture);
    }
}

/* A press by hand and a quick game's answer to it may be read at one and the same moment. */
static void a_picture_dated_with_its_press_is_the_answer(void **state)
{
    (void)state;
    enum { PRESSES = 8 };
    static game_capture capture = {.reach_ms = 300};
    const picture_image dark = {&(uint32_t){0}, 1, 1, 1}, lit = {&(uint32_t){0xffffff}, 1, 1, 1};
    const double truths_ms[PRESSES] = {0, 0.3, 0.7, 0, 0.3, 0.6, 0, 0.6};
    capture_add_image(&capture, 0, dark);
    for (size_t i = 0; i < PRESSES; i++) {
        double at_s = 1 + (double)i;
        capture_add_press_by_hand(&capture, 0, at_s, at_s - 1);
        capture_add_image(&capture, at_s + truths_ms[i] / 1000, lit);
        capture_add_image(&capture, at_s + 0.03, dark);
    }
    picture_answers pictures;
    pictures = time_pictures(&capture);
    for (size_t i = 0; i < PRESSES; i++)
        assert_near(pictures.delays_ms[i], truths_ms[i], 0.01);
    capture_free(&capture);
}

static void an_image_is_kept_only_coarsely_and_only_if_it_changed(void **state)
{
    (void)state;
    enum { WIDTH = 100, HEIGHT = 7, ROW = 128 };
    static uint32_t pixels[ROW * HEIGHT];
    static game_capture capture;
    picture_image image = {pixels, WIDTH, HEIGHT, ROW};
    capture_add_image(&capture, 1, image);
    pixels[WIDTH] = 0xffffff; /* beyond the row's end */
    capture_add_image(&capture, 2, image);
    pixels[ROW * (HEIGHT - 1) + WIDTH - 1] = pixels[ROW * (HEIGHT - 1) + WIDTH - 2] = 0xffffff;
    capture_add_image(&capture, 3, image);
    assert_int_equal(capture.picture_count, 2);
    assert_int_equal(capture.pictures[1].cells[PICTURE_CELLS - 1], 255);
    capture_free(&capture);
}

static void the_block_is_found_and_never_invented(void **state)
{
    (void)state;
    thock_random random = {1};
    for (int round = 0; round < 60; round++) {
        double block_ms = ms_from_frames(128 << round % 6, round % 4 ? 44100 : 48000);
        double on_blocks_ms[24], anywhere_ms[24], at_ms = 0;
        for (size_t i = 0; i < 24; i++) {
            anywhere_ms[i] = at_ms += thock_random_between(&random, 600, 900);
            on_blocks_ms[i] = ceil(at_ms / block_ms) * block_ms +
                              thock_random_between(&random, 0, 0.04) + (i > 1 ? 3.7 : 0);
        }
        on_blocks_ms[7] = NAN;
        assert_near(watch_find_block_ms(on_blocks_ms, 24), block_ms, 0.005);
        assert_true(isnan(watch_find_block_ms(anywhere_ms, round % 2 ? 24 : 8)));
    }
}

static void slips_by_the_servers_block_do_not_pass_for_the_games(void **state)
{
    (void)state;
    const double slip_ms = ms_from_frames(128, 48000), block_ms = 4 * slip_ms;
    thock_random random = {3};
    for (size_t slips = 4; slips <= 9; slips++) {
        double starts_ms[24] = {0};
        for (size_t i = 1; i < 24; i++)
            starts_ms[i] = starts_ms[i - 1] +
                           block_ms * (double)(57 + thock_random_below(&random, 28)) +
                           (i <= slips ? slip_ms * (double)(1 + i % 3) : 0);
        double found_ms = watch_find_block_ms(starts_ms, 24);
        require(slips > 7 ? !(found_ms < block_ms - 0.005) : fabs(found_ms - block_ms) < 0.005,
                "%zu slips: a block of %.3f ms", slips, found_ms);
    }
}

static void chance_never_agrees(void **state)
{
    (void)state;
    thock_random random = {2};
    double delays[24];
    for (int round = 0; round < 2000; round++) {
        for (size_t i = 0; i < 24; i++)
            delays[i] = thock_random_between(&random, 0, 600);
        assert_false(delays_agree(delays, round % 2 ? 24 : 8, 600, (agreement_control){0}));
    }
    for (size_t i = 0; i < 24; i++)
        delays[i] = thock_random_between(&random, 0, 120);
    assert_true(delays_agree(delays, 24, 600, (agreement_control){0}));
    /* As after any moment at all, in a game that ticks every 120 ms. */
    assert_false(delays_agree(delays, 24, 600, (agreement_control){delays, 24}));
}

static void the_shares_add_up_and_the_largest_is_named(void **state)
{
    (void)state;
    static const struct {
        watch_facts facts;
        double wait_ms, rest_ms;
        watch_share first;
    } rows[] = {
        {{{.min = 60, .median = 80}, 16, 24, 62, NAN, NAN}, 20, 10, WATCH_SHARE_BUFFER},
        {{{.min = 60, .median = 80}, 16, 10, 15, 45, 9}, 13, 12, WATCH_SHARE_SILENCE},
        {{{.min = 10, .median = 40}, 50, 6, 13, 0, 30}, 28, 2, WATCH_SHARE_FRAME},
        {{{.min = 85, .median = 90}, NAN, 10, NAN, NAN, 10}, 5, 85, WATCH_SHARE_UNEXPLAINED},
        {{{.min = 110, .median = 120}, 16, 10, 25, NAN, 95}, 13, 87, WATCH_SHARE_LOGIC},
        {{{.min = 5, .median = 15}, 16, 6, 12, NAN, NAN}, 11, 0, WATCH_SHARE_NONE},
    };
    for (size_t row = 0; row < THOCK_COUNT(rows); row++) {
        watch_shares shares = watch_split(&rows[row].facts);
        assert_near(shares.wait_ms, rows[row].wait_ms, 1e-9);
        assert_near(shares.rest_ms, rows[row].rest_ms, 1e-9);
        assert_near(shares.wait_ms + fmax(shares.queue_ms, 0) + fmax(shares.silence_ms, 0) +
                        shares.rest_ms,
                    rows[row].facts.sound.median, 1e-9);
        double sum_ms = 0;
        for (watch_share share = WATCH_SHARE_FRAME; share < WATCH_SHARES; share++)
            sum_ms += fmax(shares.by_cure_ms[share], 0);
        assert_near(sum_ms, rows[row].facts.sound.median, 1e-9);
        assert_int_equal(shares.first_to_change, rows[row].first);
    }
}

static void the_hardwares_share_is_not_counted_twice(void **state)
{
    (void)state;
    audio_output_share share;
    thock_profile profile = {.reported = {.method = THOCK_METHOD_DRIVER, .ms = 30}};
    assert_int_equal(watch_hardware_share(&profile, true, &share, NULL), THOCK_NOT_MEASURED);
    profile.round_trip = (thock_figure){THOCK_METHOD_LOOPBACK, 200, 2};
    assert_int_equal(watch_hardware_share(&profile, false, &share, NULL), THOCK_OK);
    assert_near(share.estimate, 115, 1e-9);
    assert_int_equal(watch_hardware_share(&profile, true, &share, NULL), THOCK_OK);
    assert_near(share.estimate, 85, 1e-9);
    assert_near(share.max, 172, 1e-9);
}

static void the_interval_of_a_change_holds_19_times_in_20(void **state)
{
    (void)state;
    enum { ROUNDS = 4000 };
    thock_random random = {3};
    int held = 0;
    figure_sample before, after;
    for (int round = 0; round < ROUNDS; round++) {
        double before_ms[24], after_ms[24];
        for (size_t i = 0; i < 24; i++) {
            before_ms[i] = 100 + 12 * thock_random_normal(&random);
            after_ms[i] = 70 + 5 * thock_random_normal(&random);
        }
        before = figure_sample_of(before_ms, 8);
        after = figure_sample_of(after_ms, 24);
        figure_change change = figure_compare(&before, &after);
        held += fabs(change.ms + 30) <= change.margin_ms;
    }
    assert_near((double)held / ROUNDS, 0.95, 0.012);

    before = (figure_sample){2, 50, 0, 3, 0};
    for (int kind = 0; kind < 3; kind++) {
        after = (figure_sample){2, 46 - 6 * kind, 0, 4, 0};
        assert_int_equal(figure_compare(&before, &after).kind, kind);
    }
}

static void the_margin_of_a_median_holds_19_times_in_20(void **state)
{
    (void)state;
    enum { ROUNDS = 2000 };
    thock_random random = {4};
    for (size_t count = 8; count <= 24; count += 16) {
        double values[24], margins = 0;
        int held = 0;
        for (int round = 0; round < ROUNDS; round++) {
            for (size_t i = 0; i < count; i++)
                values[i] = thock_random_between(&random, 0, 20);
            thock_sort(values, count);
            double margin = figure_median_margin(values, count);
            held += fabs(thock_median(values, count) - 10) <= margin;
            margins += margin / ROUNDS;
        }
        assert_true(held >= 0.95 * ROUNDS && margins < 30 / sqrt((double)count));
    }
}

static void keys_are_read_as_people_type_them(void **state)
{
    (void)state;
    capture_keys keys;
    assert_int_equal(capture_parse_keys("down, ENTER ,F5", &keys, NULL), THOCK_OK);
    assert_int_equal(keys.count, 3);
    assert_string_equal(keys.names[0], "Down");
    assert_string_equal(keys.names[1], "Return");
    assert_string_equal(keys.names[2], "F5");
    static const char *const bad[] = {"", ",", "a,", "a,b,c,d,e,f,g,h,i",
                                      "a name that is far too long for any key"};
    for (size_t row = 0; row < THOCK_COUNT(bad); row++)
        assert_int_equal(capture_parse_keys(bad[row], &keys, NULL), THOCK_BAD_ARGUMENT);
}

static void a_title_never_picks_a_window_by_guess(void **state)
{
    (void)state;
    static const capture_window windows[] = {{1, .title = "Rocks - Godot Engine"},
                                             {2, .title = "Rocks"},
                                             {3, .title = "thock watch --window Paper"},
                                             {4, .title = "Paper (DEBUG)"},
                                             {5, .title = "~/Paper", .may_be_terminal = true}};
    capture_window match;
    thock_error error;
    assert_int_equal(capture_match_title(windows, 4, "rocks", &match, &error), THOCK_OK);
    assert_int_equal(match.id, 2);
    assert_int_equal(capture_match_title(windows, 5, "Paper", &match, &error), THOCK_OK);
    assert_int_equal(match.id, 4);
    assert_int_equal(capture_match_title(windows, 4, "Rock", &match, &error), THOCK_BAD_ARGUMENT);
    assert_contains(error.message, "\"Rocks - Godot Engine\", \"Rocks\"");
    assert_int_equal(capture_match_title(windows, 3, "Paper", &match, &error), THOCK_NO_DISPLAY);
}

static void a_hurried_press_by_hand_is_left_out(void **state)
{
    (void)state;
    static game_capture capture = {.reach_ms = 600};
    capture_add_press_by_hand(&capture, 0, 10.5, 10);
    capture_add_press_by_hand(&capture, 0, 11.2, 10.5);
    assert_int_equal(capture.press_count, 1);
    assert_near(capture.presses[0].at_s, 11.2, 0);
}

static void an_elevated_game_is_named_as_the_cause(void **state)
{
    (void)state;
    const capture_window game = {1, .title = "Rocks", .is_elevated = true};
    thock_error error;
    assert_int_equal(capture_check_reach(&game, &(capture_keys){.count = 1}, &error),
                     THOCK_NO_DISPLAY);
    assert_contains(error.message, "\"Rocks\" runs as administrator");
    assert_int_equal(capture_check_reach(&game, &(capture_keys){0}, &error), THOCK_OK);
}

/* A compositor at 60 Hz shows a game's frame; copies of 25 ms each read the screen as they begin.
 */
static void what_cannot_be_dated_is_in_the_doubt(void **state)
{
    (void)state;
    static game_capture copied, presented;
    capture_screen_stats copies = {.refresh_hz = 60}, presents = {.refresh_hz = 144};
    for (int i = 0; i < 40; i++) {
        capture_note_copy(&copied, &copies, 0.026 * i, 0.026 * i + 0.025);
        capture_note_present(&presented, &presents, 1);
    }
    double worst_ms = 0;
    for (int drawn_ms = 1; drawn_ms < 1000; drawn_ms++) {
        double shown_ms = ceil(drawn_ms * 0.06) / 0.06;
        worst_ms = fmax(worst_ms, 26 * ceil(shown_ms / 26) + 25 - drawn_ms);
    }
    assert_near(capture_picture_error_ms(&copied, NAN), worst_ms + 2, 2);
    assert_near(capture_picture_error_ms(&presented, NAN), 1000 / 144.0, 0.6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_changed_frame_is_found_whatever_else_moves),
        cmocka_unit_test(something_that_seldom_passes_is_not_taken_for_the_answer),
        cmocka_unit_test(a_picture_dated_with_its_press_is_the_answer),
        cmocka_unit_test(an_image_is_kept_only_coarsely_and_only_if_it_changed),
        cmocka_unit_test(the_block_is_found_and_never_invented),
        cmocka_unit_test(slips_by_the_servers_block_do_not_pass_for_the_games),
        cmocka_unit_test(chance_never_agrees),
        cmocka_unit_test(the_shares_add_up_and_the_largest_is_named),
        cmocka_unit_test(the_hardwares_share_is_not_counted_twice),
        cmocka_unit_test(the_interval_of_a_change_holds_19_times_in_20),
        cmocka_unit_test(the_margin_of_a_median_holds_19_times_in_20),
        cmocka_unit_test(keys_are_read_as_people_type_them),
        cmocka_unit_test(a_title_never_picks_a_window_by_guess),
        cmocka_unit_test(a_hurried_press_by_hand_is_left_out),
        cmocka_unit_test(an_elevated_game_is_named_as_the_cause),
        cmocka_unit_test(what_cannot_be_dated_is_in_the_doubt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
