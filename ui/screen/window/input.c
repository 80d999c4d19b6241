#include "ui/screen/window/input.h"

#include "calib/support/text.h"

static const int64_t REPEAT_AFTER_NS = 400000000;
static const int64_t REPEAT_EVERY_NS = 50000000;

enum {
    NO_BUTTON = SDL_CONTROLLER_BUTTON_INVALID,
    BIG_DIAL_STEP_MS = 10,
    /* Of 32767. The hysteresis keeps a trembling stick from repeating. */
    DEFLECTED_ON = 20000,
    DEFLECTED_OFF = 12000,
    LEAST_MOVE_PX = 4, /* the usual threshold of a drag, which a shaking desk stays below */
    /* Tapping keys are numbered by scancode, and the other devices' follow. */
    FIRST_MOUSE_KEY = SDL_NUM_SCANCODES,
    FIRST_FINGER_KEY = FIRST_MOUSE_KEY + 256,
    FIRST_MIDI_KEY = FIRST_FINGER_KEY + 256,
    FIRST_TRIGGER_KEY = FIRST_MIDI_KEY + 256,
    FIRST_PAD_KEY = FIRST_TRIGGER_KEY + 2,
    FIRST_UNMAPPED_KEY = FIRST_PAD_KEY + 256,
    STRUM_KEY = FIRST_PAD_KEY + SDL_CONTROLLER_BUTTON_DPAD_UP,
};

typedef struct {
    control control;
    SDL_Keycode key;
    int button;
    bool repeats;
    const char *key_name, *button_name;
} binding;

/* A control's first row names it. The last row stands for all that is unbound. */
static const binding BINDINGS[] = {
    {CONTROL_UP, SDLK_UP, SDL_CONTROLLER_BUTTON_DPAD_UP, true, "↑", "↑"},
    {CONTROL_DOWN, SDLK_DOWN, SDL_CONTROLLER_BUTTON_DPAD_DOWN, true, "↓", "↓"},
    {CONTROL_LEFT, SDLK_LEFT, SDL_CONTROLLER_BUTTON_DPAD_LEFT, true, "←", "←"},
    {CONTROL_RIGHT, SDLK_RIGHT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, true, "→", "→"},
    {CONTROL_CONFIRM, SDLK_RETURN, SDL_CONTROLLER_BUTTON_A, false, "Enter", "A"},
    {CONTROL_CONFIRM, SDLK_KP_ENTER, NO_BUTTON, false, NULL, NULL},
    {CONTROL_BACK, SDLK_ESCAPE, SDL_CONTROLLER_BUTTON_B, false, "Esc", "B"},
    {CONTROL_SPACE, SDLK_SPACE, NO_BUTTON, false, "Space", "A"},
    {CONTROL_R, SDLK_r, SDL_CONTROLLER_BUTTON_X, false, "R", "X"},
    {CONTROL_TAB, SDLK_TAB, SDL_CONTROLLER_BUTTON_Y, false, "Tab", "Y"},
    {CONTROL_P, SDLK_p, SDL_CONTROLLER_BUTTON_START, false, "P", "Start"},
    {CONTROL_C, SDLK_c, SDL_CONTROLLER_BUTTON_LEFTSHOULDER, false, "C", "LB"},
    {CONTROL_S, SDLK_s, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, false, "S", "RB"},
    {CONTROL_NUMBER, SDLK_1, NO_BUTTON, false, "1–4", "↑ ↓"},
    {CONTROL_ERASE, SDLK_BACKSPACE, NO_BUTTON, true, "Backspace", NULL},
    {CONTROL_QUIETER, SDLK_MINUS, NO_BUTTON, true, "−", NULL},
    {CONTROL_QUIETER, SDLK_KP_MINUS, NO_BUTTON, true, NULL, NULL},
    {CONTROL_LOUDER, SDLK_PLUS, NO_BUTTON, true, "+", NULL},
    {CONTROL_LOUDER, SDLK_EQUALS, NO_BUTTON, true, NULL, NULL},
    {CONTROL_LOUDER, SDLK_KP_PLUS, NO_BUTTON, true, NULL, NULL},
    {CONTROL_FULLSCREEN, SDLK_F11, NO_BUTTON, false, "F11", NULL},
    {CONTROL_NONE, SDLK_UNKNOWN, NO_BUTTON, false, NULL, NULL},
};

