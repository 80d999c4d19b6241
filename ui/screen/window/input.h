/* Keyboard, mouse, touch, controllers and MIDI, turned into one kind of event. */
#ifndef UI_SCREEN_WINDOW_INPUT_H
#define UI_SCREEN_WINDOW_INPUT_H

#include "measure/midi/midi.h"
#include "ui/screen/draw/event.h"

/* The button that the player chose to tap with. Both ways of a strum bar are one, as are all
 * fingers and all MIDI notes. */
enum { NO_TAP_BUTTON };
typedef struct {
    int id;
    char name[32];
} tap_button;

/* What is printed on a controller's buttons. */
typedef enum { PAD_LETTERS, PAD_SHAPES, PAD_COLOURS, PAD_NUMBERS, PAD_MARKINGS } pad_markings;

/* {0} is ready. A controller's held direction repeats here, as a key's does in the system. */
typedef struct {
    control stick[2]; /* where each axis of the left stick leans */
    bool trigger_down[2];
    int hat_button; /* the arrow that a hat is pressing, or 0 */
    control held;
    int64_t repeat_ns;
    bool knows_pointer;
    SDL_Point pointer;     /* where the mouse last moved to */
    input_source latest;   /* the device that was pressed last, whose buttons the hints name */
    pad_markings markings; /* of the latest controller, as are the next two */
    bool is_guitar, is_drum_kit;
    midi_listener *midi;
    midi_note note;
} input_state;

/* False if `raw` means nothing to us. Opens and closes controllers as they come and go. */
bool input_translate(input_state *state, const SDL_Event *raw, int64_t stamp_ns,
                     input_event *event);

/* True when a held direction is due again. */
bool input_repeat(input_state *state, int64_t now_ns, input_event *event);

/* Makes the action of a pointer's press repeat, until the pointer is let go. */
void input_hold(input_state *state, const input_event *press);

/* The next MIDI note, as a press with no release. The ports are let go while `in_use` is false. */
bool input_take_note(input_state *state, bool in_use, input_event *event);
void input_close(input_state *state);

/* The player chooses by pressing twice. On a controller that takes two strums, whatever frets come
 * between, or one button twice with no strum between. True once choice->latest is chosen. {0} is
 * ready. */
typedef struct {
    tap_button latest;
    int earlier_id, strums;
} tap_choice;

bool input_choose_button(const input_state *state, tap_choice *choice, const input_event *event);

/* Whether the event is a press or a release of that very button. */
bool input_is_button(const input_event *event, const tap_button *button);

/* Whether it taps for a player who chose that button. Buttons may take turns, but for a guitar's.
 */
bool input_is_tap(const input_event *event, const tap_button *button);

/* Whether that button is a strum bar, and the controller's others are therefore frets. */
bool input_is_strum(const tap_button *button);

/* How far ← or → turns a dial: 1 ms, or 10 with Shift. */
int input_dial_step_ms(const input_event *event);

/* What to print on the key cap, or NULL if the latest device has no button for it. */
const char *input_key_name(const input_state *state, control key);

#endif
