#include "tests/support/desktop.h"

#include "calib/os/clock.h"
#include "tests/support/lab.h"
#include "tests/support/test.h"

#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>

enum { TRIES = 1500, TRY_MS = 10, KEY_HELD_MS = 30, TITLE_WORDS = 64, MARKER_MIDDLE_PX = 24 };

static Display *connection;
static Window window;

/* The window may close while it is being watched. */
static int ignore_error(Display *display, XErrorEvent *error)
{
    (void)display;
    (void)error;
    return 0;
}

static Window visible_window(void)
{
    Window root, parent, *children = NULL, found = None;
    unsigned count = 0;
    XQueryTree(connection, DefaultRootWindow(connection), &root, &parent, &children, &count);
    for (unsigned child = 0; child < count; child++) {
        XWindowAttributes about;
        if (XGetWindowAttributes(connection, children[child], &about) &&
            about.map_state == IsViewable)
            found = children[child];
    }
    XFree(children);
    return found;
}

void desktop_find_window(void)
{
    if (!connection)
        connection = XOpenDisplay(NULL);
    require(connection, "no X display");
    XSetErrorHandler(ignore_error);
    window = None;
    for (int attempt = 0; attempt < TRIES && !(window = visible_window()); attempt++)
        thock_os_sleep_ms(TRY_MS);
    require(window, "no window appeared");
    desktop_set_focus(true);
}

int desktop_stop(void **state)
{
    if (connection)
        XCloseDisplay(connection);
    connection = NULL;
    return lab_stop(state);
}

bool desktop_shows(const char *title_part)
{
    Atom type;
    int format;
    unsigned long length, left;
    unsigned char *title = NULL;
    XGetWindowProperty(connection, window, XInternAtom(connection, "_NET_WM_NAME", False), 0,
                       TITLE_WORDS, False, AnyPropertyType, &type, &format, &length, &left, &title);
    bool shows = title && strstr((char *)title, title_part);
    XFree(title);
    return shows;
}

void desktop_wait_for(const char *title_part)
{
    for (int attempt = 0; !desktop_shows(title_part); attempt++) {
        require(attempt < TRIES, "the window never showed \"%s\"", title_part);
        thock_os_sleep_ms(TRY_MS);
    }
}

void desktop_press(const char *key)
{
    KeyCode code = XKeysymToKeycode(connection, XStringToKeysym(key));
    for (int down = 1; down >= 0; down--) {
        XTestFakeKeyEvent(connection, code, down, CurrentTime);
        XFlush(connection);
        thock_os_sleep_ms(KEY_HELD_MS);
    }
}

void desktop_click(double x, double y)
{
    XWindowAttributes about;
    require(XGetWindowAttributes(connection, window, &about), "the window has gone");
    XTestFakeMotionEvent(connection, -1, about.x + (int)(x * about.width),
                         about.y + (int)(y * about.height), CurrentTime);
    XTestFakeButtonEvent(connection, Button1, True, KEY_HELD_MS);
    XTestFakeButtonEvent(connection, Button1, False, KEY_HELD_MS);
    XSync(connection, False);
}

void desktop_resize(unsigned width_px, unsigned height_px)
{
    XResizeWindow(connection, window, width_px, height_px);
    XSync(connection, False);
}

void desktop_set_focus(bool on_window)
{
    XSetInputFocus(connection, on_window ? window : None, RevertToParent, CurrentTime);
    XSync(connection, False);
}

bool desktop_marker_is_lit(void)
{
    XImage *image =
        XGetImage(connection, window, MARKER_MIDDLE_PX, MARKER_MIDDLE_PX, 1, 1, AllPlanes, ZPixmap);
    if (!image)
        return false;
    bool lit = (XGetPixel(image, 0, 0) & 0xFFFFFFU) == 0xFFFFFFU;
    XDestroyImage(image);
    return lit;
}