/* Where they are not the letters above. A guitar's frets and a kit's pads are mapped by colour. An
 * unmapped instrument's colours are in no known order, so its buttons go by their numbers. */
static const char *const BUTTON_NAMES[SDL_CONTROLLER_BUTTON_MAX][PAD_MARKINGS] = {
    [SDL_CONTROLLER_BUTTON_A] = {NULL, "Cross", "Green", "Button 1"},
    [SDL_CONTROLLER_BUTTON_B] = {NULL, "Circle", "Red", "Button 2"},
    [SDL_CONTROLLER_BUTTON_X] = {NULL, "Square", "Blue", "Button 3"},
    [SDL_CONTROLLER_BUTTON_Y] = {NULL, "Triangle", "Yellow", "Button 4"},
    [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = {NULL, "L1", "Orange"},
    [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = {NULL, "R1"},
};

static const binding *binding_of_button(int button)
{
    const binding *bound = BINDINGS;
    while (bound->control && bound->button != button)
        bound++;
    return bound;
}

static void set_tap(input_event *event, int key, bool down)
{
    event->key = key;
    event->tap = down ? TAP_DOWN : TAP_UP;
}

static void read_key(const SDL_KeyboardEvent *raw, input_event *event)
{
    SDL_Keysym key = raw->keysym;
    const binding *bound = BINDINGS;
    while (bound->control && bound->key != key.sym)
        bound++;
    bool down = raw->state == SDL_PRESSED;
    bool is_modifier = key.scancode >= SDL_SCANCODE_LCTRL && key.scancode <= SDL_SCANCODE_RGUI;
    event->source = SOURCE_KEYBOARD;
    event->device = "keyboard";
    event->big = (key.mod & KMOD_SHIFT) != 0;
    if (raw->repeat && !bound->repeats)
        return;
    if (key.mod & (KMOD_LALT | KMOD_CTRL | KMOD_GUI)) {
        /* These belong to the desktop: Alt+Tab must not skip a step. */
        if (down && bound->control == CONTROL_CONFIRM && key.mod & KMOD_LALT)
            event->control = CONTROL_FULLSCREEN;
        return;
    }
    if (!raw->repeat && !is_modifier)
        set_tap(event, (int)key.scancode, down);
    if (down)
        event->control = bound->control;
    /* By position, since some layouts need Shift for a digit. */
    if (down && !raw->repeat && key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_4) {
        event->control = CONTROL_NUMBER;
        event->row = (int)key.scancode - SDL_SCANCODE_1;
    }
}

static void place_mouse(input_event *event, Uint32 window_id, int x, int y)
{
    int width = 1;
    int height = 1;
    SDL_Window *window = SDL_GetWindowFromID(window_id);
    if (window)
        SDL_GetWindowSize(window, &width, &height);
    event->source = SOURCE_MOUSE;
    event->device = "mouse";
    event->at = (point){(double)x / width, (double)y / height};
}

/* A mouse takes the focus only by moving. SDL also reports one that lies where the window opens. */
static bool mouse_has_moved(input_state *state, SDL_Point to)
{
    int distance_px = SDL_abs(to.x - state->pointer.x) + SDL_abs(to.y - state->pointer.y);
    bool has_moved = state->knows_pointer && distance_px >= LEAST_MOVE_PX;
    if (has_moved || !state->knows_pointer)
        state->pointer = to;
    state->knows_pointer = true;
    return has_moved;
}

static void read_pointer(input_state *state, const SDL_Event *raw, input_event *event)
{
    if (raw->type == SDL_MOUSEMOTION) {
        place_mouse(event, raw->motion.windowID, raw->motion.x, raw->motion.y);
        event->dragging = (raw->motion.state & SDL_BUTTON_LMASK) != 0;
        if (mouse_has_moved(state, (SDL_Point){raw->motion.x, raw->motion.y}) || event->dragging)
            event->control = CONTROL_POINT;
    } else if (raw->type == SDL_FINGERMOTION) {
        event->source = SOURCE_TOUCH;
        event->at = (point){raw->tfinger.x, raw->tfinger.y};
        event->control = CONTROL_POINT;
        event->dragging = true;
    } else if (raw->type == SDL_FINGERDOWN || raw->type == SDL_FINGERUP) {
        event->source = SOURCE_TOUCH;
        event->device = "touch screen";
        event->at = (point){raw->tfinger.x, raw->tfinger.y};
        set_tap(event, FIRST_FINGER_KEY + (Uint8)raw->tfinger.fingerId,
                raw->type == SDL_FINGERDOWN);
    } else {
        place_mouse(event, raw->button.windowID, raw->button.x, raw->button.y);
        set_tap(event, FIRST_MOUSE_KEY + raw->button.button, raw->button.state == SDL_PRESSED);
    }
    event->placed = event->tap != TAP_UP;
    if (event->tap == TAP_UP)
        state->held = CONTROL_NONE;
}

static void hold(input_state *state, control direction, input_event *event)
{
    event->control = state->held = direction;
    state->repeat_ns = event->stamp_ns + REPEAT_AFTER_NS;
}

static void name_pad(input_state *state, input_event *event, SDL_JoystickID id)
{
    SDL_Joystick *stick = SDL_JoystickFromInstanceID(id);
    const char *name = stick ? SDL_JoystickName(stick) : NULL;
    event->source = SOURCE_PAD;
    event->device = name ? name : "controller";

    /* Only Windows tells an instrument's type. */
    SDL_JoystickType type = stick ? SDL_JoystickGetType(stick) : SDL_JOYSTICK_TYPE_UNKNOWN;
    state->is_drum_kit =
        type == SDL_JOYSTICK_TYPE_DRUM_KIT || thock_contains_ignoring_case(event->device, "drum");
    state->is_guitar =
        !state->is_drum_kit &&
        (type == SDL_JOYSTICK_TYPE_GUITAR || thock_contains_ignoring_case(event->device, "guitar"));
    SDL_GameController *mapped = SDL_GameControllerFromInstanceID(id);
    SDL_GameControllerType make =
        mapped ? SDL_GameControllerGetType(mapped) : SDL_CONTROLLER_TYPE_UNKNOWN;
    bool has_shapes = make == SDL_CONTROLLER_TYPE_PS3 || make == SDL_CONTROLLER_TYPE_PS4 ||
                      make == SDL_CONTROLLER_TYPE_PS5;
    state->markings = stick && !mapped                         ? PAD_NUMBERS
                      : state->is_guitar || state->is_drum_kit ? PAD_COLOURS
                      : has_shapes                             ? PAD_SHAPES
                                                               : PAD_LETTERS;
}

static void read_button(input_state *state, int button, bool down, input_event *event)
{
    const binding *bound = binding_of_button(button);
    /* A guitar's strum bar is the pad's up and down. A kit's cymbals send those beside a pad. */
    bool is_strum =
        button == SDL_CONTROLLER_BUTTON_DPAD_UP || button == SDL_CONTROLLER_BUTTON_DPAD_DOWN;
    if (!is_strum || !state->is_drum_kit)
        set_tap(event, is_strum ? STRUM_KEY : FIRST_PAD_KEY + button, down);
    if (bound->repeats)
        hold(state, down ? bound->control : CONTROL_NONE, event);
    else if (down)
        event->control = bound->control;
}

static void read_axis(input_state *state, const SDL_ControllerAxisEvent *raw, input_event *event)
{
    static const control DIRECTIONS[2][2] = {{CONTROL_LEFT, CONTROL_RIGHT},
                                             {CONTROL_UP, CONTROL_DOWN}};
    int deflection = SDL_abs(raw->value);
    if (raw->axis == SDL_CONTROLLER_AXIS_LEFTX || raw->axis == SDL_CONTROLLER_AXIS_LEFTY) {
        control *was = &state->stick[raw->axis];
        control now = deflection > (*was ? DEFLECTED_OFF : DEFLECTED_ON)
                          ? DIRECTIONS[raw->axis][raw->value > 0]
                          : CONTROL_NONE;
        if (now != *was)
            hold(state, now, event);
        *was = now;
    } else if (raw->axis == SDL_CONTROLLER_AXIS_TRIGGERLEFT ||
               raw->axis == SDL_CONTROLLER_AXIS_TRIGGERRIGHT) {
        int side = raw->axis - SDL_CONTROLLER_AXIS_TRIGGERLEFT;
        bool down = deflection > (state->trigger_down[side] ? DEFLECTED_OFF : DEFLECTED_ON);
        if (down != state->trigger_down[side])
            set_tap(event, FIRST_TRIGGER_KEY + side, down);
        state->trigger_down[side] = down;
    }
}

/* A strum bar with no mapping is a hat. A diagonal changes nothing. */
static void read_hat(input_state *state, Uint8 position, input_event *event)
{
    static const int BUTTONS[] = {[SDL_HAT_UP] = SDL_CONTROLLER_BUTTON_DPAD_UP,
                                  [SDL_HAT_RIGHT] = SDL_CONTROLLER_BUTTON_DPAD_RIGHT,
                                  [SDL_HAT_DOWN] = SDL_CONTROLLER_BUTTON_DPAD_DOWN,
                                  [SDL_HAT_LEFT] = SDL_CONTROLLER_BUTTON_DPAD_LEFT};
    if (position == SDL_HAT_CENTERED && state->hat_button) {
        read_button(state, state->hat_button, false, event);
        state->hat_button = 0;
    } else if (position < SDL_arraysize(BUTTONS) && BUTTONS[position]) {
        state->hat_button = BUTTONS[position];
        read_button(state, state->hat_button, true, event);
    }
}

/* Drums, guitars and dance mats often have no controller mapping. Their first buttons stand in
 * for A, B, X and Y, and their hat for the arrows. */
static void read_joystick(input_state *state, const SDL_Event *raw, input_event *event)
{
    if (SDL_GameControllerFromInstanceID(raw->jbutton.which))
        return;
    name_pad(state, event, raw->jbutton.which);
    bool down = raw->jbutton.state == SDL_PRESSED;
    if (raw->type == SDL_JOYHATMOTION)
        read_hat(state, raw->jhat.value, event);
    else if (raw->jbutton.button <= SDL_CONTROLLER_BUTTON_Y)
        read_button(state, raw->jbutton.button, down, event);
    else
        set_tap(event, FIRST_UNMAPPED_KEY + raw->jbutton.button, down);
}

static void plug(input_state *state, const SDL_Event *raw)
{
    int which = raw->jdevice.which; /* an index when added, an id when removed */
    if (raw->type == SDL_JOYDEVICEADDED) {
        if (!SDL_GameControllerOpen(which))
            SDL_JoystickOpen(which);
        return;
    }
    *state = (input_state){.midi = state->midi};
    if (SDL_GameControllerFromInstanceID(which))
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(which));
    else if (SDL_JoystickFromInstanceID(which))
        SDL_JoystickClose(SDL_JoystickFromInstanceID(which));
}

static control window_control(const SDL_WindowEvent *raw)
{
    static const control CONTROLS[] = {[SDL_WINDOWEVENT_FOCUS_LOST] = CONTROL_FOCUS_LOST,
                                       [SDL_WINDOWEVENT_FOCUS_GAINED] = CONTROL_FOCUS_GAINED,
                                       [SDL_WINDOWEVENT_EXPOSED] = CONTROL_REPAINT,
                                       [SDL_WINDOWEVENT_SIZE_CHANGED] = CONTROL_REPAINT,
                                       [SDL_WINDOWEVENT_DISPLAY_CHANGED] = CONTROL_NEW_DISPLAY};
    return raw->event < SDL_arraysize(CONTROLS) ? CONTROLS[raw->event] : CONTROL_NONE;
}

bool input_translate(input_state *state, const SDL_Event *raw, int64_t stamp_ns, input_event *event)
{
    *event = (input_event){.row = NO_ROW, .stamp_ns = stamp_ns};
    switch (raw->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        read_key(&raw->key, event);
        break;
    case SDL_TEXTINPUT:
        event->control = CONTROL_TYPE;
        SDL_strlcpy(event->text, raw->text.text, sizeof event->text);
        break;
    case SDL_MOUSEMOTION:
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
    case SDL_FINGERDOWN:
    case SDL_FINGERUP:
    case SDL_FINGERMOTION:
        read_pointer(state, raw, event);
        break;
    case SDL_MOUSEWHEEL:
        if (raw->wheel.y != 0)
            event->control = raw->wheel.y > 0 ? CONTROL_UP : CONTROL_DOWN;
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        name_pad(state, event, raw->cbutton.which);
        read_button(state, raw->cbutton.button, raw->cbutton.state == SDL_PRESSED, event);
        break;
    case SDL_CONTROLLERAXISMOTION:
        name_pad(state, event, raw->caxis.which);
        read_axis(state, &raw->caxis, event);
        break;
    case SDL_JOYBUTTONDOWN:
    case SDL_JOYBUTTONUP:
    case SDL_JOYHATMOTION:
        read_joystick(state, raw, event);
        break;
    case SDL_JOYDEVICEADDED:
    case SDL_JOYDEVICEREMOVED:
        plug(state, raw);
        break;
    case SDL_WINDOWEVENT:
        event->control = window_control(&raw->window);
        state->knows_pointer = false; /* the window may have moved or grown beneath it */
        if (event->control == CONTROL_FOCUS_LOST)
            state->held = CONTROL_NONE; /* its release will go to another window */
        break;
    case SDL_RENDER_DEVICE_RESET:
        event->control = CONTROL_REPAINT;
        break;
    case SDL_QUIT:
        event->control = CONTROL_QUIT;
        break;
    default:
        break;
    }
    bool means_something = event->control != CONTROL_NONE || event->tap != TAP_NONE;
    if (means_something && event->source != SOURCE_WINDOW && event->control != CONTROL_POINT)
        state->latest = event->source;
    return means_something;
}

bool input_repeat(input_state *state, int64_t now_ns, input_event *event)
{
    if (state->held == CONTROL_NONE || now_ns < state->repeat_ns)
        return false;
    state->repeat_ns = now_ns + REPEAT_EVERY_NS;
    *event = (input_event){.control = state->held, .row = NO_ROW, .stamp_ns = now_ns};
    return true;
}

void input_hold(input_state *state, const input_event *press)
{
    state->held = press->control;
    state->repeat_ns = press->stamp_ns + REPEAT_AFTER_NS;
}

bool input_take_note(input_state *state, bool in_use, input_event *event)
{
    if (!state->midi)
        state->midi = midi_create();
    midi_listen(state->midi, in_use);
    if (!midi_take_note(state->midi, &state->note))
        return false;
    state->latest = SOURCE_MIDI;
    *event = (input_event){.source = SOURCE_MIDI,
                           .tap = TAP_DOWN,
                           .key = FIRST_MIDI_KEY + state->note.pitch,
                           .row = NO_ROW,
                           .stamp_ns = state->note.at_ns,
                           .device = state->note.port};
    return true;
}

void input_close(input_state *state)
{
    midi_destroy(state->midi);
    state->midi = NULL;
}

static int button_id(const input_event *event)
{
    return event->source == SOURCE_TOUCH  ? FIRST_FINGER_KEY
           : event->source == SOURCE_MIDI ? FIRST_MIDI_KEY
                                          : event->key;
}

static const char *pad_button_name(const input_state *state, int button)
{
    bool is_listed = button >= 0 && button < SDL_CONTROLLER_BUTTON_MAX;
    return is_listed ? BUTTON_NAMES[button][state->markings] : NULL;
}

static const char *known_name(const input_state *state, const input_event *event)
{
    if (event->source == SOURCE_KEYBOARD)
        return SDL_GetKeyName(SDL_GetKeyFromScancode((SDL_Scancode)event->key));
    if (event->source == SOURCE_TOUCH)
        return "Touch";
    if (event->source == SOURCE_MIDI)
        return "Any pad or note";
    if (event->source == SOURCE_MOUSE)
        return event->key == FIRST_MOUSE_KEY + SDL_BUTTON_LEFT    ? "Left click"
               : event->key == FIRST_MOUSE_KEY + SDL_BUTTON_RIGHT ? "Right click"
                                                                  : "Mouse button";
    if (event->key < FIRST_PAD_KEY)
        return event->key == FIRST_TRIGGER_KEY ? "Left trigger" : "Right trigger";
    if (event->key == STRUM_KEY)
        return "Strum";
    const char *name = pad_button_name(state, event->key - FIRST_PAD_KEY);
    return name ? name : binding_of_button(event->key - FIRST_PAD_KEY)->button_name;
}

static tap_button button_of(const input_state *state, const input_event *event)
{
    tap_button button = {button_id(event), ""};
    const char *name = known_name(state, event);
    int first_key = event->key >= FIRST_UNMAPPED_KEY ? FIRST_UNMAPPED_KEY
                    : event->key >= FIRST_PAD_KEY    ? FIRST_PAD_KEY
                                                     : 0;
    if (name && *name)
        SDL_utf8strlcpy(button.name, name, sizeof button.name);
    else
        SDL_snprintf(button.name, sizeof button.name, "Button %d", event->key - first_key + 1);
    return button;
}

bool input_choose_button(const input_state *state, tap_choice *choice, const input_event *event)
{
    bool is_on_pad = event->source == SOURCE_PAD, is_strum = event->key == STRUM_KEY;
    if (event->tap != TAP_DOWN || (is_on_pad && state->is_guitar && !is_strum))
        return false;
    bool again = input_is_tap(event, &choice->latest);
    if (is_strum)
        again = choice->strums++ > 0;
    else if (is_on_pad)
        again = event->key == choice->latest.id ||
                (event->key == choice->earlier_id && choice->strums == 0);
    choice->earlier_id = choice->latest.id;
    choice->latest = button_of(state, event);
    return again;
}

bool input_is_button(const input_event *event, const tap_button *button)
{
    return event->tap != TAP_NONE && button->id != NO_TAP_BUTTON && button_id(event) == button->id;
}

bool input_is_tap(const input_event *event, const tap_button *button)
{
    if (input_is_strum(button))
        return input_is_button(event, button);
    return event->tap != TAP_NONE && button->id != NO_TAP_BUTTON &&
           (event->source == SOURCE_PAD) == (button->id >= FIRST_TRIGGER_KEY);
}

bool input_is_strum(const tap_button *button)
{
    return button->id == STRUM_KEY;
}

int input_dial_step_ms(const input_event *event)
{
    int step_ms = event->big ? BIG_DIAL_STEP_MS : 1;
    return event->control == CONTROL_LEFT ? -step_ms : step_ms;
}

const char *input_key_name(const input_state *state, control key)
{
    const binding *bound = BINDINGS;
    while (bound->control && bound->control != key)
        bound++;
    if (state->latest != SOURCE_PAD)
        return bound->key_name;
    const char *name =
        pad_button_name(state, key == CONTROL_SPACE ? SDL_CONTROLLER_BUTTON_A : bound->button);
    /* An unmapped controller has only the four, and its hat. */
    bool is_absent = state->markings == PAD_NUMBERS && bound->button > SDL_CONTROLLER_BUTTON_Y &&
                     !bound->repeats;
    return name ? name : is_absent ? bound->key_name : bound->button_name;
}
