/* The steps in the window: which buttons count, and what a result lets the player do. */
#include "calib/support/units.h"
#include "measure/device/live.h"
#include "tests/support/notices.h"
#include "tests/support/player.h"
#include "tests/support/test.h"
#include "tests/support/window.h"
#include "ui/screen/pages/step.h"

#include <thock/time.h>

enum { GREEN_FRET, RED_FRET, YELLOW_FRET, BLUE_FRET, ORANGE_FRET, FRETS };

static const simulated_player HEARD = {
    .sound_ms = 130,
    .bias_ms = -60,
    .sd_ms = 9,
    .microphone = {48000, .click_level = 0.2, .press_level = 0.1}};

/* On the page before the step, with Space chosen, and as if the output were real. */
static void go_to_step(app *ui, calibration_step step)
{
    ui->guide.output_known = ui->guide.microphone_asked = true;
    ui->guide.button = (tap_button){SDL_SCANCODE_SPACE, "Space"};
    ui->output.device.simulated = false;
    guide_start_at(&ui->guide, step);
    window_go(ui, &step_page);
}

static void start_from(app *ui, double audio_ms, double video_ms)
{
    ui->guide.profile = (thock_profile){.audio = {THOCK_METHOD_TAPS, audio_ms, 20},
                                        .video = {THOCK_METHOD_TAPS, video_ms, 20}};
    flow_reset(&ui->flow, &ui->guide.profile);
}

/* Without waiting for the output to wake, or for the first beat. */
static void begin(app *ui)
{
    flow_begin(&ui->flow, thock_now_ns() - NS_PER_S);
    window_settle(ui);
    assert_int_equal(ui->flow.phase, PHASE_RUNNING);
}

static void set_result_age(app *ui, int64_t age_s)
{
    ((step_view *)ui->state)->finished_ns = thock_now_ns() - age_s * NS_PER_S;
}

static void play(app *ui, simulated_player player)
{
    play_step(&ui->flow, ui->guide.step, &player);
    window_settle(ui);
    set_result_age(ui, 2);
}

/* SDL has no mapping for it, as for most guitars. */
static SDL_Joystick *plug_guitar(app *ui)
{
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GUITAR, 0, FRETS, 1);
    SDL_Joystick *guitar = SDL_JoystickOpen(index);
    SDL_FlushEvent(SDL_JOYDEVICEADDED); /* or SDL makes a mapping up for its virtual device */
    window_settle(ui);
    assert_null(SDL_GameControllerFromInstanceID(SDL_JoystickInstanceID(guitar)));
    return guitar;
}

static void fret(app *ui, SDL_Joystick *guitar, int which)
{
    for (int down = 1; down >= 0; down--) {
        SDL_JoystickSetVirtualButton(guitar, which, (Uint8)down);
        SDL_JoystickUpdate();
    }
    window_settle(ui);
}

static void strum(app *ui, SDL_Joystick *guitar, Uint8 way)
{
    for (int down = 1; down >= 0; down--) {
        SDL_JoystickSetVirtualHat(guitar, 0, down ? way : SDL_HAT_CENTERED);
        SDL_JoystickUpdate();
    }
    window_settle(ui);
}

static void only_the_strum_counts_when_every_fret_comes_before_it(app *ui, SDL_Joystick *guitar)
{
    for (int which = 0; which < FRETS; which++)
        fret(ui, guitar, which);
    assert_true(ui->page.current == &step_page && !ui->page.question && !ui->ended);
    assert_int_equal(ui->flow.phase, PHASE_RUNNING);
    assert_false(ui->flow.tapping.tapped);
    assert_shows(ui, "Only a strum");
    strum(ui, guitar, SDL_HAT_UP);
    assert_true(ui->flow.tapping.tapped);
}

