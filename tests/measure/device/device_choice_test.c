#include "calib/support/array.h"
#include "calib/support/text.h"
#include "measure/device/catalogue.h"
#include "measure/device/endpoint.h"
#include "tests/support/test.h"

static audio_devices machine;

static audio_device named(const char *host_api, const char *name, int inputs, int outputs,
                          bool host_default)
{
    audio_device device = {.inputs = inputs,
                           .outputs = outputs,
                           .sample_rate = 48000,
                           .host_default_input = host_default && inputs,
                           .host_default_output = host_default && outputs};
    thock_copy_text(device.name, sizeof device.name, name);
    thock_copy_text(device.host_api, sizeof device.host_api, host_api);
    return device;
}

static void add(const char *host_api, const char *name, int inputs, int outputs, bool host_default)
{
    catalogue_add(&machine, named(host_api, name, inputs, outputs, host_default));
}

static void serve(audio_direction direction, const char *id, const char *name, bool is_default)
{
    bool is_input = direction == AUDIO_INPUT;
    audio_device device = named("PipeWire", name, 2 * is_input, 2 * !is_input, is_default);
    thock_copy_text(device.server_ids[direction], AUDIO_MAX_NAME_BYTES, id);
    device.is_monitor = strstr(id, ".monitor");
    device.is_headset = strstr(id, "bluez_input");
    catalogue_add_from_server(&machine, device);
}

enum { CARD, JACK_CLIENT = 3, BUDS, FIRST_TV, SECOND_TV, MONITOR, DESK };

static void be_a_desktop(void)
{
    machine.count = 0;
    add("ALSA", "HDA Intel: ALC892 (hw:0,0)", 2, 2, false);
    add("ALSA", "pulse", 32, 32, false);
    add("ALSA", "default", 32, 32, true);
    add("JACK", "synth", 2, 2, true);
    serve(AUDIO_OUTPUT, "bluez_output.1", "Galaxy Buds", true);
    serve(AUDIO_OUTPUT, "hdmi.1", "TV", false);
    serve(AUDIO_OUTPUT, "hdmi.2", "TV", false);
    serve(AUDIO_INPUT, "bluez_output.1.monitor", "Monitor of Galaxy Buds", false);
    serve(AUDIO_INPUT, "bluez_input.1", "Galaxy Buds", false);
    serve(AUDIO_INPUT, "usb.1", "Desk microphone", true);
    catalogue_finish(&machine);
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
    assert_refused(NULL, AUDIO_OUTPUT, NULL, "No sound card");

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
    assert_int_equal(chosen("MME:micro", AUDIO_INPUT, &machine.items[3]), 1);
}

static const char *shown_names(void)
{
    static char names[512];
    names[0] = '\0';
    for (size_t i = 0; i < machine.count; i++)
        if (!machine.items[i].is_hidden)
            thock_append_to(names, sizeof names, "%s;", machine.items[i].name);
    return names;
}

static void each_device_is_shown_once(void **state)
{
    (void)state;
    be_a_desktop();
    assert_string_equal(shown_names(), "synth;Galaxy Buds;TV;TV (2);Monitor of Galaxy Buds;"
                                       "Desk microphone;virtual;");
    be_windows();
    catalogue_finish(&machine);
    assert_string_equal(shown_names(), "TV (HDMI);Speakers (Realtek);Speakers (USB);"
                                       "Microphone (Realtek);virtual;");
    machine.count = 0;
    add("ALSA", "HDA Intel: ALC892 (hw:0,0)", 2, 2, true);
    catalogue_finish(&machine);
    assert_string_equal(shown_names(), "HDA Intel: ALC892 (hw:0,0);virtual;");
}

