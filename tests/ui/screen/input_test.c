#include "calib/support/array.h"
#include "calib/support/units.h"
#include "tests/support/test.h"
#include "ui/screen/window/input.h"

static input_event translate(input_state *input, SDL_Event raw)
{
    input_event event;
    input_translate(input, &raw, NS_PER_S, &event);
    return event;
}

static input_event key(SDL_Keycode code, SDL_Scancode place, Uint16 modifiers, bool repeat)
{
    SDL_KeyboardEvent raw = {.type = SDL_KEYDOWN,
                             .state = SDL_PRESSED,
                             .repeat = repeat,
                             .keysym = {.sym = code, .scancode = place, .mod = modifiers}};
    return translate(&(input_state){0}, (SDL_Event){.key = raw});
}

static input_event lean(input_state *input, SDL_GameControllerAxis axis, Sint16 value)
{
    SDL_ControllerAxisEvent raw = {
        .type = SDL_CONTROLLERAXISMOTION, .axis = (Uint8)axis, .value = value};
    return translate(input, (SDL_Event){.caxis = raw});
}

static void a_held_key_is_one_tap_but_keeps_turning_the_dial(void **state)
{
    (void)state;
    assert_int_equal(key(SDLK_SPACE, SDL_SCANCODE_SPACE, 0, false).tap, TAP_DOWN);
    input_event again = key(SDLK_SPACE, SDL_SCANCODE_SPACE, 0, true);
    assert_true(again.tap == TAP_NONE && again.control == CONTROL_NONE);
    input_event arrow = key(SDLK_LEFT, SDL_SCANCODE_LEFT, KMOD_RSHIFT, true);
    assert_true(arrow.tap == TAP_NONE && input_dial_step_ms(&arrow) == -10);
}

static void keys_mean_what_the_screen_says(void **state)
{
    (void)state;
    assert_int_equal(key(SDLK_j, SDL_SCANCODE_J, 0, false).tap, TAP_DOWN);
    assert_int_equal(key(SDLK_LSHIFT, SDL_SCANCODE_LSHIFT, KMOD_LSHIFT, false).tap, TAP_NONE);
    assert_int_equal(key(SDLK_TAB, SDL_SCANCODE_TAB, 0, false).control, CONTROL_TAB);
    assert_int_equal(key(SDLK_TAB, SDL_SCANCODE_TAB, KMOD_LALT, false).control, CONTROL_NONE);
    assert_int_equal(key(SDLK_RETURN, SDL_SCANCODE_RETURN, KMOD_LALT, false).control,
                     CONTROL_FULLSCREEN);
    input_event french_three = key(SDLK_QUOTEDBL, SDL_SCANCODE_3, 0, false);
    assert_true(french_three.control == CONTROL_NUMBER && french_three.row == 2);
}

static void a_trembling_stick_moves_once_and_a_held_one_repeats(void **state)
{
    (void)state;
    input_state input = {0};
    input_event event;
    assert_int_equal(lean(&input, SDL_CONTROLLER_AXIS_LEFTY, 21000).control, CONTROL_DOWN);
    assert_int_equal(lean(&input, SDL_CONTROLLER_AXIS_LEFTY, 19000).control, CONTROL_NONE);
    assert_int_equal(lean(&input, SDL_CONTROLLER_AXIS_LEFTY, 21000).control, CONTROL_NONE);
    assert_false(input_repeat(&input, NS_PER_S + 100 * NS_PER_MS, &event));
    assert_true(input_repeat(&input, 2 * NS_PER_S, &event) && event.control == CONTROL_DOWN);
    lean(&input, SDL_CONTROLLER_AXIS_LEFTY, 0);
    assert_false(input_repeat(&input, 3 * NS_PER_S, &event));
}

static void fingers_mouse_buttons_and_triggers_tap(void **state)
{
    (void)state;
    input_state input = {0};
    input_event taps[] = {
        translate(&input, (SDL_Event){.tfinger = {.type = SDL_FINGERDOWN, .fingerId = 1}}),
        translate(&input, (SDL_Event){.tfinger = {.type = SDL_FINGERDOWN, .fingerId = 2}}),
        translate(&input,
                  (SDL_Event){.button = {SDL_MOUSEBUTTONDOWN, .button = 1, .state = SDL_PRESSED}}),
        lean(&input, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 30000),
    };
    for (size_t index = 0; index < THOCK_COUNT(taps); index++) {
        assert_true(taps[index].tap == TAP_DOWN && taps[index].stamp_ns == NS_PER_S);
        for (size_t other = 0; other < index; other++)
            assert_int_not_equal(taps[index].key, taps[other].key);
    }
    assert_int_equal(lean(&input, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 0).tap, TAP_UP);
}

