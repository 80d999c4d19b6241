#include "calib/support/array.h"
#include "measure/soak/analysis.h"
#include "measure/soak/signal.h"
#include "tests/support/spoilt.h"
#include "tests/support/test.h"

enum { FAULT_FRAME = 200 * BLOCK_FRAMES, CHANNELS = 2 };

static const capture_path cable = {
    .late_frames = 0.37, .drift_ppm = 100, .noise_rms = 1e-3, .is_analogue = true};

/* What befalls the callback at FAULT_FRAME. */
typedef struct {
    double late_ms, wall_ms, cpu_ms;
    bool xrun;
    double lost_ms; /* that all later callbacks never make up */
} mishap;

static thock_signal chord(double seconds)
{
    thock_signal cycle = soak_signal(SPOILT_RATE);
    thock_signal sound = thock_signal_new((thock_span){0, llround(seconds * SPOILT_RATE)});
    for (size_t i = 0; i < sound.count; i++)
        sound.samples[i] = cycle.samples[i % cycle.count];
    thock_signal_free(&cycle);
    return sound;
}

/* The signal comes back on the second input, up to its last frame. Callbacks come unevenly. */
static thock_status soak(thock_signal heard, mishap befalls, soak_result *result,
                         thock_notices *notices)
{
    thock_random random = {1};
    soak_analysis *analysis = soak_analysis_create(SPOILT_RATE, CHANNELS, 20);
    for (int64_t frame = 0; frame + SPOILT_LEAD_FRAMES < (int64_t)heard.count;
         frame += BLOCK_FRAMES) {
        mishap now = frame == FAULT_FRAME
                         ? befalls
                         : (mishap){thock_random_between(&random, 0, 3), 0.1, 0.1, false, 0};
        double due_ms = ms_from_frames((double)frame, SPOILT_RATE) +
                        (frame >= FAULT_FRAME ? befalls.lost_ms : 0);
        soak_callback callback = {frame,
                                  BLOCK_FRAMES,
                                  ns_from_ms(due_ms + now.late_ms),
                                  ns_from_ms(now.wall_ms),
                                  ns_from_ms(now.cpu_ms),
                                  now.xrun};
        soak_add_callback(analysis, &callback, frame == FAULT_FRAME ? 7 : 1);
        float frames[BLOCK_FRAMES][CHANNELS] = {{0}};
        for (int i = 0; i < BLOCK_FRAMES; i++)
            frames[i][1] = thock_signal_at(heard, frame + i);
        soak_add_input(analysis, frames[0], BLOCK_FRAMES);
    }
    thock_status status = soak_conclude(analysis, result, notices, NULL);
    soak_analysis_destroy(analysis);
    return status;
}

/* Captures and releases `played`. */
static soak_result soak_through(thock_signal played, capture_path path, mishap befalls)
{
    soak_result result;
    capture(&played, path, &(thock_random){2});
    assert_int_equal(soak(played, befalls, &result, NULL), THOCK_OK);
    thock_signal_free(&played);
    return result;
}

static void expect_fault(soak_result result, fault made, capture_path path)
{
    free(result.contexts);
    expect_only(result.glitches, made, path, "the chord");
}

static void a_drifting_noisy_minute_is_clean_and_one_gap_is_one_glitch(void **state)
{
    (void)state;
    const capture_path path = {.drift_ppm = 100, .noise_rms = 1e-3};
    const fault gap = {GLITCH_DROPOUT, 30 * SPOILT_RATE, 240, false};
    thock_signal heard = chord(60);
    capture(&heard, path, &(thock_random){3});
    soak_result result;
    thock_notices notices = {0};
    assert_int_equal(soak(heard, (mishap){0}, &result, &notices), THOCK_OK);
    assert_int_equal(result.glitches.log.count, 0);
    assert_int_equal(notices.count, 0);
    assert_int_equal(result.heard_channels, 2);
    soak_result_free(&result);

    spoil(&heard, gap);
    assert_int_equal(soak(heard, (mishap){0}, &result, NULL), THOCK_OK);
    assert_int_equal(result.glitches.log.count, 1);
    assert_int_equal(result.glitches.log.items[0].kind, GLITCH_DROPOUT);
    assert_near(result.glitches.log.items[0].span.first, gap.at, 2);
    assert_near(result.glitches.log.items[0].frames, gap.frames, 2);
    soak_result_free(&result);
    thock_signal_free(&heard);
}

static void any_number_of_lost_or_repeated_frames_is_counted(void **state)
{
    (void)state;
    static const fault faults[] = {
        {GLITCH_SKIP, FAULT_FRAME, 1, false},     {GLITCH_SKIP, FAULT_FRAME, 256, false},
        {GLITCH_SKIP, FAULT_FRAME, 480, false},   {GLITCH_SKIP, FAULT_FRAME, 24000, false},
        {GLITCH_STUTTER, FAULT_FRAME, 512, true}, {GLITCH_DROPOUT, FAULT_FRAME, 1024, true},
    };
    for (size_t i = 0; i < THOCK_COUNT(faults); i++) {
        thock_signal played = chord(2);
        spoil(&played, faults[i]);
        soak_result result = soak_through(played, cable, (mishap){0});
        assert_near(result.glitches.log.items[0].frames,
                    (double)faults[i].frames * (1 + cable.drift_ppm * 1e-6), 0.5);
        expect_fault(result, faults[i], cable);
    }
}

