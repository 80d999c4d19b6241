/* Keyboard, mouse, touch and controllers, turned into one kind of event. */
#ifndef UI_SCREEN_WINDOW_INPUT_H
#define UI_SCREEN_WINDOW_INPUT_H

#include <SDL.h>
#include <stdbool.h>

#include "ui/screen/draw/geometry.h"
#include "ui/screen/window/action.h"

typedef enum {
    SOURCE_WINDOW,
    SOURCE_KEYBOARD,
    SOURCE_MOUSE,
    SOURCE_TOUCH,
    SOURCE_PAD
} input_source;

/* Whether it can be a tap. Any key, button or finger with no other job can. */
typedef enum { TAP_NONE, TAP_DOWN, TAP_UP } tap_edge;

typedef struct {
    action does;
    input_source source;
    tap_edge tap;
    int key;     /* tells one tapping key from another */
    int row;     /* the menu row or numbered choice, or NO_ROW */
    bool big;    /* with Shift */
    bool placed; /* a pointer's press or move, which a target under it gives a meaning */
    point at;    /* from 0 to 1 across the window */
    int64_t stamp_ns;
    const char *device; /* its name, valid while the event is handled */
    char text[SDL_TEXTINPUTEVENT_TEXT_SIZE];
} input_event;

/* {0} is ready. A controller's held direction repeats here, as a key's does in the system. */
typedef struct {
    action stick[2]; /* where each axis of the left stick leans */
    bool trigger_down[2];
    action held;
    int64_t repeat_ns;
} input_state;

/* False if `raw` means nothing to us. Opens and closes controllers as they come and go. */
bool input_translate(input_state *state, const SDL_Event *raw, int64_t stamp_ns,
                     input_event *event);

/* True when a held direction is due again. */
bool input_repeat(input_state *state, int64_t now_ns, input_event *event);

/* How far ← or → turns a dial: 1 ms, or 10 with Shift. */
int input_dial_step_ms(const input_event *event);

/* What to print on the key cap, or NULL if that device has no button for it. */
const char *input_key_name(action does, bool on_pad);

#endif
