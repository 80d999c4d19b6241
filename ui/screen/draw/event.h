/* What the player or the desktop did, on whichever device. */
#ifndef UI_SCREEN_DRAW_EVENT_H
#define UI_SCREEN_DRAW_EVENT_H

#include "ui/screen/draw/geometry.h"

#include <SDL.h>

/* A control means nothing by itself: a page's buttons give it an action. A shortcut is named for
 * its key, and window/input.c has its button on a controller. */
typedef enum {
    CONTROL_NONE,
    CONTROL_UP,
    CONTROL_DOWN,
    CONTROL_LEFT,
    CONTROL_RIGHT,
    CONTROL_CONFIRM,
    CONTROL_BACK,
    CONTROL_SPACE,
    CONTROL_R,
    CONTROL_TAB,
    CONTROL_P,
    CONTROL_C,
    CONTROL_S,
    CONTROL_NUMBER, /* a numbered choice, in `row` */
    CONTROL_TYPE,
    CONTROL_ERASE,
    CONTROL_POINT, /* the pointer moved */
    CONTROL_QUIETER,
    CONTROL_LOUDER,
    CONTROL_FULLSCREEN,
    CONTROL_FOCUS_LOST,
    CONTROL_FOCUS_GAINED,
    CONTROL_REPAINT,
    CONTROL_NEW_DISPLAY,
    CONTROL_QUIT,
} control;

enum { NO_ROW = -1 };

typedef enum {
    SOURCE_WINDOW,
    SOURCE_KEYBOARD,
    SOURCE_MOUSE,
    SOURCE_TOUCH,
    SOURCE_PAD,
    SOURCE_MIDI
} input_source;

/* Whether it can be a tap. Any key, button or finger with no other job can. */
typedef enum { TAP_NONE, TAP_DOWN, TAP_UP } tap_edge;

typedef struct {
    control control;
    input_source source;
    tap_edge tap;
    int key;       /* tells one tapping key from another */
    int row;       /* the menu row or numbered choice, or NO_ROW */
    bool big;      /* with Shift */
    bool placed;   /* a pointer's press or move, which a target under it gives a meaning */
    bool dragging; /* the pointer moved while it was pressed */
    point at;      /* from 0 to 1 across the window */
    int64_t stamp_ns;
    const char *device; /* its name, valid while the event is handled */
    char text[SDL_TEXTINPUTEVENT_TEXT_SIZE];
} input_event;

#endif