static void a_guitar_taps_with_its_strum_bar_alone(void **state)
{
    app *ui = *state;
    SDL_Joystick *guitar = plug_guitar(ui);
    ui->guide.output_known = ui->guide.profile_known = ui->guide.microphone_asked = true;
    app_go_on(ui);
    window_settle(ui);
    window_inspect(ui, "button");
    fret(ui, guitar, RED_FRET);
    strum(ui, guitar, SDL_HAT_DOWN);
    window_inspect(ui, "button-strum");
    fret(ui, guitar, RED_FRET);
    assert_ptr_equal(ui->page.current, &button_page);
    strum(ui, guitar, SDL_HAT_DOWN);
    for (int which = 0; which < FRETS; which++)
        fret(ui, guitar, which);
    assert_true(ui->page.current == &step_page && ui->guide.step == STEP_SOUND);
    assert_int_equal(ui->flow.phase, PHASE_IDLE);
    window_inspect(ui, "sound-ready");
    strum(ui, guitar, SDL_HAT_DOWN);
    begin(ui);
    PRESS_KEYS(ui, SDLK_SPACE, SDLK_TAB, SDLK_p, SDLK_MINUS);
    assert_int_equal(ui->chosen.volume_percent, VOLUME_USUAL_PERCENT);
    only_the_strum_counts_when_every_fret_comes_before_it(ui, guitar);
    window_inspect(ui, "sound-running");
    PRESS_KEYS(ui, SDLK_ESCAPE);
    assert_ptr_equal(ui->page.current, &home_page);
}

static void a_single_step_takes_any_free_key_and_learns_a_controllers_button(void **state)
{
    static const screen_options SOUND = {SCREEN_ONE_STEP, STEP_SOUND,
                                         .route = {.output = "virtual", .input = "virtual"}};
    app *ui = window_restart(state, &SOUND);
    begin(ui);
    PRESS_KEYS(ui, SDLK_j);
    assert_true(ui->flow.tapping.tapped);
    SDL_Joystick *guitar = plug_guitar(ui);
    strum(ui, guitar, SDL_HAT_DOWN);
    strum(ui, guitar, SDL_HAT_DOWN);
    PRESS_KEYS(ui, SDLK_r);
    begin(ui);
    only_the_strum_counts_when_every_fret_comes_before_it(ui, guitar);
    PRESS_KEYS(ui, SDLK_ESCAPE);
    assert_true(ui->ended && ui->failure.status == THOCK_CANCELLED);
}

static void two_keys_tap_in_turn(void **state)
{
    app *ui = *state;
    go_to_step(ui, STEP_SOUND);
    ui->guide.button = (tap_button){0};
    window_go(ui, &button_page);
    ui->guide.profile_known = true;
    PRESS_KEYS(ui, SDLK_z, SDLK_x);
    assert_ptr_equal(ui->page.current, &step_page);
    for (int key = SDLK_x; key <= SDLK_z; key += 2) {
        flow_leave(&ui->flow);
        PRESS_KEYS(ui, key);
        begin(ui);
        PRESS_KEYS(ui, key);
        assert_true(ui->flow.tapping.tapped);
    }
}

static void the_check_judges_each_hit_and_always_offers_what_is_left(void **state)
{
    static const double ERRORS_MS[] = {-12, 8, 40, -60, 5, 31};
    app *ui = *state;
    start_from(ui, 0, 0);
    go_to_step(ui, STEP_CHECK);
    flow_start(&ui->flow, STEP_CHECK);
    int64_t began_ns = thock_now_ns() - ns_from_ms(piece_beat_ms(8)) - NS_PER_S;
    flow_begin(&ui->flow, began_ns);
    for (size_t note = 0; note < 6; note++) {
        int64_t at_ns = began_ns + NS_PER_S + ns_from_ms(piece_beat_ms(3 + note) + ERRORS_MS[note]);
        flow_key(&ui->flow, (int)note, true, at_ns);
    }
    window_settle(ui);
    assert_shows(ui, "31 ms late");
    window_inspect(ui, "check-playing");

    start_from(ui, 120, 20);
    play(ui, (simulated_player){.sound_ms = 136, .sd_ms = 22});
    assert_shows(ui, "without them");
    assert_shows(ui, "← early");
    window_inspect(ui, "check-unsure");
    double left_ms = ui->flow.result.figure.ms;
    window_click(ui, "Correct by");
    assert_near(flow_profile(&ui->flow).audio.ms, 120 + left_ms, 1e-9);

    start_from(ui, 0, 0);
    go_to_step(ui, STEP_CHECK);
    play(ui, (simulated_player){.sound_ms = 450, .sd_ms = 10});
    assert_shows(ui, "without them");
    assert_false(window_shows(ui, "← early"));
    window_inspect(ui, "check-far-off");
}

