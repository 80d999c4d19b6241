/* What the player can ask for, on whichever device. */
#ifndef UI_SCREEN_WINDOW_ACTION_H
#define UI_SCREEN_WINDOW_ACTION_H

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

#endif
