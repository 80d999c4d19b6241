/* macOS lets a program record what another plays only through a signed, permitted application. */
#include "measure/capture/desktop.h"
#include "measure/capture/listener.h"

#include <math.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters): opening fails, so the rest is never called. */

static thock_status not_supported(thock_error *error)
{
    return THOCK_FAIL(error, THOCK_NO_DEVICE,
                      "A running game cannot be watched on macOS. Use its Linux or Windows build, "
                      "or a screen recording.");
}

thock_status capture_desktop_open(const capture_keys *keys, capture_desktop **desktop,
                                  thock_error *error)
{
    return not_supported(error);
}
void capture_desktop_close(capture_desktop *desktop)
{
}
size_t capture_desktop_list(capture_desktop *desktop, capture_window *windows, size_t capacity)
{
    return 0;
}
capture_window capture_desktop_focused(capture_desktop *desktop)
{
    return (capture_window){0};
}
void capture_desktop_focus(capture_desktop *desktop, const capture_window *window)
{
}
const char *capture_desktop_hidden_windows(void)
{
    return "";
}
thock_status capture_desktop_attach(capture_desktop *desktop, const capture_window *window,
                                    bool by_hand, game_capture *capture, thock_error *error)
{
    return not_supported(error);
}
bool capture_desktop_wait(capture_desktop *desktop, double until_s)
{
    return false;
}
bool capture_desktop_may_press(capture_desktop *desktop)
{
    return false;
}
double capture_desktop_press(capture_desktop *desktop, size_t key)
{
    return NAN;
}
void capture_desktop_release(capture_desktop *desktop)
{
}
thock_status capture_listener_open(capture_listener **listener, thock_error *error)
{
    return not_supported(error);
}
void capture_listener_close(capture_listener *listener)
{
}
bool capture_listener_hears(capture_listener *listener, long process_id)
{
    return false;
}
thock_status capture_listener_start(capture_listener *listener, long process_id,
                                    game_capture *capture, thock_error *error)
{
    return not_supported(error);
}
thock_status capture_listener_poll(capture_listener *listener, thock_error *error)
{
    return not_supported(error);
}
/* NOLINTEND(misc-unused-parameters) */
