/* The whole calibration, with no window and no device. */
#include "calib/support/array.h"
#include "tests/support/notices.h"
#include "tests/support/player.h"
#include "tests/support/test.h"
#include "ui/results/calibration_words.h"
#include "ui/screen/pages/step.h"

#include <stdlib.h>

static int create_flow(void **state)
{
    *state = calloc(1, sizeof(calibration_flow));
    return *state ? 0 : -1;
}

static int destroy_flow(void **state)
{
    flow_leave(*state);
    free(*state);
    return 0;
}

#define FLOW_TEST(test) cmocka_unit_test_setup_teardown(test, create_flow, destroy_flow)

static const simulated_player USUAL = {.bias_ms = -40,
                                       .sd_ms = 25,
                                       .correlation = 0.45,
                                       .beats_before_joining = 3,
                                       .taps_after_the_end = true};

static const step_result *played(calibration_flow *flow, calibration_step step,
                                 simulated_player player)
{
    play_step(flow, step, &player);
    const step_result *result = &flow->result;
    require(result->error.status == THOCK_OK, "seed %d: %s", (int)player.seed,
            describe_step(result).verdict.text);
    return result;
}

static void start_from(calibration_flow *flow, double audio_ms, double video_ms)
{
    flow_reset(flow, &(thock_profile){.audio = {THOCK_METHOD_TAPS, audio_ms, 20},
                                      .video = {THOCK_METHOD_TAPS, video_ms, 20}});
}

static void begin(calibration_flow *flow, calibration_step step)
{
    flow_start(flow, step);
    flow_begin(flow, 0);
}

static void the_steps_add_up_to_a_profile_within_a_minute(void **state)
{
    calibration_flow *flow = *state;
    simulated_player player = {.sound_ms = 120,
                               .display_ms = 30,
                               .key_ms = 10,
                               .bias_ms = -50,
                               .sd_ms = 4,
                               .microphone = {48000, .click_level = 0.2, .press_level = 0.1}};
    double seconds = play_step(flow, STEP_SOUND, &player) + play_step(flow, STEP_SIGHT, &player);
    thock_profile profile = flow_profile(flow);
    assert_near(profile.audio.ms, 130, 1);
    assert_near(profile.video.ms, 40, 4);
    assert_near(profile.bias.ms, -50, 3);
    assert_near(flow->result.figure.ms, profile.video.ms, 1e-9);

    begin(flow, STEP_DIAL);
    flow_turn_dial(flow, 85 - flow->dial.ms);
    flow_confirm_dial(flow);
    profile = flow_profile(flow);
    assert_near(profile.video.ms, profile.audio.ms - 85, 1e-9);
    assert_true(profile.video.method == THOCK_METHOD_DIAL && profile.video.margin_ms == 0);

    seconds += play_step(flow, STEP_CHECK, &player);
    assert_near(flow->result.figure.ms, 0, 4);
    assert_contains(describe_step(&flow->result).verdict.text, "You tend to tap 50 ms early");
    assert_true(seconds < 60);
}

static void people_are_measured_within_half_a_minute_at_any_lag(void **state)
{
    simulated_player player = USUAL;
    int covered = 0, quick = 0;
    for (player.seed = 0; player.seed < 45; player.seed++) {
        player.sound_ms = -100 + 25 * (double)player.seed;
        quick += play_step(*state, STEP_SOUND, &player) <= 30;
        const step_result *result = &((calibration_flow *)*state)->result;
        assert_int_equal(result->error.status, THOCK_OK);
        double error_ms = result->figure.ms - player.sound_ms - player.bias_ms;
        assert_near(error_ms, 0, 35);
        covered += fabs(error_ms) <= result->figure.margin_ms;
    }
    assert_true(covered >= 43 && quick >= 43);
}

static void a_sloppy_player_on_bluetooth_gets_650_ms(void **state)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        const step_result *result =
            played(*state, STEP_SOUND,
                   (simulated_player){seed, .sound_ms = 650, .sd_ms = 4, .miss_share = 0.1,
                                      .slip_share = 0.1, .double_share = 0.2});
        assert_near(result->figure.ms, 650, 4);
        assert_near(flow_profile(*state).audio.ms, result->figure.ms, 0);
        assert_true((result->taps.rejected > 0) ==
                    (strstr(describe_step(result).verdict.text, "left out") != NULL));
    }
}