static void no_run_of_red_frets_loses_a_result(void **state)
{
    app *ui = *state;
    go_to_step(ui, STEP_SOUND);
    play(ui, (simulated_player){.sound_ms = 220, .bias_ms = -40, .sd_ms = 20});
    window_inspect(ui, "sound-late");
    set_result_age(ui, -100);
    PRESS(ui, PAD_B, PAD_X, PAD_A);
    assert_shows(ui, "Your taps were");
    set_result_age(ui, 2);
    PRESS(ui, PAD_B, PAD_B, PAD_B);
    assert_shows(ui, "Leave without saving?");
    window_inspect(ui, "question");
    PRESS(ui, PAD_A);
    window_send(ui, (SDL_Event){.type = SDL_QUIT});
    assert_shows(ui, "Quit without saving?");
    window_click(ui, "Save first");
    assert_true(ui->page.current == &result_page && app_has_new_offsets(ui) && !ui->ended);
    assert_shows(ui, "hit sounds");
    window_inspect(ui, "result");
    PRESS(ui, PAD_Y);
    window_inspect(ui, "name");
    PRESS(ui, PAD_B, PAD_B, PAD_RIGHT, PAD_A);
    assert_true(ui->page.current == &home_page && !app_has_unsaved_results(ui));
}

static void a_wired_output_is_called_fine_and_a_failure_gets_no_tick(void **state)
{
    app *ui = *state;
    go_to_step(ui, STEP_SOUND);
    play(ui, (simulated_player){.sound_ms = 15, .bias_ms = -45, .sd_ms = 20});
    assert_shows(ui, "Your sound is fine");
    window_inspect(ui, "sound-fine");
    PRESS_KEYS(ui, SDLK_RETURN);
    window_inspect(ui, "sight-ready");
    PRESS_KEYS(ui, SDLK_SPACE);
    begin(ui);
    window_inspect(ui, "sight-running");
    play(ui, (simulated_player){.miss_share = 1});
    assert_shows(ui, "! No result this time");
    window_inspect(ui, "sight-failed");
    window_click(ui, "Skip this step");
    assert_int_equal(ui->guide.step, STEP_CHECK);
    window_inspect(ui, "check-ready");
}

static void a_failed_check_offers_what_is_left_or_the_sound_step(void **state)
{
    app *ui = *state;
    start_from(ui, 80, 20);
    go_to_step(ui, STEP_CHECK);
    play(ui, (simulated_player){.sound_ms = 130, .sd_ms = 15});
    assert_shows(ui, "! Your hits were");
    window_inspect(ui, "check-failed");
    window_click(ui, "Redo the sound step");
    play(ui, (simulated_player){.sound_ms = 100});
    PRESS(ui, PAD_A);
    assert_int_equal(ui->guide.step, STEP_CHECK);
    play(ui, (simulated_player){.sound_ms = 130});
    PRESS(ui, PAD_A);
    assert_ptr_equal(ui->page.current, &result_page);
    assert_near(flow_profile(&ui->flow).audio.ms, 130, 0.01);
}

static void the_player_chooses_between_the_true_delay_and_their_feel(void **state)
{
    app *ui = *state;
    go_to_step(ui, STEP_SOUND);
    play(ui, HEARD);
    window_inspect(ui, "sound-heard");
    window_click(ui, "Keep the true delay");
    assert_near(flow_profile(&ui->flow).audio.ms, 130, 2);
    PRESS_KEYS(ui, SDLK_TAB);
    play(ui, HEARD);
    window_inspect(ui, "check-habit");
    window_click(ui, "Use my own feel");
    assert_near(flow_profile(&ui->flow).audio.ms, 70, 6);
}

static void set_mouse(app *ui, SDL_Point at, bool down)
{
    window_send(ui, (SDL_Event){.button = {down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                           .windowID = SDL_GetWindowID(ui->window.screen.window),
                                           .button = SDL_BUTTON_LEFT, .state = down, .x = at.x,
                                           .y = at.y}});
}

