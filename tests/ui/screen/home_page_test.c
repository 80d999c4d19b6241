/* Home as outputs come and go, and the ways from it to games that are right. */
#include "calib/support/text.h"
#include "measure/follow/desktop.h"
#include "tests/support/games.h"
#include "tests/support/player.h"
#include "tests/support/round_trips.h"
#include "tests/support/set_ups.h"
#include "tests/support/test.h"
#include "tests/support/window.h"
#include "ui/screen/pages/step.h"
#include "ui/screen/playback.h"

static const char SPEAKERS[] = "Desk Speakers", BUDS[] = "Galaxy Buds", TV[] = "Living room TV";

static thock_profile saved(const char *name)
{
    thock_profile profile;
    assert_int_equal(thock_profile_load(name, &profile, NULL), THOCK_OK);
    return profile;
}

static void tie(const char *name, const char *output)
{
    thock_profile profile = saved(name);
    thock_copy_text(profile.output, sizeof profile.output, output);
    assert_int_equal(thock_profile_save(&profile, NULL), THOCK_OK);
}

static void come_home_on(app *ui, const char *output)
{
    window_put_sound_on(ui, output);
    window_go(ui, &home_page);
}

/* osu!lazer at -7 ms and ITGmania at -9, with no profile. */
static app *with_games_alone(void **state)
{
    assert_int_equal(enter_players_home(NULL), 0);
    static const char *const NAMES[] = {"wired", "earbuds", "tv"};
    for (size_t index = 0; index < SDL_arraysize(NAMES); index++)
        assert_int_equal(thock_profile_remove(NAMES[index], NULL), THOCK_OK);
    return *state;
}

/* The earbuds are 180 ms later than the speakers. */
static app *with_tapped_profiles(void **state)
{
    assert_int_equal(enter_players_home(NULL), 0);
    tie("wired", SPEAKERS);
    tie("earbuds", BUDS);
    return *state;
}

static void place_games_on(const char *profile)
{
    thock_switch result;
    thock_switch_request request = {.to = profile, .from = profile, .write = true};
    assert_int_equal(thock_switch_games(&request, &result, NULL), THOCK_OK);
    thock_free_switch(&result);
}

static void nothing_is_called_right_until_the_player_has_said_where(void **state)
{
    app *ui = with_tapped_profiles(state);
    come_home_on(ui, BUDS);
    assert_false(window_shows(ui, "✓"));
    window_inspect(ui, "home-unplaced");
    PRESS(ui, PAD_A);
    window_inspect(ui, "switch-from");
    window_click(ui, "On “wired”");
    assert_shows(ui, "−7 ms  →  −187 ms");
    assert_shows(ui, "add 180 ms");
    window_inspect(ui, "switch-preview");
    ui->page.shown_ns = WINDOW_JUST_SHOWN;
    PRESS(ui, PAD_A);
    assert_offsets(-7, -9);
    ui->page.shown_ns = 0;
    PRESS(ui, PAD_A);
    assert_offsets(-187, -189);
    window_inspect(ui, "switch-done");
    PRESS(ui, PAD_A);
    if (desktop_can_follow()) {
        assert_ptr_equal(ui->page.current, &follow_page);
        window_inspect(ui, "follow");
        PRESS(ui, PAD_B);
    }
    assert_shows(ui, "✓ Your games are set for it");
    window_inspect(ui, "home-right");

    come_home_on(ui, SPEAKERS);
    assert_shows(ui, "Still set for “earbuds”");
    window_inspect(ui, "home-elsewhere");
    PRESS(ui, PAD_A);
    assert_offsets(-7, -9);
    window_click(ui, "Undo");
    assert_offsets(-187, -189);
    window_inspect(ui, "switch-undone");
}

static void a_pointer_takes_the_focus_only_once_it_moves(void **state)
{
    app *ui = with_tapped_profiles(state);
    come_home_on(ui, TV);
    SDL_Point at = window_place_of(ui, "ITGmania");
    window_move_mouse(ui, at, 0);
    window_move_mouse(ui, (SDL_Point){at.x + 1, at.y}, 0);
    window_send(ui, (SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_MOVED}});
    window_move_mouse(ui, (SDL_Point){at.x + 100, at.y}, 0);
    PRESS_KEYS(ui, SDLK_RETURN);
    assert_ptr_equal(ui->page.current, &add_page);

    come_home_on(ui, TV);
    window_move_mouse(ui, at, 0);
    PRESS_KEYS(ui, SDLK_RETURN);
    assert_ptr_equal(ui->page.current, &game_page);
}

static void a_button_that_has_gone_stale_writes_nothing(void **state)
{
    app *ui = with_tapped_profiles(state);
    place_games_on("earbuds");
    come_home_on(ui, SPEAKERS);
    assert_shows(ui, "Switch my games");
    window_put_sound_on(ui, BUDS);
    PRESS_KEYS(ui, SDLK_RETURN);
    assert_offsets(-7, -9);

    come_home_on(ui, TV);
    assert_shows(ui, "Measure this output");
    window_inspect(ui, "home-unknown");
}

