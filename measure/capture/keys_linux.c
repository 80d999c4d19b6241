/* Pressing keys through XTest, and noting presses by hand through XInput 2. */
#include "measure/capture/x11_linux.h"

#include <X11/extensions/XInput2.h>
#include <X11/extensions/XTest.h>
#include <string.h>

Window x11_parent_of(Display *display, Window window)
{
    Window root, parent = None, *children = NULL;
    unsigned count;
    if (XQueryTree(display, window, &root, &parent, &children, &count) && children)
        XFree(children);
    return parent;
}

Window x11_focus_of(Display *display)
{
    Window focus = None;
    int revert;
    XGetInputFocus(display, &focus, &revert);
    return focus == PointerRoot ? None : focus;
}

static bool has_focus(capture_desktop *desktop)
{
    Window id = x11_focus_of(desktop->display);
    for (int depth = 0; id && id != desktop->window && depth < X11_MOST_NESTING; depth++)
        id = x11_parent_of(desktop->display, id);
    return id == desktop->window;
}

thock_status x11_find_keys(capture_desktop *desktop, const capture_keys *keys, thock_error *error)
{
    desktop->keys.named = *keys;
    for (size_t key = 0; key < keys->count; key++) {
        desktop->keys.codes[key] =
            capture_is_click(keys->names[key])
                ? X11_CLICK
                : XKeysymToKeycode(desktop->display, XStringToKeysym(keys->names[key]));
        if (!desktop->keys.codes[key])
            return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                              "This keyboard layout has no key \"%s\". Name another.",
                              keys->names[key]);
    }
    return THOCK_OK;
}

static bool note_raw_presses(capture_desktop *desktop)
{
    Display *display = desktop->display;
    int first_event, first_error, major = 2, minor = 2;
    if (!XQueryExtension(display, "XInputExtension", &desktop->keys.input_extension, &first_event,
                         &first_error) ||
        XIQueryVersion(display, &major, &minor) != Success)
        return false;
    unsigned char wanted[XIMaskLen(XI_LASTEVENT)] = {0};
    XISetMask(wanted, XI_RawKeyPress);
    XISetMask(wanted, XI_RawButtonPress);
    XISelectEvents(display, DefaultRootWindow(display),
                   &(XIEventMask){XIAllMasterDevices, sizeof wanted, wanted}, 1);
    XSync(display, False);
    return true;
}

/* Moves the pointer to where clicks go. False if another window lies over that point. */
static bool aim(capture_desktop *desktop)
{
    Display *display = desktop->display;
    const capture_keys *named = &desktop->keys.named;
    XWindowAttributes about;
    Window under;
    int x, y, unused;
    if (!XGetWindowAttributes(display, desktop->window, &about) ||
        !XTranslateCoordinates(display, desktop->window, about.root,
                               named->has_point ? named->x : about.width / 2,
                               named->has_point ? named->y : about.height / 2, &x, &y, &under))
        return false;
    under = about.root;
    while (under && under != desktop->window)
        if (!XTranslateCoordinates(display, about.root, under, x, y, &unused, &unused, &under))
            return false;
    if (!under || x < 0 || y < 0 || x >= WidthOfScreen(about.screen) ||
        y >= HeightOfScreen(about.screen))
        return false;
    XTestFakeMotionEvent(display, XScreenNumberOfScreen(about.screen), x, y, CurrentTime);
    return true;
}

/* Under GNOME and KDE, XWayland holds made-up input back until the user has answered a dialog. A
 * key that means nothing opens that dialog, and comes back as a raw event once it is answered. */
static void ask_permission(capture_desktop *desktop)
{
    enum { MEANINGLESS_KEY = 248 }; /* unassigned in evdev */
    int unused;
    if (!XQueryExtension(desktop->display, "XWAYLAND", &unused, &unused, &unused) ||
        !note_raw_presses(desktop))
        return;
    desktop->keys.awaits_echo = true;
    XTestFakeKeyEvent(desktop->display, MEANINGLESS_KEY, True, CurrentTime);
    XTestFakeKeyEvent(desktop->display, MEANINGLESS_KEY, False, CurrentTime);
}