static void the_callbacks_are_blamed_only_when_they_faltered(void **state)
{
    (void)state;
    static const struct {
        mishap befalls;
        soak_blame blame;
    } cases[] = {
        {{.wall_ms = 30, .cpu_ms = 29}, SOAK_CALLBACK_BUSY},
        {{.wall_ms = 30, .cpu_ms = 0.1, .xrun = true}, SOAK_CALLBACK_BLOCKED},
        {{.late_ms = 30}, SOAK_NOT_SCHEDULED},
        {{.xrun = true}, SOAK_DRIVER},
        {{.late_ms = 0}, SOAK_ELSEWHERE},
    };
    for (size_t i = 0; i < THOCK_COUNT(cases); i++) {
        thock_signal played = chord(1.5);
        spoil(&played, (fault){GLITCH_DROPOUT, FAULT_FRAME, 1024, false});
        soak_result result = soak_through(played, (capture_path){0}, cases[i].befalls);
        assert_int_equal(result.glitches.log.count, 1);
        assert_int_equal(result.contexts[0].blame, cases[i].blame);
        assert_int_equal(result.contexts[0].strain.xrun, cases[i].befalls.xrun);
        assert_near(result.contexts[0].strain.load, 7, 0);
        soak_result_free(&result);
    }
}

static void a_sleeping_output_is_no_glitch_and_a_pulled_cable_is_one(void **state)
{
    (void)state;
    thock_signal played = chord(2.5);
    spoil(&played, (fault){GLITCH_DROPOUT, 0, SPOILT_RATE, false});
    spoil(&played, (fault){GLITCH_DROPOUT, 2 * SPOILT_RATE, SPOILT_RATE, false});
    soak_result result = soak_through(played, cable, (mishap){0});
    assert_int_equal(result.glitches.log.count, 1);
    assert_int_equal(result.glitches.log.items[0].kind, GLITCH_DROPOUT);
    assert_near(result.glitches.log.items[0].span.first, SPOILT_LEAD_FRAMES + 2 * SPOILT_RATE, 32);
    assert_false(checked_whole(glitch_evidence(&result.glitches).parts));
    soak_result_free(&result);
}

static void static_in_place_of_the_signal_is_a_fault_and_unchecked(void **state)
{
    (void)state;
    const fault made = {GLITCH_FAULT, FAULT_FRAME, SPOILT_RATE / 2, false};
    thock_signal played = chord(2);
    spoil(&played, made);
    soak_result result = soak_through(played, cable, (mishap){0});
    assert_near(result.glitches.unmatched_s, 0.5, 0.02);
    assert_false(checked_whole(glitch_evidence(&result.glitches).parts));
    expect_fault(result, made, cable);
}

static void noise_alone_gives_no_result(void **state)
{
    (void)state;
    thock_signal heard = thock_signal_new((thock_span){0, SPOILT_RATE});
    capture(&heard, cable, &(thock_random){4});
    soak_result result;
    assert_int_equal(soak(heard, (mishap){0}, &result, NULL), THOCK_NO_SIGNAL);
    thock_signal_free(&heard);
}

static void only_the_time_in_which_the_signal_came_back_is_checked(void **state)
{
    (void)state;
    thock_signal played = chord(6);
    spoil(&played, (fault){GLITCH_DROPOUT, 0, 9 * SPOILT_RATE / 2, false});
    soak_result result = soak_through(played, cable, (mishap){0});
    assert_near(result.glitches.started_s, 4.5 + (double)SPOILT_LEAD_FRAMES / SPOILT_RATE, 0.005);
    glitch_words verdict = glitch_verdict(&result.glitches);
    assert_string_equal(verdict.text, "No glitch in 1.5 s.");
    soak_result_free(&result);
}

static void a_stall_counts_for_as_long_as_it_lasted(void **state)
{
    (void)state;
    const mishap stall = {.lost_ms = 1943};
    thock_signal played = chord(3);
    spoil(&played, (fault){GLITCH_DROPOUT, FAULT_FRAME, 41 * 48, true});
    soak_result result = soak_through(played, cable, stall);
    assert_int_equal(result.glitches.log.count, 1);
    assert_near(result.glitches.log.items[0].frames, 1984 * 48, 4 * 48);
    soak_result_free(&result);

    result = soak_through(chord(3), cable, stall);
    assert_int_equal(result.glitches.log.count, 0);
    checked_part part = glitch_evidence(&result.glitches).parts[0];
    assert_near(part.asked - part.checked, 1.943, 0.004);
    soak_result_free(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drifting_noisy_minute_is_clean_and_one_gap_is_one_glitch),
        cmocka_unit_test(any_number_of_lost_or_repeated_frames_is_counted),
        cmocka_unit_test(the_callbacks_are_blamed_only_when_they_faltered),
        cmocka_unit_test(a_sleeping_output_is_no_glitch_and_a_pulled_cable_is_one),
        cmocka_unit_test(static_in_place_of_the_signal_is_a_fault_and_unchecked),
        cmocka_unit_test(only_the_time_in_which_the_signal_came_back_is_checked),
        cmocka_unit_test(a_stall_counts_for_as_long_as_it_lasted),
        cmocka_unit_test(noise_alone_gives_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