static void a_new_game_is_asked_about_and_one_that_cannot_follow_comes_first(void **state)
{
    app *ui = with_tapped_profiles(state);
    save_set_up("soundbar", 635, 10, 10);
    tie("soundbar", TV);
    place_games_on("wired");
    install(".project-outfox/Save/Preferences.ini", sample_of("outfox")->before);
    come_home_on(ui, TV);
    PRESS(ui, PAD_A);
    assert_shows(ui, "OutFox feel right?");
    window_click(ui, "On “wired”");
    PRESS(ui, PAD_A);
    assert_shows(ui, "1 game was not changed");
    assert_true(window_place_of(ui, "does not go that far").y < window_place_of(ui, "ITGmania").y);
    assert_offsets(-7, -659);
    window_inspect(ui, "switch-problem");
    PRESS(ui, PAD_Y);
    window_inspect(ui, "switch-details");
    come_home_on(ui, TV);
    assert_false(window_shows(ui, "Your games are set"));
    window_inspect(ui, "home-problem");
}

static void play(app *ui, simulated_player player)
{
    play_step(&ui->flow, ui->guide.step, &player);
    window_settle(ui);
    ((step_view *)ui->state)->finished_ns = 0;
    PRESS_KEYS(ui, SDLK_RETURN);
}

static void a_profile_stays_with_its_output(void **state)
{
    app *ui = with_tapped_profiles(state);
    come_home_on(ui, SPEAKERS);
    window_click(ui, "Profiles");
    window_inspect(ui, "profiles");
    window_click(ui, "earbuds");
    window_click(ui, "Check it");
    assert_shows(ui, "“Galaxy Buds” is not connected");
    window_inspect(ui, "trouble");

    PRESS(ui, PAD_A);
    ui->guide.button = (tap_button){.id = SDL_SCANCODE_SPACE};
    guide_start_at(&ui->guide, STEP_CHECK);
    window_go(ui, &output_page);
    PRESS(ui, PAD_A);
    assert_true(ui->guide.step == STEP_SOUND && !ui->guide.profile.name[0]);
}

static void what_else_is_plugged_into_an_output_replaces_no_profile_unasked(void **state)
{
    app *ui = with_tapped_profiles(state);
    tie("wired", "virtual");
    come_home_on(ui, "virtual");
    window_go(ui, &add_page);
    window_click(ui, "By tapping along");
    ui->guide.button = (tap_button){.id = SDL_SCANCODE_SPACE};
    PRESS(ui, PAD_A, PAD_A);
    play(ui, (simulated_player){.sound_ms = 200});
    PRESS(ui, PAD_Y, PAD_Y, PAD_A);
    assert_ptr_equal(ui->page.current, &name_page);
    window_type(ui, "earbuds");
    PRESS_KEYS(ui, SDLK_RETURN);
    assert_shows(ui, "is the profile of another output");
    assert_near(saved("wired").audio.ms, -15, 0);
    assert_near(saved("earbuds").audio.ms, 165, 0);
}

static void one_button_applies_a_first_calibration_to_every_game(void **state)
{
    app *ui = with_games_alone(state);
    come_home_on(ui, BUDS);
    window_inspect(ui, "home-first");
    save_set_up(BUDS, 165, 14, 10);
    tie(BUDS, BUDS);
    ui->picked.switching = (switch_order){.to = "Galaxy Buds", .is_new_result = true};
    window_go(ui, &switch_page);
    assert_shows(ui, "−7 ms  →  −155 ms");
    window_inspect(ui, "switch-guess");
    assert_offsets(-7, -9);
    PRESS(ui, PAD_A);
    assert_offsets(-155, -155);
    window_click(ui, "Undo");
    assert_offsets(-7, -9);
}

static void hear(app *ui, compared_side side, const char *output, double round_trip_ms)
{
    made_up_trip trip = {output, "Webcam", .ms = round_trip_ms, .spread_ms = 1};
    assert_int_equal(add_round_trip(&ui->guide.comparison.found, side, trip, NULL), THOCK_OK);
}

static void compare_with_speakers(app *ui, const char *output, double later_ms)
{
    hear(ui, COMPARED_NEW, output, 48 + later_ms);
    hear(ui, COMPARED_USUAL, SPEAKERS, 48);
    window_go(ui, &compare_result_page);
}

static void the_microphone_gives_two_profiles_and_moves_the_games(void **state)
{
    app *ui = with_games_alone(state);
    come_home_on(ui, BUDS);
    compare_with_speakers(ui, BUDS, 175);
    assert_shows(ui, "175 ms later");
    window_inspect(ui, "compare-result");
    PRESS(ui, PAD_B);
    assert_shows(ui, "Leave without saving?");
    PRESS(ui, PAD_B, PAD_X);
    window_click(ui, "Earbuds");
    PRESS(ui, PAD_A, PAD_A);
    assert_offsets(-182, -184);
    assert_string_equal(saved("Earbuds").output, BUDS);

    window_go(ui, &profiles_page);
    assert_shows(ui, "175 ms later than “Desk Speakers”");
    PRESS(ui, PAD_A);
    assert_shows(ui, "175 ms later");
    assert_false(window_shows(ui, "not measured") || window_shows(ui, "Check it"));
    window_inspect(ui, "profile-heard");
}