thock_status x11_prepare_keys(capture_desktop *desktop, bool by_hand, thock_error *error)
{
    x11_keys *keys = &desktop->keys;
    int unused;
    keys->is_by_hand = by_hand;
    if (keys->named.count == 0)
        return THOCK_OK;
    if (by_hand)
        return note_raw_presses(desktop)
                   ? THOCK_OK
                   : THOCK_FAIL(error, THOCK_NO_DISPLAY,
                                "This X server does not tell when keys are pressed (it lacks "
                                "XInput 2). Let thock press the key.");
    if (!XTestQueryExtension(desktop->display, &unused, &unused, &unused, &unused))
        return THOCK_FAIL(
            error, THOCK_NO_DISPLAY,
            "This X server lets no program press keys (it lacks XTEST). Press the key by hand.");
    ask_permission(desktop);
    /* Aiming now leaves the game time to answer the pointer's arrival. */
    if (memchr(keys->codes, X11_CLICK, keys->named.count) && !aim(desktop))
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT, CAPTURE_POINT_IS_HIDDEN);
    XFlush(desktop->display);
    return THOCK_OK;
}

bool capture_desktop_may_press(capture_desktop *desktop)
{
    return !desktop->keys.awaits_echo && has_focus(desktop);
}

static void send_held(capture_desktop *desktop, bool is_down)
{
    if (desktop->keys.held == X11_CLICK)
        XTestFakeButtonEvent(desktop->display, Button1, is_down, CurrentTime);
    else
        XTestFakeKeyEvent(desktop->display, desktop->keys.held, is_down, CurrentTime);
}

/* A local server dates an event by the monotonic clock, cut to whole ms. That is better than the
 * event's arrival, which waits while a picture is being read. */
static double time_of(Time stamp, double now_s)
{
    enum { MOST_AGE_MS = 100 };
    double now_ms = floor(1000 * now_s);
    int32_t age_ms = (int32_t)((uint32_t)(uint64_t)now_ms - (uint32_t)stamp);
    return age_ms > 0 && age_ms < MOST_AGE_MS ? (now_ms - age_ms + 0.5) / 1000 : now_s;
}

void x11_note_key(capture_desktop *desktop, XEvent *event, double now_s)
{
    x11_keys *keys = &desktop->keys;
    XGenericEventCookie *cookie = &event->xcookie;
    if (event->type != GenericEvent || cookie->extension != keys->input_extension ||
        !XGetEventData(desktop->display, cookie))
        return;
    const XIRawEvent *raw = cookie->data;
    keys->awaits_echo = false;
    int code = cookie->evtype == XI_RawKeyPress ? raw->detail
               : raw->detail == Button1         ? X11_CLICK
                                                : 0;
    size_t key = 0;
    while (key < keys->named.count && keys->codes[key] != code)
        key++;
    if (keys->is_by_hand && key < keys->named.count && !(raw->flags & XIKeyRepeat) &&
        has_focus(desktop)) {
        double at_s = time_of(raw->time, now_s);
        capture_add_press_by_hand(desktop->capture, key, at_s, keys->last_by_hand_s);
        keys->last_by_hand_s = at_s;
    }
    XFreeEventData(desktop->display, cookie);
}

double capture_desktop_press(capture_desktop *desktop, size_t key)
{
    Display *display = desktop->display;
    double at_s = NAN;
    /* While the server is held, the focus cannot move between the check and the key. */
    XGrabServer(display);
    if (has_focus(desktop) && (desktop->keys.codes[key] != X11_CLICK || aim(desktop))) {
        /* A signal that would end or stop thock waits until the key is up again. */
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, &desktop->keys.usual_signals);
        desktop->keys.held = desktop->keys.codes[key];
        send_held(desktop, true);
        at_s = capture_now_s();
    }
    XUngrabServer(display);
    XFlush(display);
    return at_s;
}

void capture_desktop_release(capture_desktop *desktop)
{
    if (!desktop->keys.held)
        return;
    send_held(desktop, false);
    XSync(desktop->display, False);
    desktop->keys.held = 0;
    sigprocmask(SIG_SETMASK, &desktop->keys.usual_signals, NULL);
}
