/* The connection to X11, and its windows. */
#include "calib/support/text.h"
#include "measure/capture/x11_linux.h"

#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LISTED = 1024 };

/* A window may close at any moment. The call that meets that fails, and is checked. */
static int ignore_error(Display *display, XErrorEvent *event)
{
    (void)display;
    (void)event;
    return 0;
}

/* Xlib's own handler would end the program. */
static int survive_loss(Display *display)
{
    (void)display;
    return 0;
}

static void note_loss(Display *display, void *user)
{
    (void)display;
    ((capture_desktop *)user)->is_lost = true;
}

const char *capture_desktop_hidden_windows(void)
{
    return !getenv("WAYLAND_DISPLAY")
               ? ""
               : " Wayland lets no program watch a native window, so start the game under "
                 "XWayland: env -u WAYLAND_DISPLAY SDL_VIDEODRIVER=x11 GAME";
}

thock_status capture_desktop_open(const capture_keys *keys, capture_desktop **desktop,
                                  thock_error *error)
{
    for (size_t key = 0; key < keys->count; key++)
        if (!capture_is_click(keys->names[key]) && XStringToKeysym(keys->names[key]) == NoSymbol)
            return capture_unknown_key(keys->names[key], error);
    *desktop = calloc(1, sizeof **desktop);
    if (!*desktop)
        return THOCK_OUT_OF_MEMORY(error);
    Display *display = (*desktop)->display = XOpenDisplay(NULL);
    if (!display)
        return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                          "No X display answers. Run thock on the desktop that shows the "
                          "game, or set DISPLAY to the game's Xvfb.%s",
                          capture_desktop_hidden_windows());
    XSetErrorHandler(ignore_error);
    XSetIOErrorHandler(survive_loss);
    XSetIOErrorExitHandler(display, note_loss, *desktop);
    return x11_find_keys(*desktop, keys, error);
}

void capture_desktop_close(capture_desktop *desktop)
{
    if (desktop && desktop->display) {
        capture_desktop_release(desktop);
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

static bool started_thock(long process_id)
{
    long ancestor = getppid();
    while (ancestor > 1 && ancestor != process_id) {
        char text[512];
        thock_print_to(text, sizeof text, "/proc/%ld/stat", ancestor);
        FILE *file = fopen(text, "re");
        if (!file)
            return false;
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        (void)fclose(file);
        const char *name_end = strrchr(text, ')'); /* "12 (bash) S 11" */
        ancestor = name_end && strlen(name_end) > 3 ? strtol(name_end + 3, NULL, 10) : 0;
    }
    return ancestor > 1;
}

/* With an id of 0 unless it is a program's window, and shown. */
static capture_window describe(Display *display, Window id)
{
    static const char *const names[] = {"_NET_WM_NAME", "WM_NAME", "WM_CLASS"};
    capture_window window = {0};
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
    const char *terminal = getenv("WINDOWID");
    window.may_be_terminal =
        (terminal && strtoul(terminal, NULL, 10) == id) || started_thock(window.process_id);
    return window;
}

/* What a window manager lists, or NULL if there is none. */
static Window *managed_windows(Display *display, unsigned long *count)
{
    return property_of(display, DefaultRootWindow(display), "_NET_CLIENT_LIST", XA_WINDOW, count);
}

/* Weston keeps no list, and puts each window inside a frame of its own that has no title. */
static size_t list_below(Display *display, Window top, int depth, capture_window *windows,
                         size_t capacity)
{
    Window root, parent, *ids = NULL;
    unsigned count = 0;
    size_t shown = 0;
    if (depth == X11_MOST_NESTING || !XQueryTree(display, top, &root, &parent, &ids, &count) ||
        !ids)
        return 0;
    for (size_t i = 0; i < count && shown < capacity; i++) {
        windows[shown] = describe(display, ids[i]);
        shown += windows[shown].id
                     ? 1
                     : list_below(display, ids[i], depth + 1, windows + shown, capacity - shown);
    }
    XFree(ids);
    return shown;
}

size_t capture_desktop_list(capture_desktop *desktop, capture_window *windows, size_t capacity)
{
    Display *display = desktop->display;
    unsigned long count = 0;
    Window *ids = managed_windows(display, &count);
    if (!ids)
        return list_below(display, DefaultRootWindow(display), 0, windows, capacity);
    size_t shown = 0;
    for (size_t i = 0; i < count && shown < capacity; i++) {
        windows[shown] = describe(display, ids[i]);
        shown += windows[shown].id != 0;
    }
    XFree(ids);
    return shown;
}

capture_window capture_desktop_focused(capture_desktop *desktop)
{
    capture_window window = {0};
    Window id = x11_focus_of(desktop->display);
    for (int depth = 0; id && depth < X11_MOST_NESTING; depth++) {
        window = describe(desktop->display, id);
        id = window.id ? None : x11_parent_of(desktop->display, id);
    }
    return window;
}

void capture_desktop_focus(capture_desktop *desktop, const capture_window *window)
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

thock_status capture_desktop_attach(capture_desktop *desktop, const capture_window *window,
                                    bool by_hand, game_capture *capture, thock_error *error)
{
    desktop->window = window->id;
    desktop->capture = capture;
    x11_start_pixels(desktop);
    return x11_prepare_keys(desktop, by_hand, error);
}

bool capture_desktop_wait(capture_desktop *desktop, double until_s)
{
    Display *display = desktop->display;
    double wait_s = fmin(until_s, x11_read_pixels(desktop)) - capture_now_s();
    if (wait_s > 0 && !XPending(display))
        ppoll(&(struct pollfd){ConnectionNumber(display), POLLIN, 0}, 1,
              &(struct timespec){.tv_nsec = (long)ns_from_s(fmin(wait_s, 0.5))}, NULL);
    double now_s = capture_now_s();
    while (!desktop->is_lost && XPending(display)) {
        XEvent event;
        XNextEvent(display, &event);
        x11_note_damage(desktop, &event, now_s);
        x11_note_key(desktop, &event, now_s);
    }
    x11_read_pixels(desktop);
    return !desktop->is_lost;
}
