/* The sound servers of a Linux desktop, with the devices that a user gets by default. */
#include "calib/os/clock.h"
#include "measure/device/live.h"
#include "tests/support/lab.h"
#include "tests/support/test.h"

static bool lists(json_t *answer, const char *name)
{
    json_t *devices = json_at(answer, "devices");
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (strcmp(text_at(json_array_get(devices, i), "name"), name) == 0)
            return true;
    return false;
}

static void two_outputs_differ_by_their_true_delay_and_go_by_their_names(void **state)
{
    (void)state;
    lab_start_pipewire(1024);
    lab_connect_earbuds();
    json_t *devices = ASK_THOCK(0, "devices");
    assert_true(lists(devices, LAB_EARBUDS) && lists(devices, LAB_MICROPHONE));
    assert_false(lists(devices, "pulse"));

    /* The buffer is named so that a busy moment cannot lengthen it for one of the two. */
    json_t *near = ASK_THOCK(0, "measure", "--buffer-ms", "64", "--profile", "desk");
    json_t *far =
        ASK_THOCK(0, "measure", "--buffer-ms", "64", "--output", "earbuds", "--runs", "1");
    assert_string_equal(text_at(near, "stream.output"), LAB_SPEAKERS);
    assert_string_equal(text_at(near, "stream.input"), LAB_MICROPHONE);
    assert_string_equal(text_at(far, "stream.output"), LAB_EARBUDS);
    assert_near(number_at(far, "round_trip_ms") - number_at(near, "round_trip_ms"),
                LAB_EARBUDS_LATER_MS, 3);
    assert_true(number_at(near, "uncertainty_ms") > 0.02);
    assert_near(number_at(near, "stream.queue_ms"), 64, 2);
    assert_string_equal(text_at(ASK_THOCK(0, "profile", "show", "desk"), "output"), LAB_SPEAKERS);
}

static void a_buffer_that_the_servers_block_overruns_is_lengthened(void **state)
{
    (void)state;
    const char *plug_in = getenv("THOCK_TEST_PIPEWIRE_PLUG_IN");
    if (!plug_in || !*plug_in)
        skip(); /* by way of PulseAudio's plug-in, the server adds a buffer of its own */
    lab_start_pipewire(2048);
    json_t *answer =
        ASK_THOCK(0, "clocks", "--clock", "audio", "--clicks", "4", "--buffer-ms", "16");
    assert_near(number_at(answer, "clocks.0.heard"), 4, 0);
    /* The path holds 20 ms, the queue and up to five of the server's blocks. */
    double queue_ms = number_at(answer, "queue_ms"), block_ms = 2048 / 48.0;
    double beyond_ms = number_at(answer, "clocks.0.hardware_ms.median") - queue_ms - 20;
    require(beyond_ms > 0 && beyond_ms < 5 * block_ms, "%g ms beyond the path", beyond_ms);
    assert_true(has_warning(answer, "buffer_raised"));
    assert_contains(text_at(answer, "verdict"), "shorten the buffer");
}

static void play_nothing(void *user, const audio_block *block, float *output)
{
    (void)user, (void)block, (void)output;
}

static void assert_lost(live_run *run, const char *reason)
{
    thock_error error;
    thock_status status = THOCK_OK;
    for (int poll = 0; poll < 500 && status == THOCK_OK; poll++, thock_os_sleep_ms(10))
        status = live_poll(run, &error);
    live_close(run);
    assert_int_equal(status, THOCK_DEVICE_LOST);
    assert_contains(error.message, reason);
}

static void an_output_that_is_unplugged_is_named_and_can_come_back(void **state)
{
    (void)state;
    lab_start_pipewire(1024);
    live_config config = {.route = {.output = "earbuds"}, .render = play_nothing};
    live_run *run;
    thock_error error;
    assert_int_equal(live_open(&config, &run, NULL, &error), THOCK_NO_DEVICE);
    for (int time = 0; time < 2; time++) {
        lab_connect_earbuds();
        require(live_open(&config, &run, NULL, &error) == THOCK_OK &&
                    live_wait_until_settled(run, &error) == THOCK_OK,
                "%s", error.message);
        lab_disconnect_earbuds();
        assert_lost(run, LAB_EARBUDS);
    }
}

static void a_stream_that_the_server_moves_is_not_measured_under_its_old_name(void **state)
{
    (void)state;
    lab_start_pipewire(1024);
    lab_connect_earbuds();
    live_config config = {.route = {.output = "speakers"}, .render = play_nothing};
    live_run *run;
    thock_error error;
    require(live_open(&config, &run, NULL, &error) == THOCK_OK &&
                live_wait_until_settled(run, &error) == THOCK_OK,
            "%s", error.message);
    /* The latest stream is thock's. WirePlumber does not always move it when first asked. */
    const char *move = "own() { pactl list short sink-inputs | sort -n | tail -1 | cut -f$1; }\n"
                       "earbuds=$(pactl list short sinks | awk '$2 == \"earbuds\" { print $1 }')\n"
                       "for try in $(seq 50); do\n"
                       "    pactl move-sink-input $(own 1) earbuds && sleep 0.1\n"
                       "    [ \"$(own 2)\" != \"$earbuds\" ] || exit 0\n"
                       "done; exit 1";
    assert_int_equal(RUN("sh", "-c", move).exit_code, 0);
    assert_lost(run, "moved thock from \"" LAB_SPEAKERS);
}

static void a_server_that_changes_its_block_is_named_and_not_the_plug(void **state)
{
    (void)state;
    lab_start_pipewire(256);
    live_config config = {.route = {.buffer_ms = 32}, .render = play_nothing};
    live_run *run;
    thock_error error;
    require(live_open(&config, &run, NULL, &error) == THOCK_OK &&
                live_wait_until_settled(run, &error) == THOCK_OK,
            "%s", error.message);
    assert_int_equal(
        RUN("pw-metadata", "-n", "settings", "0", "clock.force-quantum", "8192").exit_code, 0);
    thock_status status = THOCK_OK;
    for (int poll = 0; poll < 800 && status == THOCK_OK; poll++, thock_os_sleep_ms(10))
        status = live_poll(run, &error);
    double next_ms = live_next_buffer_ms(run);
    live_close(run);
    assert_int_equal(status, THOCK_NOT_READY);
    assert_contains(error.message, "block");
    assert_true(next_ms > 32);
}

/* A null sink adds nothing, so what its monitor hears has only been through the stream's queue. */
static void pulseaudio_at_48_khz_is_measured_and_its_monitor_is_named(void **state)
{
    (void)state;
    lab_start_pulseaudio_at(48000);
    json_t *answer = ASK_THOCK(0, "measure", "--runs", "1", "--buffer-ms", "64");
    assert_near(number_at(answer, "sample_rate"), 48000, 0);
    assert_near(number_at(answer, "round_trip_ms"), number_at(answer, "stream.reported_output_ms"),
                12 + number_at(answer, "stream.reported_output_uncertainty_ms"));
    assert_true(has_warning(answer, "monitor_input"));
    assert_true(json_is_null(json_at(answer, "output_ms")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(two_outputs_differ_by_their_true_delay_and_go_by_their_names),
        LIVE_TEST(a_buffer_that_the_servers_block_overruns_is_lengthened),
        LIVE_TEST(an_output_that_is_unplugged_is_named_and_can_come_back),
        LIVE_TEST(a_stream_that_the_server_moves_is_not_measured_under_its_old_name),
        LIVE_TEST(a_server_that_changes_its_block_is_named_and_not_the_plug),
        LIVE_TEST(pulseaudio_at_48_khz_is_measured_and_its_monitor_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
