/* The connection to X11, and its windows. */
#include "calib/support/text.h"
#include "measure/watch/capture/now.h"
#include "measure/watch/capture/x11_linux.h"

#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <poll.h>
#include <stdlib.h>

enum { MOST_LISTED = 1024, MOST_NESTING = 16 };

/* A window may close at any moment. The call that meets that fails, and is checked. */
static int ignore_error(Display *display, XErrorEvent *event)
{
    (void)display;
    (void)event;
    return 0;
}

static void note_loss(Display *display, void *user)
{
    (void)display;
    ((watch_desktop *)user)->is_lost = true;
}

const char *watch_desktop_hidden_windows(void)
{
    return !getenv("WAYLAND_DISPLAY")
               ? ""
               : " Wayland lets no program watch a native window, so start the game under "
                 "XWayland: env -u WAYLAND_DISPLAY SDL_VIDEODRIVER=x11 GAME";
}

thock_status watch_desktop_open(const watch_keys *keys, watch_desktop **desktop, thock_error *error)
{
    for (size_t key = 0; key < keys->count; key++)
        if (XStringToKeysym(keys->names[key]) == NoSymbol)
            return watch_unknown_key(keys->names[key], error);
    *desktop = calloc(1, sizeof **desktop);
    if (!*desktop)
        return THOCK_OUT_OF_MEMORY(error);
    Display *display = (*desktop)->display = XOpenDisplay(NULL);
    if (!display)
        return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                          "No X display answers. Run thock watch on the desktop that shows the "
                          "game, or set DISPLAY to the game's Xvfb.%s",
                          watch_desktop_hidden_windows());
    XSetErrorHandler(ignore_error);
    XSetIOErrorExitHandler(display, note_loss, *desktop);
    return x11_find_keys(*desktop, keys, error);
}

void watch_desktop_close(watch_desktop *desktop)
{
    if (desktop && desktop->display) {
        watch_desktop_release(desktop);
        x11_stop_pixels(desktop);
        XCloseDisplay(desktop->display);
    }
    free(desktop);
}

/* NULL if the window has none; otherwise for XFree. `count` may be NULL. */
static void *property_of(Display *display, Window window, const char *name, Atom type,
                         unsigned long *count)
{
    Atom found_type;
    int format;
    unsigned long items = 0, left;
    unsigned char *data = NULL;
    if (XGetWindowProperty(display, window, XInternAtom(display, name, False), 0, MOST_LISTED,
                           False, type, &found_type, &format, &items, &left, &data) != Success)
        return NULL;
    if (count)
        *count = items;
    if (items > 0 && format == (type == AnyPropertyType ? 8 : 32))
        return data;
    XFree(data);
    return NULL;
}

/* With an id of 0 unless it is a program's window, and shown. */
static watch_window describe(Display *display, Window id)
{
    static const char *const names[] = {"_NET_WM_NAME", "WM_NAME", "WM_CLASS"};
    watch_window window = {0};
    XWindowAttributes about;
    if (!XGetWindowAttributes(display, id, &about) || about.map_state != IsViewable ||
        about.class != InputOutput || about.width <= 1 || id == about.root)
        return window;
    for (size_t i = 0; i < sizeof names / sizeof *names && !window.id; i++) {
        char *title = property_of(display, id, names[i], AnyPropertyType, NULL);
        if (!title)
            continue;
        thock_copy_printable(window.title, sizeof window.title, title);
        window.id = id;
        XFree(title);
    }
    long *owner = property_of(display, id, "_NET_WM_PID", XA_CARDINAL, NULL);
    if (owner) {
        window.process_id = *owner;
        XFree(owner);
    }
    return window;
}

/* What a window manager lists, or NULL if there is none. */
static Window *managed_windows(Display *display, unsigned long *count)
{
    return property_of(display, DefaultRootWindow(display), "_NET_CLIENT_LIST", XA_WINDOW, count);
}

size_t watch_desktop_list(watch_desktop *desktop, watch_window *windows, size_t capacity)
{
    Display *display = desktop->display;
    unsigned long count = 0;
    Window root, parent, *ids = managed_windows(display, &count);
    if (!ids) {
        unsigned children = 0;
        XQueryTree(display, DefaultRootWindow(display), &root, &parent, &ids, &children);
        count = children;
    }
    size_t shown = 0;
    for (size_t i = 0; ids && i < count && shown < capacity; i++) {
        windows[shown] = describe(display, ids[i]);
        shown += windows[shown].id != 0;
    }
    if (ids)
        XFree(ids);
    return shown;
}

static Window parent_of(Display *display, Window window)
{
    Window root, parent = None, *children = NULL;
    unsigned count;
    if (XQueryTree(display, window, &root, &parent, &children, &count) && children)
        XFree(children);
    return parent;
}

static Window focus_of(Display *display)
{
    Window focus = None;
    int revert;
    XGetInputFocus(display, &focus, &revert);
    return focus == PointerRoot ? None : focus;
}

watch_window watch_desktop_focused(watch_desktop *desktop)
{
    watch_window window = {0};
    Window id = focus_of(desktop->display);
    for (int depth = 0; id && depth < MOST_NESTING; depth++) {
        window = describe(desktop->display, id);
        id = window.id ? None : parent_of(desktop->display, id);
    }
    return window;
}

bool x11_has_focus(watch_desktop *desktop)
{
    Window id = focus_of(desktop->display);
    for (int depth = 0; id && id != desktop->window && depth < MOST_NESTING; depth++)
        id = parent_of(desktop->display, id);
    return id == desktop->window;
}

void watch_desktop_focus(watch_desktop *desktop, const watch_window *window)
{
    enum { ASKED_BY_THE_USER = 2 };
    Display *display = desktop->display;
    Window *managed = managed_windows(display, NULL);
    if (managed) {
        XEvent request = {
            .xclient = {.type = ClientMessage,
                        .window = window->id,
                        .message_type = XInternAtom(display, "_NET_ACTIVE_WINDOW", False),
                        .format = 32,
                        .data.l = {ASKED_BY_THE_USER}}};
        XSendEvent(display, DefaultRootWindow(display), False,
                   SubstructureRedirectMask | SubstructureNotifyMask, &request);
        XFree(managed);
    } else {
        XRaiseWindow(display, window->id);
        XSetInputFocus(display, window->id, RevertToParent, CurrentTime);
    }
    XSync(display, False);
}

thock_status watch_desktop_attach(watch_desktop *desktop, const watch_window *window, bool by_hand,
                                  watch_capture *capture, thock_error *error)
{
    desktop->window = window->id;
    desktop->capture = capture;
    x11_start_pixels(desktop);
    return x11_prepare_keys(desktop, by_hand, error);
}

bool watch_desktop_wait(watch_desktop *desktop, double until_s)
{
    Display *display = desktop->display;
    double wait_s = fmin(until_s, x11_read_pixels(desktop)) - watch_now_s();
    if (wait_s > 0 && !XPending(display))
        ppoll(&(struct pollfd){ConnectionNumber(display), POLLIN, 0}, 1,
              &(struct timespec){.tv_nsec = (long)ns_from_s(fmin(wait_s, 0.5))}, NULL);
    double now_s = watch_now_s();
    while (!desktop->is_lost && XPending(display)) {
        XEvent event;
        XNextEvent(display, &event);
        x11_note_damage(desktop, &event, now_s);
        x11_note_key(desktop, &event, now_s);
    }
    x11_read_pixels(desktop);
    return !desktop->is_lost;
}