static void a_servers_devices_go_by_their_real_names(void **state)
{
    (void)state;
    be_a_desktop();
    const audio_device *buds = &machine.items[BUDS];
    static const char *const defaults[] = {NULL, "default", "pulse", "pipewire", "ALSA:pulse"};
    for (size_t i = 0; i < THOCK_COUNT(defaults); i++) {
        assert_int_equal(chosen(defaults[i], AUDIO_OUTPUT, NULL), BUDS);
        assert_int_equal(chosen(defaults[i], AUDIO_INPUT, buds), DESK);
    }
    assert_int_equal(chosen("tv", AUDIO_OUTPUT, NULL), FIRST_TV);
    assert_int_equal(chosen("hdmi.2", AUDIO_OUTPUT, NULL), SECOND_TV);
    assert_int_equal(chosen("buds", AUDIO_INPUT, buds), BUDS);
    assert_int_equal(chosen("monitor", AUDIO_INPUT, buds), MONITOR);
    assert_int_equal(chosen("hw:0", AUDIO_OUTPUT, NULL), CARD);
    assert_int_equal(chosen("synth", AUDIO_OUTPUT, NULL), JACK_CLIENT);
    assert_true(buds->is_headset && !machine.items[DESK].is_headset);
}

static void add_on_bus(const char *name, const char *enumerator)
{
    audio_device device = named("Windows WASAPI", name, 1, 0, false);
    device.bus = wasapi_bus(enumerator);
    catalogue_add(&machine, device);
}

static void the_bus_tells_a_headset_and_a_name_only_warns(void **state)
{
    (void)state;
    static const struct {
        const char *name, *enumerator;
        bool is_headset, may_be_headset, is_monitor;
    } cases[] = {
        {"Casque (WH-1000XM4)", "BTHHFENUM", .is_headset = true},
        {"Casque (WH-1000XM4)", "BthEnum", .is_headset = true},
        {"Kopfhörer (LinkBuds S)", "BTHLEDEVICE", .is_headset = true},
        {"Microphone (Logitech G432 Gaming Headset)", "USB", .is_headset = false},
        {"Headset Microphone (Realtek)", "HDAUDIO", .is_headset = false},
        {"Headset (WH-1000XM4)", "INTELAUDIO", .may_be_headset = true},
        {"Microphone Array (Intel)", "INTELAUDIO", .is_headset = false},
        {"Stereo Mix (Realtek)", "", .is_monitor = true},
    };
    for (size_t row = 0; row < THOCK_COUNT(cases); row++) {
        machine.count = 0;
        add_on_bus(cases[row].name, cases[row].enumerator);
        const audio_device *device = machine.items;
        require(device->is_headset == cases[row].is_headset &&
                    device->may_be_headset == cases[row].may_be_headset &&
                    device->is_monitor == cases[row].is_monitor,
                "%s on %s", cases[row].name, cases[row].enumerator);
    }
}

static void a_bluetooth_microphone_is_the_default_only_if_there_is_no_other(void **state)
{
    (void)state;
    machine.count = 0;
    add_on_bus("Casque (WH-1000XM4)", "BTHENUM");
    machine.items[0].host_default_input = true;
    add_on_bus("Stereo Mix (Realtek)", "HDAUDIO");
    assert_int_equal(chosen(NULL, AUDIO_INPUT, NULL), 0);
    add_on_bus("Microphone (Realtek)", "HDAUDIO");
    assert_int_equal(chosen(NULL, AUDIO_INPUT, NULL), 2);
    assert_int_equal(chosen("casque", AUDIO_INPUT, NULL), 0);
}

static void a_long_list_loses_no_wasapi_device(void **state)
{
    (void)state;
    enum { ENDPOINTS = 100 };
    static const char *const hosts[] = {"MME", "Windows DirectSound", "Windows WASAPI"};
    machine.count = 0;
    char name[32];
    for (size_t host = 0; host < THOCK_COUNT(hosts); host++)
        for (int endpoint = 0; endpoint < ENDPOINTS; endpoint++) {
            thock_print_to(name, sizeof name, "Line %d", endpoint);
            add(hosts[host], name, 0, 2, endpoint == ENDPOINTS - 1);
        }
    catalogue_finish(&machine);
    for (int endpoint = 0; endpoint < ENDPOINTS; endpoint++) {
        thock_print_to(name, sizeof name, "Line %d", endpoint);
        assert_string_equal(machine.items[chosen(name, AUDIO_OUTPUT, NULL)].host_api, hosts[2]);
    }
    assert_string_equal(machine.items[chosen(NULL, AUDIO_OUTPUT, NULL)].name, name);
}

