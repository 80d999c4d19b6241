#include "tests/support/cable.h"
#include "tests/support/lab.h"
#include "tests/support/test.h"

/* A busy machine may add glitches of its own, so only the one that was made is looked for. */
static json_t *glitch_near(json_t *answer, double at_s, double within_s)
{
    json_t *list = json_at(answer, "glitches");
    for (size_t i = 0; i < json_array_size(list); i++)
        if (fabs(number_at(json_array_get(list, i), "at_s") - at_s) < within_s)
            return json_array_get(list, i);
    require(false, "none at %g s: %s", at_s, text_at(answer, "verdict"));
}

static void a_lost_period_is_counted_on_jack(void **state)
{
    (void)state;
    lab_start_jack(48000, 256);
    cable_plug((cable_path){.delay_frames = 1000,
                            .noise_rms = 1e-3,
                            .drift_ppm = 50,
                            .jump_at_s = 1.5,
                            .jump_frames = -256,
                            .only_channel = 2});
    json_t *answer =
        ASK_THOCK(4, "soak", "--device", "cable", "--seconds", "2.5", "--max-glitches", "0");
    json_t *found = glitch_near(answer, 1.5, 0.05);
    assert_string_equal(text_at(found, "kind"), "skip");
    assert_near(number_at(found, "frames"), 256, 0);
    assert_near(number_at(found, "channels.0"), 2, 0);
    assert_true(json_is_false(json_at(answer, "simulated")));
    assert_true(cable_peak() <= 0.25F);
}

static void a_stall_is_heard_and_blamed_on_the_callback(void **state)
{
    (void)state;
    json_t *answer = ASK_THOCK(0, "soak", "--device", "virtual", "--seconds", "2", "--stall-ms",
                               "80", "--cpu", "1000");
    json_t *found = glitch_near(answer, number_at(answer, "stalled_at_s"), 0.05);
    assert_string_equal(text_at(found, "kind"), "dropout");
    assert_string_equal(text_at(found, "context.blame"), "callback_blocked");
    assert_true(number_at(found, "context.wall_ms") >= 80);
    assert_true(json_is_true(json_at(answer, "simulated")));
    assert_true(json_is_false(json_at(answer, "cpu_granted")));
    assert_true(has_warning(answer, "not_granted"));
}

/* A synchronous JACK server waits for a late client, so a busy machine cannot break this sound. */
static void a_clean_path_passes_the_gate(void **state)
{
    (void)state;
    lab_start_jack(48000, 1024);
    cable_plug((cable_path){.delay_frames = 1000, .noise_rms = 1e-3, .drift_ppm = 50});
    json_t *answer =
        ASK_THOCK(0, "soak", "--device", "cable", "--seconds", "2.5", "--max-glitches", "0");
    assert_int_equal(json_array_size(json_at(answer, "glitches")), 0);
    assert_near(number_at(answer, "checked.0.checked"), 2.5, 0.001);
}

static void a_cut_cable_gives_no_result(void **state)
{
    (void)state;
    lab_start_jack(48000, 256);
    cable_plug((cable_path){.delay_frames = 1000, .cut = true, .noise_rms = 1e-3});
    json_t *answer = ASK_THOCK(3, "soak", "--device", "cable", "--seconds", "1");
    assert_string_equal(text_at(answer, "error.code"), "no_signal");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_lost_period_is_counted_on_jack),
        LIVE_TEST(a_stall_is_heard_and_blamed_on_the_callback),
        LIVE_TEST(a_clean_path_passes_the_gate),
        LIVE_TEST(a_cut_cable_gives_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