static input_event first_tap_in_the_queue(input_state *input)
{
    SDL_Event raw;
    input_event event;
    input_event tap = {0};
    while (SDL_PollEvent(&raw)) {
        if (input_translate(input, &raw, 0, &event) && event.tap != TAP_NONE) {
            assert_int_equal(tap.tap, TAP_NONE); /* one press is not also a joystick's */
            tap = event;
        }
    }
    return tap;
}

static void a_controller_plugged_in_later_works(void **state)
{
    (void)state;
    input_state input = {0};
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 2,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
    first_tap_in_the_queue(&input);
    SDL_JoystickID id = SDL_JoystickGetDeviceInstanceID(index);
    assert_non_null(SDL_JoystickFromInstanceID(id));

    SDL_JoystickSetVirtualButton(SDL_JoystickFromInstanceID(id), SDL_CONTROLLER_BUTTON_A, 1);
    input_event press = first_tap_in_the_queue(&input);
    assert_true(press.control == CONTROL_CONFIRM && press.source == SOURCE_PAD);

    SDL_JoystickDetachVirtual(index);
    first_tap_in_the_queue(&input);
    assert_null(SDL_JoystickFromInstanceID(id));
    SDL_Quit();
}

static void hints_name_a_guitars_frets_and_only_its_strum_is_chosen(void **state)
{
    (void)state;
    input_state input = {0};
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    int index = SDL_JoystickAttachVirtualEx(
        &(SDL_VirtualJoystickDesc){.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
                                   .type = SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                   .nbuttons = SDL_CONTROLLER_BUTTON_MAX,
                                   .name = "Rock Guitar"});
    first_tap_in_the_queue(&input);
    SDL_Joystick *guitar = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
    static const int BUTTONS[] = {SDL_CONTROLLER_BUTTON_B, SDL_CONTROLLER_BUTTON_B,
                                  SDL_CONTROLLER_BUTTON_DPAD_DOWN, SDL_CONTROLLER_BUTTON_A,
                                  SDL_CONTROLLER_BUTTON_DPAD_UP};
    tap_choice choice = {0};
    for (size_t i = 0; i < THOCK_COUNT(BUTTONS); i++) {
        SDL_JoystickSetVirtualButton(guitar, BUTTONS[i], 1);
        input_event press = first_tap_in_the_queue(&input);
        assert_int_equal(input_choose_button(&input, &choice, &press), i == 4);
        SDL_JoystickSetVirtualButton(guitar, BUTTONS[i], 0);
        first_tap_in_the_queue(&input);
    }
    assert_true(input_is_strum(&choice.latest));
    assert_string_equal(input_key_name(&input, CONTROL_CONFIRM), "Green");
    assert_string_equal(input_key_name(&input, CONTROL_BACK), "Red");
    SDL_Quit();
}

static void a_controllers_pads_tap_in_turn(void **state)
{
    (void)state;
    input_state input = {0};
    tap_choice choice = {0};
    input_event presses[3];
    for (int i = 0; i < 3; i++) {
        presses[i] = translate(
            &input, (SDL_Event){.cbutton = {SDL_CONTROLLERBUTTONDOWN, .which = -1,
                                            .button = (Uint8)(i % 2), .state = SDL_PRESSED}});
        assert_int_equal(input_choose_button(&input, &choice, &presses[i]), i == 2);
    }
    assert_true(input_is_tap(&presses[0], &choice.latest) &&
                input_is_tap(&presses[1], &choice.latest));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_key_is_one_tap_but_keeps_turning_the_dial),
        cmocka_unit_test(keys_mean_what_the_screen_says),
        cmocka_unit_test(a_trembling_stick_moves_once_and_a_held_one_repeats),
        cmocka_unit_test(fingers_mouse_buttons_and_triggers_tap),
        cmocka_unit_test(a_controller_plugged_in_later_works),
        cmocka_unit_test(hints_name_a_guitars_frets_and_only_its_strum_is_chosen),
        cmocka_unit_test(a_controllers_pads_tap_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
