/* What the parts of the X11 desktop share. */
#ifndef MEASURE_CAPTURE_X11_LINUX_H
#define MEASURE_CAPTURE_X11_LINUX_H

#include "measure/capture/desktop.h"

#include <X11/Xlib.h>
#include <X11/extensions/XShm.h>
#include <signal.h>

enum { X11_CLICK = 1 }; /* key codes start at 8 */

typedef struct {
    capture_keys named;
    KeyCode codes[CAPTURE_MAX_KEYS], held; /* X11_CLICK for the left button */
    bool is_by_hand, awaits_echo;
    sigset_t usual_signals;
    int input_extension; /* XInput's opcode, once raw presses are noted */
    double last_by_hand_s;
} x11_keys;

typedef struct {
    XShmSegmentInfo memory;
    XImage *image; /* NULL if the window cannot be read */
    int left, top; /* of the part that is on the screen */
    int damage_event;
    double unread_s; /* when the latest frame that is still to be read came; 0: none */
    double next_read_s, cost_s;
} x11_pixels;

struct capture_desktop {
    Display *display;
    bool is_lost;
    Window window;
    game_capture *capture;
    x11_keys keys;
    x11_pixels pixels;
};

enum { X11_MOST_NESTING = 16 };

/* Each is None if there is none. */
Window x11_parent_of(Display *display, Window window);
Window x11_focus_of(Display *display);

thock_status x11_find_keys(capture_desktop *desktop, const capture_keys *keys, thock_error *error);
thock_status x11_prepare_keys(capture_desktop *desktop, bool by_hand, thock_error *error);
void x11_note_key(capture_desktop *desktop, XEvent *event, double now_s);

/* A window that cannot be read gives no pictures, and is no error: its sound can still be timed. */
void x11_start_pixels(capture_desktop *desktop);
void x11_stop_pixels(capture_desktop *desktop);
void x11_note_damage(capture_desktop *desktop, const XEvent *event, double now_s);

/* Reads a new frame if it is time to. Returns when to call again, or infinity. */
double x11_read_pixels(capture_desktop *desktop);

#endif
