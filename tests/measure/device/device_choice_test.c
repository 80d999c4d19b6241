#include "calib/support/array.h"
#include "calib/support/text.h"
#include "measure/device/output_share.h"
#include "measure/device/rate_choice.h"
#include "tests/support/test.h"

static audio_devices machine;

static void add(const char *host_api, const char *name, int inputs, int outputs, bool host_default)
{
    audio_device *device = &machine.items[machine.count++];
    *device = (audio_device){.inputs = inputs,
                             .outputs = outputs,
                             .sample_rate = 48000,
                             .rank = audio_rank_device(host_api, name),
                             .host_default_input = host_default,
                             .host_default_output = host_default};
    thock_copy_text(device->name, sizeof device->name, name);
    thock_copy_text(device->host_api, sizeof device->host_api, host_api);
}

static void be_windows(void)
{
    machine.count = 0;
    add("MME", "Speakers (Realtek)", 0, 2, true);
    add("MME", "Microphone (Realtek)", 2, 0, true);
    add("Windows WASAPI", "TV (HDMI)", 0, 2, false);
    add("Windows WASAPI", "Speakers (Realtek)", 0, 2, true);
    add("Windows WASAPI", "Speakers (USB)", 0, 2, false);
    add("Windows WASAPI", "Microphone (Realtek)", 2, 0, true);
}

static size_t chosen(const char *name, audio_direction direction, const audio_device *partner)
{
    const audio_device *device;
    thock_error error;
    require(audio_choose_device(&machine, name, direction, partner, &device, &error) == THOCK_OK,
            "%s", error.message);
    return (size_t)(device - machine.items);
}

static void assert_refused(const char *name, audio_direction direction, const audio_device *partner,
                           const char *reason)
{
    const audio_device *device;
    thock_error error;
    assert_int_equal(audio_choose_device(&machine, name, direction, partner, &device, &error),
                     THOCK_NO_DEVICE);
    assert_contains(error.message, reason);
}

static void the_default_is_the_path_that_games_use(void **state)
{
    (void)state;
    be_windows();
    assert_int_equal(chosen(NULL, AUDIO_OUTPUT, NULL), 3);
    assert_int_equal(chosen(NULL, AUDIO_INPUT, &machine.items[3]), 5);

    machine.count = 2;
    assert_refused(NULL, AUDIO_OUTPUT, NULL, "--device virtual");

    machine.count = 0;
    add("ALSA", "HDA Intel: ALC892 (hw:0,0)", 2, 2, true);
    add("JACK", "system", 2, 2, true);
    assert_int_equal(chosen(NULL, AUDIO_OUTPUT, NULL), 1);
    add("ALSA", "pulse", 32, 32, false);
    assert_int_equal(chosen(NULL, AUDIO_OUTPUT, NULL), 2);
}

static void a_name_may_be_a_unique_part_and_may_name_its_host(void **state)
{
    (void)state;
    be_windows();
    assert_int_equal(chosen("hdmi", AUDIO_OUTPUT, NULL), 2);
    assert_int_equal(chosen("realtek", AUDIO_OUTPUT, NULL), 3);
    assert_int_equal(chosen("MME:speakers", AUDIO_OUTPUT, NULL), 0);
    assert_int_equal(chosen("realtek", AUDIO_INPUT, &machine.items[0]), 1);
    assert_refused("speakers", AUDIO_OUTPUT, NULL, "fits both");
    assert_refused("earbuds", AUDIO_OUTPUT, NULL, "\"TV (HDMI)\"");
    assert_refused("MME:micro", AUDIO_INPUT, &machine.items[3], "two host APIs");
}

static bool takes_listed_rate(void *user, audio_direction direction, double sample_rate)
{
    const double(*rates)[2] = user;
    return rates[direction][0] == sample_rate || rates[direction][1] == sample_rate;
}

static void a_microphone_with_one_rate_sets_the_rate_or_is_named(void **state)
{
    (void)state;
    be_windows();
    double rates[2][2] = {[AUDIO_OUTPUT] = {48000, 44100}, [AUDIO_INPUT] = {44100}}, rate;
    audio_rate_query query = {&machine.items[3], &machine.items[5], takes_listed_rate, rates};
    thock_warnings warnings = {0};
    thock_error error;
    assert_int_equal(audio_choose_rate(&query, 48000, &rate, &warnings, &error), THOCK_OK);
    assert_near(rate, 44100, 0);
    assert_contains(warnings.items[0].message, "\"Microphone (Realtek)\" does not take 48000 Hz");

    rates[AUDIO_OUTPUT][1] = 0;
    assert_int_equal(audio_choose_rate(&query, 48000, &rate, &warnings, &error), THOCK_NO_DEVICE);
    assert_contains(error.message, "\"Microphone (Realtek)\" takes 44100 Hz");
}

static void a_headsets_microphone_is_known_by_its_name(void **state)
{
    (void)state;
    assert_true(audio_is_headset_microphone("Headset (WH-1000 Hands-Free AG Audio)"));
    assert_true(audio_is_headset_microphone("bluez_input.00_11_22"));
    assert_false(audio_is_headset_microphone("Microphone (Realtek)"));
}

static void the_outputs_share_rests_only_on_claims_that_can_be_true(void **state)
{
    (void)state;
    static const struct {
        double output_ms, input_ms;
        audio_output_share truth;
    } cases[] = {{10, 4, {18, 10, 26}}, {NAN, 4, {15, 0, 30}}, {20, 20, {15, 0, 30}}};
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        audio_stream_info stream = {.reported_output_ms = cases[row].output_ms,
                                    .reported_input_ms = cases[row].input_ms};
        audio_output_share share = audio_estimate_output_ms(&stream, 30);
        assert_memory_equal(&share, &cases[row].truth, sizeof share);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_the_path_that_games_use),
        cmocka_unit_test(a_name_may_be_a_unique_part_and_may_name_its_host),
        cmocka_unit_test(a_microphone_with_one_rate_sets_the_rate_or_is_named),
        cmocka_unit_test(a_headsets_microphone_is_known_by_its_name),
        cmocka_unit_test(the_outputs_share_rests_only_on_claims_that_can_be_true),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
