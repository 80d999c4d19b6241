/* Pressing keys through XTest, and noting presses by hand through XInput 2. */
#include "measure/watch/capture/now.h"
#include "measure/watch/capture/x11_linux.h"

#include <X11/extensions/XInput2.h>
#include <X11/extensions/XTest.h>

thock_status x11_find_keys(watch_desktop *desktop, const watch_keys *keys, thock_error *error)
{
    desktop->keys.count = keys->count;
    for (size_t key = 0; key < keys->count; key++) {
        desktop->keys.codes[key] =
            XKeysymToKeycode(desktop->display, XStringToKeysym(keys->names[key]));
        if (!desktop->keys.codes[key])
            return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                              "This keyboard layout has no key \"%s\". Name another with --key.",
                              keys->names[key]);
    }
    return THOCK_OK;
}

thock_status x11_prepare_keys(watch_desktop *desktop, bool by_hand, thock_error *error)
{
    Display *display = desktop->display;
    int first_event, first_error, major = 2, minor = 2;
    if (!by_hand)
        return XTestQueryExtension(display, &first_event, &first_error, &major, &minor)
                   ? THOCK_OK
                   : THOCK_FAIL(error, THOCK_NO_DISPLAY,
                                "This X server lets no program press keys (it lacks XTEST). Add "
                                "--by-hand, and press the key yourself.");
    if (!XQueryExtension(display, "XInputExtension", &desktop->keys.input_extension, &first_event,
                         &first_error) ||
        XIQueryVersion(display, &major, &minor) != Success)
        return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                          "This X server does not tell when keys are pressed (it lacks XInput 2). "
                          "Leave out --by-hand, and thock presses the key.");
    unsigned char wanted[XIMaskLen(XI_LASTEVENT)] = {0};
    XISetMask(wanted, XI_RawKeyPress);
    XISelectEvents(display, DefaultRootWindow(display),
                   &(XIEventMask){XIAllMasterDevices, sizeof wanted, wanted}, 1);
    XSync(display, False);
    return THOCK_OK;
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

void x11_note_key(watch_desktop *desktop, XEvent *event, double now_s)
{
    x11_keys *keys = &desktop->keys;
    XGenericEventCookie *cookie = &event->xcookie;
    if (event->type != GenericEvent || cookie->extension != keys->input_extension ||
        !XGetEventData(desktop->display, cookie))
        return;
    const XIRawEvent *raw = cookie->data;
    size_t key = 0;
    while (key < keys->count && keys->codes[key] != raw->detail)
        key++;
    if (key < keys->count && !(raw->flags & XIKeyRepeat) && x11_has_focus(desktop)) {
        double at_s = time_of(raw->time, now_s);
        watch_add_press_by_hand(desktop->capture, key, at_s, keys->last_by_hand_s);
        keys->last_by_hand_s = at_s;
    }
    XFreeEventData(desktop->display, cookie);
}

double watch_desktop_press(watch_desktop *desktop, size_t key)
{
    Display *display = desktop->display;
    double at_s = NAN;
    /* While the server is held, the focus cannot move between the check and the key. */
    XGrabServer(display);
    if (x11_has_focus(desktop)) {
        /* A signal that would end or stop thock waits until the key is up again. */
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, &desktop->keys.usual_signals);
        desktop->keys.held = desktop->keys.codes[key];
        XTestFakeKeyEvent(display, desktop->keys.held, True, CurrentTime);
        at_s = watch_now_s();
    }
    XUngrabServer(display);
    XFlush(display);
    return at_s;
}

void watch_desktop_release(watch_desktop *desktop)
{
    if (!desktop->keys.held)
        return;
    XTestFakeKeyEvent(desktop->display, desktop->keys.held, False, CurrentTime);
    XSync(desktop->display, False);
    desktop->keys.held = 0;
    sigprocmask(SIG_SETMASK, &desktop->keys.usual_signals, NULL);
}