static void be_bare_alsa(bool first_is_busy)
{
    static const char *const plug_ins[] = {"sysdefault", "front", "lavrate", "upmix", "dmix"};
    machine = (audio_devices){.default_is_busy = first_is_busy};
    add("ALSA", "Intel: Analog (hw:0,0)", 2, first_is_busy ? 0 : 6, false);
    add("ALSA", "USB Audio: - (hw:1,0)", 0, 2, first_is_busy);
    for (size_t i = 0; i < THOCK_COUNT(plug_ins); i++)
        add("ALSA", plug_ins[i], 128, 128, false);
    if (!first_is_busy)
        add("ALSA", "default", 128, 128, true);
    for (audio_direction end = AUDIO_OUTPUT; end <= AUDIO_INPUT; end++)
        catalogue_name_default(&machine, end, "Intel: Analog", "hw:0,0");
    catalogue_finish(&machine);
}

static void bare_alsa_shows_each_card_once_and_says_when_the_default_is_busy(void **state)
{
    (void)state;
    be_bare_alsa(false);
    assert_string_equal(shown_names(), "USB Audio: - (hw:1,0);Intel: Analog;virtual;");
    const audio_device *usual = &machine.items[chosen(NULL, AUDIO_OUTPUT, NULL)];
    assert_true(usual->is_plug_in && usual->outputs == 6 && usual->inputs == 2);
    assert_ptr_equal(&machine.items[chosen("default", AUDIO_INPUT, NULL)], usual);
    assert_ptr_equal(&machine.items[chosen("intel", AUDIO_OUTPUT, NULL)], usual);
    assert_int_equal(chosen("hw:0,0", AUDIO_OUTPUT, NULL), 0);
    assert_string_equal(machine.items[chosen("dmix", AUDIO_OUTPUT, NULL)].name, "dmix");

    for (int is_busy = 0; is_busy < 2; is_busy++) {
        be_bare_alsa(is_busy);
        static thock_notices notices;
        assert_int_equal(audio_choose_output_or_virtual(&machine, NULL, &usual, &notices, NULL),
                         THOCK_OK);
        assert_contains(usual->name, is_busy ? "USB" : "Intel");
        assert_int_equal(thock_has_notice(&notices, NOTICE_DEFAULT_BUSY), is_busy);
    }
}

static void a_missing_plug_in_is_named_by_its_package(void **state)
{
    (void)state;
    machine = (audio_devices){.server_is_unreachable = true};
    catalogue_finish(&machine);
    assert_refused(NULL, AUDIO_OUTPUT, NULL, "libasound2-plugins");
    machine.server_is_unreachable = false;
    be_a_desktop();
    machine.items[MONITOR].lacks_plug_in = true;
    assert_refused("monitor", AUDIO_INPUT, NULL, "libasound2-plugins");
}

static bool is_the_only_format(void *user, audio_format format)
{
    const audio_format *only = user;
    return format.sample_rate == only->sample_rate && format.channels == only->channels;
}

static void a_device_that_takes_one_format_gets_it(void **state)
{
    (void)state;
    audio_device receiver = named("Windows WASAPI", "Receiver", 0, 6, true);
    audio_format formats[] = {{48000, 2}, {48000, 6}, {44100, 6}, {96000, 2}}, taken;
    for (size_t i = 0; i < THOCK_COUNT(formats); i++) {
        assert_true(audio_choose_format(&receiver, AUDIO_OUTPUT, formats[0], is_the_only_format,
                                        &formats[i], &taken));
        assert_true(is_the_only_format(&formats[i], taken));
    }
    assert_false(audio_choose_format(&receiver, AUDIO_OUTPUT, formats[0], is_the_only_format,
                                     &(audio_format){48000, 3}, &taken));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_the_path_that_games_use),
        cmocka_unit_test(a_name_may_be_a_unique_part_and_may_name_its_host),
        cmocka_unit_test(each_device_is_shown_once),
        cmocka_unit_test(a_servers_devices_go_by_their_real_names),
        cmocka_unit_test(the_bus_tells_a_headset_and_a_name_only_warns),
        cmocka_unit_test(a_bluetooth_microphone_is_the_default_only_if_there_is_no_other),
        cmocka_unit_test(a_long_list_loses_no_wasapi_device),
        cmocka_unit_test(bare_alsa_shows_each_card_once_and_says_when_the_default_is_busy),
        cmocka_unit_test(a_missing_plug_in_is_named_by_its_package),
        cmocka_unit_test(a_device_that_takes_one_format_gets_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