static void a_failed_step_gives_no_number_and_keeps_the_saved_one(void **state)
{
    static const struct {
        simulated_player player;
        thock_status status;
    } cases[] = {
        {{.miss_share = 1}, THOCK_NO_RHYTHM},
        {{.sd_ms = 150}, THOCK_NO_RHYTHM},
        {{.sound_ms = 650, .sd_ms = 20, .taps_in_rests = true}, THOCK_AMBIGUOUS},
        {{.sound_ms = 3000, .sd_ms = 20}, THOCK_AMBIGUOUS},
    };
    start_from(*state, 80, 20);
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        assert_true(play_step(*state, STEP_SOUND, &cases[i].player) < 43);
        assert_int_equal(((calibration_flow *)*state)->result.error.status, cases[i].status);
        assert_int_equal(((calibration_flow *)*state)->result.figure.method, THOCK_METHOD_NONE);
        thock_profile profile = flow_profile(*state);
        assert_near(profile.audio.ms, 80, 0);
        assert_false(findings_change(&((calibration_flow *)*state)->findings, &profile));
    }
}

static void the_refresh_rate_does_not_change_the_sight_result(void **state)
{
    static const double rates_hz[] = {30, 59.94, 60, 144};
    for (size_t i = 0; i < THOCK_COUNT(rates_hz); i++)
        assert_near(played(*state, STEP_SIGHT,
                           (simulated_player){.display_ms = 40, .refresh_hz = rates_hz[i]})
                        ->figure.ms,
                    40, 0.01);
}

static void a_pause_loses_no_taps(void **state)
{
    simulated_player player = {.sound_ms = 700, .sd_ms = 4};
    double unbroken_s = play_step(*state, STEP_SOUND, &player);
    for (int tenth = 5; tenth < 150; tenth += 7) {
        player.pause_at_s = tenth / 10.0;
        player.pause_s = 20.13;
        assert_true(play_step(*state, STEP_SOUND, &player) < unbroken_s + player.pause_s + 6.5);
        assert_near(((calibration_flow *)*state)->result.figure.ms, 700, 4);
    }
}

static void the_check_tells_what_is_left(void **state)
{
    start_from(*state, 80, 20);
    const step_result *result = played(*state, STEP_CHECK, (simulated_player){.sound_ms = 80});
    assert_near(result->figure.ms, 0, 0.01);
    assert_contains(describe_step(result).advice, "are good");

    result = played(*state, STEP_CHECK, (simulated_player){.sound_ms = 110});
    assert_contains(describe_step(result).headline.text, "30 ms late");
    assert_contains(describe_step(result).advice, "failed");
    const calibration_flow *flow = *state;
    assert_near(flow->tapping.hits.error_ms[PIECE_NOTES - 1], 30, 0.01);
    assert_int_equal(result->score.counts[HIT_GREAT], PIECE_NOTES);
    assert_int_equal(result->score_without_offsets.counts[HIT_MISS], PIECE_NOTES);

    result = played(*state, STEP_CHECK, (simulated_player){.sound_ms = 680});
    assert_near(result->figure.ms, 600, 0.01);
    assert_near(flow_profile(*state).audio.ms, 80, 0);
}

static void a_note_meets_the_line_as_its_click_is_heard(void **state)
{
    calibration_flow *flow = *state;
    start_from(flow, 130, 40);
    begin(flow, STEP_CHECK);
    flow_click click;
    for (int beat = 0; beat <= PIECE_BAR_BEATS; beat++) {
        assert_true(flow_take_click(flow, INT64_MAX, &click));
        assert_int_equal(click.piece_beat, beat);
    }
    assert_near(flow_piece_shown_ms(flow, click.due_ns), piece_beat_ms(PIECE_BAR_BEATS) - 90, 1e-6);
    flow_key(flow, 0, true, click.due_ns + 100 * NS_PER_MS);
    assert_near(flow->tapping.hits.error_ms[0], -30, 1e-6);
    flow_pause(flow, click.due_ns + NS_PER_S);
    assert_int_equal(flow->tapping.hits.judged, 0);
}

