/* macOS lets a program record what another plays only through a signed, permitted application. */
#include "measure/watch/capture/desktop.h"
#include "measure/watch/capture/listener.h"

#include <math.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters): opening fails, so the rest is never called. */

static thock_status not_supported(thock_error *error)
{
    return THOCK_FAIL(error, THOCK_NO_DEVICE,
                      "thock watch is not supported on macOS. Run it on the game's Linux or "
                      "Windows build, or use thock trace.");
}

thock_status watch_desktop_open(const watch_keys *keys, watch_desktop **desktop, thock_error *error)
{
    return not_supported(error);
}
void watch_desktop_close(watch_desktop *desktop)
{
}
size_t watch_desktop_list(watch_desktop *desktop, watch_window *windows, size_t capacity)
{
    return 0;
}
watch_window watch_desktop_focused(watch_desktop *desktop)
{
    return (watch_window){0};
}
void watch_desktop_focus(watch_desktop *desktop, const watch_window *window)
{
}
const char *watch_desktop_hidden_windows(void)
{
    return "";
}
thock_status watch_desktop_attach(watch_desktop *desktop, const watch_window *window, bool by_hand,
                                  watch_capture *capture, thock_error *error)
{
    return not_supported(error);
}
bool watch_desktop_wait(watch_desktop *desktop, double until_s)
{
    return false;
}
double watch_desktop_press(watch_desktop *desktop, size_t key)
{
    return NAN;
}
void watch_desktop_release(watch_desktop *desktop)
{
}
thock_status watch_listener_open(watch_listener **listener, thock_error *error)
{
    return not_supported(error);
}
void watch_listener_close(watch_listener *listener)
{
}
bool watch_listener_hears(watch_listener *listener, long process_id)
{
    return false;
}
thock_status watch_listener_start(watch_listener *listener, long process_id, watch_capture *capture,
                                  thock_error *error)
{
    return not_supported(error);
}
thock_status watch_listener_poll(watch_listener *listener, thock_error *error)
{
    return not_supported(error);
}
/* NOLINTEND(misc-unused-parameters) */
