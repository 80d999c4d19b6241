/* What the home page offers as outputs come and go, and the comparison that needs no taps. */
#include "calib/support/text.h"
#include "tests/support/round_trips.h"
#include "tests/support/test.h"
#include "tests/support/window.h"
#include "ui/screen/pages/device_list.h"
#include "ui/screen/pages/game_pages.h"
#include "ui/screen/playback.h"

static const char SPEAKERS[] = "Desk Speakers", BUDS[] = "Galaxy Buds", TV[] = "Living room TV";
static const screen_options NO_FLAGS = {0};

/* The first is the system's default. */
static const audio_devices *outputs(const char *first, const char *second)
{
    static audio_devices devices;
    const char *names[] = {first, second};
    devices.count = 0;
    for (size_t index = 0; index < 2 && names[index]; index++) {
        audio_device *device = &devices.items[devices.count++];
        *device = (audio_device){
            .host_api = "PulseAudio", .outputs = 2, .rank = 2, .host_default_output = index == 0};
        thock_copy_text(device->name, sizeof device->name, names[index]);
    }
    return &devices;
}

/* Starts thock anew, and has it see these in place of the machine's own. */
static app *start_with(void **state, const audio_devices *devices)
{
    app *ui = window_restart(state, &NO_FLAGS);
    assert_int_equal(playback_find_output_in(ui, devices, NULL), THOCK_OK);
    ui->output.looked_ns = INT64_MAX;
    window_go(ui, &home_page);
    return ui;
}

static void save_profile(const char *name, const char *output, double audio_ms)
{
    thock_profile profile = {.audio = {THOCK_METHOD_TAPS, audio_ms, 20}};
    thock_copy_text(profile.name, sizeof profile.name, name);
    thock_copy_text(profile.output, sizeof profile.output, output);
    assert_int_equal(thock_profile_save(&profile, NULL), THOCK_OK);
}

static void it_offers_the_switch_only_when_the_output_has_changed(void **state)
{
    save_profile("Desk", SPEAKERS, 0);
    save_profile("Earbuds", BUDS, 180);
    app *ui = start_with(state, outputs(SPEAKERS, BUDS));
    assert_shows(ui, "Switch my games");
    window_inspect(ui, "home");

    ui = start_with(state, outputs(BUDS, SPEAKERS));
    assert_shows(ui, "Switch to “Earbuds”");
    window_inspect(ui, "home-offer");
    PRESS_KEYS(ui, SDLK_RETURN);
    assert_ptr_equal(ui->page.current, &switch_page);
    assert_string_equal(ui->guide.profile.name, "Earbuds");

    ui = start_with(state, outputs(TV, NULL));
    assert_shows(ui, "It has no profile yet");
    window_inspect(ui, "home-unknown");
    PRESS(ui, PAD_A);
    assert_ptr_equal(ui->page.current, &compare_microphone_page);
}

static void a_chosen_output_is_kept_until_the_system_turns_to_another(void **state)
{
    const audio_devices *devices = outputs(SPEAKERS, BUDS);
    playback_choose_output(start_with(state, devices), devices, &devices->items[1]);
    app *ui = start_with(state, devices);
    assert_string_equal(ui->output.route.output, BUDS);

    assert_int_equal(playback_find_output_in(ui, outputs(SPEAKERS, "Galaxy Buds 2"), NULL),
                     THOCK_OK);
    assert_null(ui->output.route.output);
    assert_int_equal(playback_find_output_in(ui, outputs(SPEAKERS, BUDS), NULL), THOCK_OK);
    assert_string_equal(ui->output.device.name, BUDS);
    assert_int_equal(playback_find_output_in(ui, outputs(TV, BUDS), NULL), THOCK_OK);
    assert_string_equal(ui->output.device.name, TV);
}

static void an_output_that_comes_later_takes_over_from_the_virtual_one(void **state)
{
    app *ui = window_restart(state, &NO_FLAGS);
    assert_shows(ui, "No sound card was found");
    window_inspect(ui, "home-virtual");
    assert_int_equal(playback_find_output_in(ui, outputs(BUDS, NULL), NULL), THOCK_OK);
    assert_true(!ui->output.device.simulated && !ui->output.route.output &&
                !ui->output.route.input);
}

static void the_comparison_refuses_a_monitor_and_can_be_stopped(void **state)
{
    app *ui = *state;
    window_click(ui, "Add earbuds");
    device_list *found = ui->state;
    found->devices.items[0].is_monitor = true;
    PRESS(ui, PAD_A);
    assert_shows(ui, "That input is no microphone");
    window_inspect(ui, "compare-microphone");
    found->devices.items[0].is_monitor = false;
    PRESS(ui, PAD_A);
    window_inspect(ui, "compare-output");
    PRESS(ui, PAD_A);
    window_inspect(ui, "compare-ready");
    PRESS(ui, PAD_A);
    window_inspect(ui, "compare-running");
    PRESS(ui, PAD_B);
    assert_shows(ui, "Let the microphone hear it");
}

static void the_comparison_saves_two_profiles_and_leads_to_the_switch(void **state)
{
    app *ui = *state;
    save_profile("Desk", SPEAKERS, -30);
    output_comparison *found = &ui->guide.comparison.found;
    assert_int_equal(add_round_trip(found, COMPARED_NEW,
                                    (made_up_trip){BUDS, "Webcam", .ms = 231, .spread_ms = 2},
                                    NULL),
                     THOCK_OK);
    assert_int_equal(add_round_trip(found, COMPARED_USUAL,
                                    (made_up_trip){SPEAKERS, "Webcam", .ms = 48, .spread_ms = 1},
                                    NULL),
                     THOCK_OK);
    window_go(ui, &compare_result_page);
    assert_shows(ui, "“Galaxy Buds” against “Desk”");
    assert_shows(ui, "183 ms later");
    assert_shows(ui, "give or take 4 ms");
    window_inspect(ui, "compare-result");
    PRESS(ui, PAD_B);
    assert_shows(ui, "Leave without saving?");

    PRESS(ui, PAD_B, PAD_RIGHT, PAD_A);
    window_inspect(ui, "compare-name");
    window_click(ui, "Earbuds");
    window_click(ui, "Save both");
    assert_true(ui->page.current == &switch_page && !app_has_unsaved_results(ui));
    thock_profile saved;
    assert_int_equal(thock_profile_load("Earbuds", &saved, NULL), THOCK_OK);
    assert_near(saved.round_trip.ms, 231, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_chosen_output_is_kept_until_the_system_turns_to_another),
        WINDOW_TEST(it_offers_the_switch_only_when_the_output_has_changed),
        WINDOW_TEST(an_output_that_comes_later_takes_over_from_the_virtual_one),
        WINDOW_TEST(the_comparison_refuses_a_monitor_and_can_be_stopped),
        WINDOW_TEST(the_comparison_saves_two_profiles_and_leads_to_the_switch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