static void the_queue_is_saved_but_not_told_as_the_players(void **state)
{
    ((calibration_flow *)*state)->queue_ms = 35;
    const step_result *result = played(*state, STEP_SOUND, (simulated_player){.sound_ms = 37});
    assert_string_equal(describe_step(result).headline.text, "Your taps were 2 ms late");
    assert_contains(describe_step(result).advice, "is fine");
    assert_near(flow_profile(*state).audio.ms, 37, 0.01);
    result = played(*state, STEP_CHECK, (simulated_player){.sound_ms = 37});
    assert_string_equal(describe_step(result).headline.text, "Your hits were on time");
    assert_near(result->score_without_offsets.percent, 100, 1e-9);
}

static void the_dial_leaves_a_failed_check_failed(void **state)
{
    start_from(*state, 80, 20);
    played(*state, STEP_CHECK, (simulated_player){.sound_ms = 140});
    begin(*state, STEP_DIAL);
    flow_turn_dial(*state, 10);
    flow_confirm_dial(*state);
    assert_true(((calibration_flow *)*state)->findings.check_failed &&
                ((calibration_flow *)*state)->findings.residual.method);
}

static void each_beat_of_the_piece_starts_at_once_and_never_clips(void **state)
{
    (void)state;
    enum { RATE = 16000, FRAMES = PIECE_SOUND_MS * RATE / 1000 };
    for (size_t beat = 0; beat < PIECE_BEATS; beat++) {
        static float samples[FRAMES];
        memset(samples, 0, sizeof samples);
        piece_render(beat, RATE, samples, FRAMES);
        float peak = 0, first_peak = 0;
        for (size_t i = 0; i < FRAMES; i++) {
            peak = fmaxf(peak, fabsf(samples[i]));
            first_peak = i < 2 * RATE / 1000 ? peak : first_peak;
        }
        require(peak < 1 && first_peak > 0.3F && fabsf(samples[FRAMES - 1]) < 1e-3F,
                "beat %zu: peak %g, at first %g", beat, peak, first_peak);
    }
}

static void the_sound_step_shows_nothing_of_the_beat(void **state)
{
    begin(*state, STEP_SOUND);
    for (int64_t now_ns = 0; now_ns < 10 * NS_PER_S; now_ns += 7 * NS_PER_MS) {
        int64_t cue_ns;
        step_ball ball = step_ball_at(*state, now_ns);
        assert_false(flow_next_cue(*state, &cue_ns));
        assert_true(ball.height == 1 && isinf(ball.since_cue_ms));
    }
}

static void the_ball_moves_smoothly_and_lands_on_each_cue_in_silence(void **state)
{
    begin(*state, STEP_SIGHT);
    double height = 1;
    int bounces = 0;
    for (int64_t now_ns = 0, cue_ns; now_ns < 37 * NS_PER_S; now_ns += NS_PER_MS) {
        flow_click click;
        assert_false(flow_take_click(*state, now_ns, &click));
        step_ball ball = step_ball_at(*state, now_ns);
        assert_near(ball.height, height, 0.004);
        height = ball.height;
        bool is_cue = flow_next_cue(*state, &cue_ns) && cue_ns == now_ns;
        assert_true(is_cue == (height == 0) && is_cue == (ball.since_cue_ms == 0));
        if (is_cue)
            flow_cue_presented(*state, now_ns);
        bounces += is_cue;
    }
    assert_int_equal(bounces, 45);
}

/* The click's time after the flash, some bars later, on a display that is 8 ms tardy. */
static double click_after_flash_ms(calibration_flow *flow)
{
    int64_t flash_ns, last_ns = -NS_PER_S;
    flow_click click = {0};
    for (int beat = 0; beat < 12; beat++) {
        assert_true(flow_next_cue(flow, &flash_ns) && flow_take_click(flow, INT64_MAX, &click));
        assert_true(flash_ns - last_ns > NS_PER_S / 3);
        last_ns = flash_ns + 8 * NS_PER_MS;
        flow_cue_presented(flow, last_ns);
    }
    return ms_from_ns(click.due_ns - last_ns);
}

static void the_dial_moves_the_click_and_flashes_slowly(void **state)
{
    calibration_flow *flow = *state;
    start_from(flow, 650, 40);
    begin(flow, STEP_DIAL);
    assert_near(click_after_flash_ms(flow), -610, 1e-6);
    flow_turn_dial(flow, -640);
    assert_near(click_after_flash_ms(flow), 30, 1e-6);

    flow_turn_dial(flow, 100000);
    assert_true(flow->dial.ms - 610 < 2 * CALIBRATION_BEAT_MS);
    flow_leave(flow);
    assert_near(flow_profile(flow).video.ms, 40, 0);
}

