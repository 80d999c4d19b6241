/* Keyboard, mouse, touch and controllers, turned into one kind of event. */
#ifndef UI_SCREEN_WINDOW_INPUT_H
#define UI_SCREEN_WINDOW_INPUT_H

#include "ui/screen/draw/event.h"

/* The one button that the player taps with. Both ways of a strum bar are one, as are all fingers.
 */
enum { NO_TAP_BUTTON };
typedef struct {
    int id;
    char name[32];
} tap_button;

/* {0} is ready. A controller's held direction repeats here, as a key's does in the system. */
typedef struct {
    control stick[2]; /* where each axis of the left stick leans */
    bool trigger_down[2];
    int hat_button; /* the arrow that a hat is pressing, or 0 */
    control held;
    int64_t repeat_ns;
    input_source latest; /* the device that was pressed last, whose buttons the hints name */
} input_state;

/* False if `raw` means nothing to us. Opens and closes controllers as they come and go. */
bool input_translate(input_state *state, const SDL_Event *raw, int64_t stamp_ns,
                     input_event *event);

/* True when a held direction is due again. */
bool input_repeat(input_state *state, int64_t now_ns, input_event *event);

/* Makes the action of a pointer's press repeat, until the pointer is let go. */
void input_hold(input_state *state, const input_event *press);

/* The player chooses a button by pressing it twice running, or by strumming twice, whatever frets
 * come between. True once choice->latest is chosen. {0} is ready. */
typedef struct {
    tap_button latest;
    int strums;
} tap_choice;

bool input_choose_button(tap_choice *choice, const input_event *event);

/* Whether the event is a press or a release of that button. */
bool input_is_button(const input_event *event, const tap_button *button);

/* How far ← or → turns a dial: 1 ms, or 10 with Shift. */
int input_dial_step_ms(const input_event *event);

/* What to print on the key cap, or NULL if the latest device has no button for it. */
const char *input_key_name(const input_state *state, control key);

#endif
