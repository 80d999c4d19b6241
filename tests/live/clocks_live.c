#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "tests/support/cable.h"
#include "tests/support/lab.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

enum { RATE = 48000, PERIOD = 512, CLICKS = 12 };

static void plug(cable_path path)
{
    lab_start_jack(RATE, PERIOD);
    cable_plug(path);
}

static void every_clock_is_split_and_the_hardware_is_the_cable(void **state)
{
    (void)state;
    plug((cable_path){.delay_frames = 15000.5, .noise_rms = 1e-3});
    const char *trace = scratch_path("clocks.jsonl");
    process_result run = RUN_THOCK("clocks", "--device", "cable", "--clicks", "5", "--lookahead-ms",
                                   "0,75", "--trace", trace, "--json");
    json_t *answer = answer_of(run, 0);
    assert_string_equal(run.err, "");
    assert_true(json_is_false(json_at(answer, "simulated")));
    assert_true(cable_peak() <= 0.5F);
    for (size_t clock = 0; clock < 4; clock++) {
        json_t *split = json_array_get(json_at(answer, "clocks"), clock);
        assert_near(number_at(split, "heard"), 5, 0);
        assert_near(number_at(split, "hardware_ms.median"), (15000.5 + PERIOD) / 48, 0.01);
        assert_near(number_at(split, "mix_ms"), 0.75, 0);
    }
    json_t *traced = ASK_THOCK(0, "trace", trace);
    assert_int_equal(json_array_size(json_at(traced, "kinds")), 4);
    assert_near(number_at(traced, "kinds.0.started"), 5, 0);
}

/* What is left of each click's true delay, once its reported share is taken out, is constant. */
static void the_games_share_is_what_the_cable_saw(void **state)
{
    (void)state;
    plug((cable_path){.delay_frames = 480});
    json_t *answer =
        ASK_THOCK(4, "clocks", "--device", "cable", "--clock", "timer", "--clicks", "12", "--fps",
                  "50", "--frame-jitter-ms", "15", "--max-jitter-ms", "1");
    double left_ms[CLICKS];
    for (size_t i = 0; i < CLICKS; i++) {
        json_t *click = json_array_get(json_at(answer, "clocks.0.clicks"), i);
        int64_t onset_ns;
        require(cable_take_onset(&onset_ns), "the cable saw only %zu clicks", i);
        left_ms[i] =
            ms_from_ns(onset_ns) - 1000 * number_at(click, "due_s") - number_at(click, "game_ms");
    }
    double constant_ms = thock_median(left_ms, CLICKS);
    assert_near(constant_ms, (480 + PERIOD) / 48.0, 1.5);
    assert_near(thock_robust_sd(left_ms, CLICKS, constant_ms), 0, 0.5);
}

static void with_no_cable_the_hardware_is_unknown(void **state)
{
    (void)state;
    plug((cable_path){.delay_frames = 64, .cut = true, .noise_rms = 0.01});
    json_t *answer =
        ASK_THOCK(0, "clocks", "--device", "cable", "--clock", "audio", "--clicks", "5");
    assert_true(has_warning(answer, "no_loopback"));
    assert_true(json_is_null(json_at(answer, "clocks.0.hardware_ms")));
    assert_string_equal(text_at(answer, "clocks.0.clicks.0.state"), "missing");
    assert_near(number_at(answer, "clocks.0.game_ms.median"), 0, 0.1);
}

static void with_no_sound_card_it_says_so_and_simulates(void **state)
{
    (void)state;
    assert_true(has_warning(ASK_THOCK(0, "devices"), "no_sound_card"));
    process_result run = RUN_THOCK("clocks", "--clicks", "2");
    assert_int_equal(run.exit_code, 0);
    assert_contains(run.out, "Simulated");
    assert_contains(run.err, "No sound card");
}

static void a_step_of_under_a_millisecond_is_not_called_constant(void **state)
{
    (void)state;
    plug((cable_path){
        .delay_frames = 1000, .jump_at_s = 0.45, .jump_frames = 20, .noise_rms = 1e-3});
    json_t *answer = ASK_THOCK(0, "clocks", "--device", "cable", "--clock", "audio", "--clicks",
                               "10", "--interval-ms", "100");
    assert_true(has_warning(answer, "unstable"));
    assert_null(strstr(text_at(answer, "verdict"), "constant"));
}

static void the_gate_passes_only_on_enough_clicks_of_a_device_that_was_asked_for(void **state)
{
    (void)state;
#define GATE \
    "clocks", "--clock", "audio", "--interval-ms", "60", "--max-jitter-ms", "50", "--clicks"
    assert_string_equal(text_at(ASK_THOCK(1, GATE, "5"), "error.code"), "no_device");
    assert_true(has_warning(ASK_THOCK(3, GATE, "1", "--device", "virtual"), "few_clicks"));
    assert_near(number_at(ASK_THOCK(0, GATE, "8", "--device", "virtual"), "checked.0.checked"), 8,
                0);
}

static void a_channel_can_be_named(void **state)
{
    (void)state;
    plug((cable_path){.delay_frames = 1000, .only_channel = 2, .noise_rms = 1e-3});
    json_t *answer = ASK_THOCK(0, "clocks", "--device", "cable", "--clock", "audio", "--clicks",
                               "1", "--channel", "1");
    assert_true(has_warning(answer, "no_loopback"));
    ASK_THOCK(2, "clocks", "--device", "cable", "--channel", "3");
}

static void the_streams_queue_is_shown_apart_and_a_shorter_one_advised(void **state)
{
    (void)state;
    json_t *answer = ASK_THOCK(0, "clocks", "--device", "virtual", "--clock", "audio", "--clicks",
                               "1", "--buffer-ms", "99");
    assert_near(number_at(answer, "clocks.0.queue_ms"), 99, 0.001);
    assert_contains(text_at(answer, "verdict"), "shorten the buffer");
}

static void a_rate_that_the_server_refuses_gives_way_to_its_own(void **state)
{
    (void)state;
    plug((cable_path){.delay_frames = 480});
    json_t *answer = ASK_THOCK(0, "clocks", "--device", "cable", "--clock", "audio", "--clicks",
                               "1", "--rate", "44100");
    assert_true(has_warning(answer, "rate_changed"));
    assert_near(number_at(answer, "stream.sample_rate"), RATE, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(every_clock_is_split_and_the_hardware_is_the_cable),
        LIVE_TEST(the_games_share_is_what_the_cable_saw),
        LIVE_TEST(with_no_cable_the_hardware_is_unknown),
        LIVE_TEST(with_no_sound_card_it_says_so_and_simulates),
        LIVE_TEST(a_step_of_under_a_millisecond_is_not_called_constant),
        LIVE_TEST(the_gate_passes_only_on_enough_clicks_of_a_device_that_was_asked_for),
        LIVE_TEST(a_channel_can_be_named),
        LIVE_TEST(the_streams_queue_is_shown_apart_and_a_shorter_one_advised),
        LIVE_TEST(a_rate_that_the_server_refuses_gives_way_to_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
