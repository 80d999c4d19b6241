/* What the player can ask of what is drawn, on whichever device. */
#ifndef UI_SCREEN_DRAW_EVENT_H
#define UI_SCREEN_DRAW_EVENT_H

#include "ui/screen/draw/geometry.h"

#include <SDL.h>

typedef enum {
    ACTION_NONE,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_CONFIRM,
    ACTION_BACK,
    ACTION_TAP,
    ACTION_AGAIN,
    ACTION_SKIP,
    ACTION_PAUSE,
    ACTION_COMPARE,
    ACTION_SLOW,
    ACTION_PICK, /* a numbered choice, in `row` */
    ACTION_TYPE,
    ACTION_ERASE,
    ACTION_POINT, /* the pointer moved */
    ACTION_QUIETER,
    ACTION_LOUDER,
    ACTION_FULLSCREEN,
    ACTION_FOCUS_LOST,
    ACTION_FOCUS_GAINED,
    ACTION_REPAINT,
    ACTION_NEW_DISPLAY,
    ACTION_QUIT,
} action;

enum { NO_ROW = -1 };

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