static void a_dial_alone_has_nothing_to_save(void **state)
{
    begin(*state, STEP_DIAL);
    flow_turn_dial(*state, 40);
    flow_confirm_dial(*state);
    thock_profile profile = flow_profile(*state);
    assert_near(((calibration_flow *)*state)->result.figure.ms, 40, 0);
    assert_true(noticed(&((calibration_flow *)*state)->result.notices, "dial_alone"));
    assert_false(findings_change(&((calibration_flow *)*state)->findings, &profile));
}

static void an_untouched_dial_changes_nothing(void **state)
{
    calibration_flow *flow = *state;
    start_from(flow, 130.4, 40);
    for (int marks = 0; marks < 2; marks++) {
        begin(flow, STEP_DIAL);
        if (marks)
            flow_mark_dial(flow);
        flow_confirm_dial(flow);
        thock_profile profile = flow_profile(flow);
        assert_int_equal(flow->result.error.status, THOCK_OK);
        assert_near(flow->result.figure.ms, 90, 0);
        assert_true(profile.video.ms == 40 && profile.video.margin_ms == 20);
        assert_false(findings_change(&flow->findings, &profile));
    }
}

static const step_result *marked(calibration_flow *flow, int to_early_ms, int to_late_ms)
{
    begin(flow, STEP_DIAL);
    flow_turn_dial(flow, to_early_ms);
    flow_mark_dial(flow);
    assert_int_equal(flow->phase, PHASE_RUNNING);
    flow_turn_dial(flow, to_late_ms);
    flow_mark_dial(flow);
    return &flow->result;
}

static void the_marked_dial_takes_the_middle_with_a_margin(void **state)
{
    calibration_flow *flow = *state;
    start_from(flow, 130, 40);
    assert_int_equal(marked(flow, -20, 50)->error.status, THOCK_AMBIGUOUS);
    assert_int_equal(marked(flow, 20, 0)->error.status, THOCK_AMBIGUOUS);
    const step_result *result = marked(flow, 5, -30);
    assert_near(result->figure.ms, 80, 0);
    assert_near(result->figure.margin_ms, 15, 0);
    assert_int_equal(result->notices.count, 0);
    assert_near(flow_profile(flow).video.ms, 50, 0);
    assert_near(flow_profile(flow).video.margin_ms, 25, 1e-9);
    flow_take_back_step(flow);
    assert_near(flow_profile(flow).video.ms, 40, 0);
}

static void a_dial_that_puts_the_picture_early_says_so(void **state)
{
    start_from(*state, 130, 40);
    const step_result *result = marked(*state, 145, -30);
    assert_true(noticed(&result->notices, "picture_early"));
    assert_contains(describe_step(result).verdict.text, "-90 ms");
    assert_false(describe_step(result).is_good);
}

static void what_the_check_finds_left_can_be_applied(void **state)
{
    const simulated_player player = {.sound_ms = 135};
    start_from(*state, 80, 20);
    assert_false(describe_step(played(*state, STEP_CHECK, player)).is_good);
    flow_apply_residual(*state);
    flow_apply_residual(*state);
    assert_near(flow_profile(*state).audio.ms, 135, 0.01);
    assert_true(describe_step(played(*state, STEP_CHECK, player)).is_good);
}

static void the_check_tells_one_story_with_the_true_delay_and_with_the_feel(void **state)
{
    calibration_flow *flow = *state;
    const simulated_player player = {.sound_ms = 130, .bias_ms = -60};
    flow_reset(flow, &(thock_profile){.audio = {THOCK_METHOD_MICROPHONE, 130, 2},
                                      .video = {THOCK_METHOD_TAPS, 40, 25},
                                      .bias = {THOCK_METHOD_MICROPHONE, -60, 15}});
    const step_result *result = played(flow, STEP_CHECK, player);
    assert_int_equal(result->score.counts[HIT_GOOD], PIECE_NOTES);
    assert_string_equal(describe_step(result).headline.text, "Your hits were 60 ms early");
    assert_near(result->figure.ms, 0, 0.01);

    assert_contains(describe_step(result).advice, "counts your habit");
    result = played(flow, STEP_CHECK, (simulated_player){.sound_ms = 130});
    assert_true(describe_step(result).is_good && !flow->findings.check_failed);
    played(flow, STEP_CHECK, (simulated_player){.sound_ms = 200});
    assert_true(flow->findings.check_failed);

    flow_use_own_feel(flow);
    thock_profile felt = flow_profile(flow);
    assert_true(felt.audio.ms == 70 && felt.audio.margin_ms == 15 && !felt.bias.method);
    assert_near(felt.video.ms, -20, 1e-9);
    result = played(flow, STEP_CHECK, player);
    assert_near(result->score.percent, 100, 1e-9);
    assert_string_equal(describe_step(result).headline.text, "Your hits were on time");
}