static void the_wheel_a_drag_and_a_held_button_turn_the_dial(void **state)
{
    app *ui = *state;
    start_from(ui, 130, 40);
    go_to_step(ui, STEP_DIAL);
    window_inspect(ui, "dial-ready");
    PRESS_KEYS(ui, SDLK_SPACE);
    begin(ui);
    window_send(ui, (SDL_Event){.wheel = {SDL_MOUSEWHEEL, .y = 1}});
    assert_shows(ui, "+91 ms");
    set_mouse(ui, (SDL_Point){400, 300}, true);
    window_move_mouse(ui, (SDL_Point){518, 300}, SDL_BUTTON_LMASK);
    set_mouse(ui, (SDL_Point){518, 300}, false);
    window_move_mouse(ui, (SDL_Point){100, 300}, 0);
    assert_shows(ui, "+130 ms");
    window_inspect(ui, "dial-running");

    window_click(ui, "Mark it");
    SDL_Point arrow = window_place_of(ui, "−1 ms");
    set_mouse(ui, arrow, true);
    while (ui->flow.dial.ms > 125 && ui->window.input.held) {
        ui->window.input.repeat_ns = 0;
        window_settle(ui);
    }
    set_mouse(ui, arrow, false);
    assert_true(ui->flow.dial.ms <= 125 && !ui->window.input.held);
    window_click(ui, "Mark it");
    assert_int_equal(flow_profile(&ui->flow).video.method, THOCK_METHOD_DIAL);
    window_inspect(ui, "dial-result");
    window_click(ui, "Keep what I had");
    assert_true(ui->page.current == &result_page && !app_has_new_offsets(ui));
}

static void a_lost_output_can_be_opened_again_or_changed(void **state)
{
    app *ui = *state;
    go_to_step(ui, STEP_CHECK);
    PRESS_KEYS(ui, SDLK_SPACE);
    begin(ui);
    calibrator_close(&ui->sound);
    thock_set_error(&ui->output.trouble, THOCK_DEVICE_LOST, "The earbuds have gone.");
    window_settle(ui);
    window_inspect(ui, "sound-stopped");
    PRESS(ui, PAD_A);
    begin(ui);
    window_inspect(ui, "check-running");
    calibrator_close(&ui->sound);
    PRESS(ui, PAD_X);
    assert_ptr_equal(ui->page.current, &output_page);
}

static void the_streams_warnings_reach_the_steps(void **state)
{
    app *ui = *state;
    go_to_step(ui, STEP_SOUND);
    THOCK_NOTIFY_WITH(&ui->sound.notices, NOTICE_BUFFER_RAISED, .number = {40});
    const char *warning = notice_said(&ui->sound.notices, 0);
    window_settle(ui);
    assert_shows(ui, warning);
    window_inspect(ui, "sound-ready-warned");
    play(ui,
         (simulated_player){.sound_ms = 220, .sd_ms = 20, .microphone = {.sample_rate = 16000}});
    assert_shows(ui, warning);
    assert_shows(ui, "permission");
    window_inspect(ui, "sound-warned");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_guitar_taps_with_its_strum_bar_alone),
        WINDOW_TEST(a_single_step_takes_any_free_key_and_learns_a_controllers_button),
        WINDOW_TEST(two_keys_tap_in_turn),
        WINDOW_TEST(the_check_judges_each_hit_and_always_offers_what_is_left),
        WINDOW_TEST(no_run_of_red_frets_loses_a_result),
        WINDOW_TEST(a_wired_output_is_called_fine_and_a_failure_gets_no_tick),
        WINDOW_TEST(a_failed_check_offers_what_is_left_or_the_sound_step),
        WINDOW_TEST(the_player_chooses_between_the_true_delay_and_their_feel),
        WINDOW_TEST(the_wheel_a_drag_and_a_held_button_turn_the_dial),
        WINDOW_TEST(the_streams_warnings_reach_the_steps),
        WINDOW_TEST(a_lost_output_can_be_opened_again_or_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