static void games_stay_as_they_are_while_sound_is_on_the_usual_output(void **state)
{
    app *ui = with_games_alone(state);
    come_home_on(ui, SPEAKERS);
    compare_with_speakers(ui, BUDS, 175);
    PRESS(ui, PAD_A);
    assert_offsets(-7, -9);
    come_home_on(ui, BUDS);
    assert_shows(ui, "−7 ms  →  −182 ms");
}

static void a_tv_gets_its_picture_timed_on_both_screens(void **state)
{
    app *ui = with_games_alone(state);
    come_home_on(ui, TV);
    compare_with_speakers(ui, TV, 90);
    window_click(ui, "It is a TV");
    window_inspect(ui, "compare-picture");
    ui->guide.button = (tap_button){.id = SDL_SCANCODE_SPACE};
    PRESS(ui, PAD_A);
    play(ui, (simulated_player){.display_ms = 75});
    assert_shows(ui, "Now on your usual screen");
    PRESS(ui, PAD_A);
    play(ui, (simulated_player){.display_ms = 15});
    assert_ptr_equal(ui->page.current, &switch_page);
    assert_near(saved(TV).video.ms - saved(SPEAKERS).video.ms, 60, 1);
    assert_string_equal(saved(TV).output, TV);
    assert_near(saved(TV).round_trip.ms, 138, 0);
}

static void where_two_profiles_cannot_be_compared_the_button_measures(void **state)
{
    app *ui = with_tapped_profiles(state);
    hear(ui, COMPARED_NEW, TV, 200);
    hear(ui, COMPARED_USUAL, "Soundbar", 100);
    assert_int_equal(comparison_save(&ui->guide.comparison.found, TV, "Soundbar", NULL, NULL),
                     THOCK_OK);
    place_games_on("Soundbar");
    come_home_on(ui, SPEAKERS);
    assert_shows(ui, "Measure “wired”");
    window_inspect(ui, "home-unmeasured");
    PRESS(ui, PAD_A);
    assert_ptr_equal(ui->page.current, &compare_microphone_page);
    assert_string_equal(ui->guide.comparison.wanted_output, SPEAKERS);
    assert_string_equal(ui->guide.comparison.wanted_microphone, "Webcam");
}

static void an_output_that_comes_later_takes_over_from_the_virtual_one(void **state)
{
    static const screen_options NO_FLAGS = {0};
    static const audio_devices DEVICES = {.items = {{"Galaxy Buds", "PulseAudio", .outputs = 2,
                                                     .rank = 2, .host_default_output = true}},
                                          .count = 1};
    app *ui = window_restart(state, &NO_FLAGS);
    assert_shows(ui, "No sound card was found");
    assert_int_equal(playback_find_output_in(ui, &DEVICES, NULL), THOCK_OK);
    assert_true(!ui->output.device.simulated && !ui->output.route.output &&
                !ui->output.route.input);
}

static void the_comparison_refuses_a_monitor_and_can_be_stopped(void **state)
{
    app *ui = *state;
    PRESS(ui, PAD_A, PAD_A);
    audio_devices *found = ui->state; /* the page's state starts with them */
    found->items[0].is_monitor = true;
    PRESS(ui, PAD_A);
    assert_shows(ui, "That input is no microphone");
    window_inspect(ui, "compare-microphone");
    found->items[0].is_monitor = false;
    PRESS(ui, PAD_A);
    window_inspect(ui, "compare-output");
    PRESS(ui, PAD_A);
    window_inspect(ui, "compare-ready");
    PRESS(ui, PAD_A);
    window_inspect(ui, "compare-running");
    PRESS(ui, PAD_B);
    assert_shows(ui, "Let the microphone hear it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(nothing_is_called_right_until_the_player_has_said_where),
        WINDOW_TEST(a_pointer_takes_the_focus_only_once_it_moves),
        WINDOW_TEST(a_button_that_has_gone_stale_writes_nothing),
        WINDOW_TEST(a_new_game_is_asked_about_and_one_that_cannot_follow_comes_first),
        WINDOW_TEST(a_profile_stays_with_its_output),
        WINDOW_TEST(what_else_is_plugged_into_an_output_replaces_no_profile_unasked),
        WINDOW_TEST(one_button_applies_a_first_calibration_to_every_game),
        WINDOW_TEST(the_microphone_gives_two_profiles_and_moves_the_games),
        WINDOW_TEST(games_stay_as_they_are_while_sound_is_on_the_usual_output),
        WINDOW_TEST(a_tv_gets_its_picture_timed_on_both_screens),
        WINDOW_TEST(where_two_profiles_cannot_be_compared_the_button_measures),
        WINDOW_TEST(an_output_that_comes_later_takes_over_from_the_virtual_one),
        WINDOW_TEST(the_comparison_refuses_a_monitor_and_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