static void a_silent_microphone_is_told_from_one_that_misses_the_clicks(void **state)
{
    for (int is_silent = 0; is_silent < 2; is_silent++) {
        simulated_player player = {.microphone = {16000, .noise_rms = is_silent ? 0 : 1e-4}};
        const thock_notices *notices = &played(*state, STEP_SOUND, player)->notices;
        assert_true(noticed(notices, "clicks_not_heard"));
        assert_contains(notice_said(notices, 0), is_silent ? "permission" : "headphones");
    }
}

static void both_offsets_always_leave_out_the_same_bias(void **state)
{
    (void)state;
    thock_profile profile = {.video = {THOCK_METHOD_TAPS, -10, 20}};
    calibration_findings heard = {.audio = {THOCK_METHOD_MICROPHONE, 130, 2},
                                  .bias = {THOCK_METHOD_MICROPHONE, -50, 15}};
    for (int again = 0; again < 2; again++) {
        findings_apply(&heard, &profile);
        assert_near(profile.video.ms, 40, 1e-9);
        assert_near(profile.video.margin_ms, 25, 1e-9);
    }
    findings_apply(&(calibration_findings){.audio = {THOCK_METHOD_TAPS, 80, 20}}, &profile);
    assert_near(profile.video.ms, -10, 1e-9);
    assert_near(profile.video.margin_ms, 20, 1e-9);
    assert_int_equal(profile.bias.method, THOCK_METHOD_NONE);
}

static void another_output_voids_only_what_was_found_by_ear(void **state)
{
    played(*state, STEP_SOUND, (simulated_player){.sound_ms = 100});
    played(*state, STEP_SIGHT, (simulated_player){.display_ms = 30});
    flow_output_changed(*state);
    thock_profile profile = flow_profile(*state);
    assert_contains(describe_profile(&profile).text,
                    "Sound is not measured. Your taps to the picture are 30 ms late.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FLOW_TEST(the_steps_add_up_to_a_profile_within_a_minute),
        FLOW_TEST(people_are_measured_within_half_a_minute_at_any_lag),
        FLOW_TEST(a_sloppy_player_on_bluetooth_gets_650_ms),
        FLOW_TEST(a_failed_step_gives_no_number_and_keeps_the_saved_one),
        FLOW_TEST(the_refresh_rate_does_not_change_the_sight_result),
        FLOW_TEST(a_pause_loses_no_taps),
        FLOW_TEST(the_check_tells_what_is_left),
        FLOW_TEST(the_queue_is_saved_but_not_told_as_the_players),
        FLOW_TEST(the_dial_leaves_a_failed_check_failed),
        FLOW_TEST(each_beat_of_the_piece_starts_at_once_and_never_clips),
        FLOW_TEST(a_note_meets_the_line_as_its_click_is_heard),
        FLOW_TEST(the_sound_step_shows_nothing_of_the_beat),
        FLOW_TEST(the_ball_moves_smoothly_and_lands_on_each_cue_in_silence),
        FLOW_TEST(the_dial_moves_the_click_and_flashes_slowly),
        FLOW_TEST(an_untouched_dial_changes_nothing),
        FLOW_TEST(the_marked_dial_takes_the_middle_with_a_margin),
        FLOW_TEST(a_dial_that_puts_the_picture_early_says_so),
        FLOW_TEST(what_the_check_finds_left_can_be_applied),
        FLOW_TEST(the_check_tells_one_story_with_the_true_delay_and_with_the_feel),
        FLOW_TEST(a_silent_microphone_is_told_from_one_that_misses_the_clicks),
        FLOW_TEST(a_dial_alone_has_nothing_to_save),
        cmocka_unit_test(both_offsets_always_leave_out_the_same_bias),
        FLOW_TEST(another_output_voids_only_what_was_found_by_ear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
