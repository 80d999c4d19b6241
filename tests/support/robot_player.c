#include "tests/support/robot_player.h"

#include "calib/os/clock.h"
#include "calib/support/units.h"
#include "tests/support/cable.h"
#include "tests/support/desktop.h"

static const double LISTEN_EVERY_MS = 5, LOOK_EVERY_MS = 0.5;
static const char RUNNING[] = "(running)";

void robot_press_on(const char *page, const char *key)
{
    desktop_wait_for(page);
    desktop_press(key);
}

void robot_tap_to_clicks(void)
{
    desktop_wait_for(RUNNING);
    while (desktop_shows(RUNNING)) {
        int64_t onset_ns;
        if (!cable_take_onset(&onset_ns)) {
            thock_os_sleep_ms(LISTEN_EVERY_MS);
        } else if (onset_ns > thock_now_ns()) {
            thock_os_sleep_until(onset_ns);
            desktop_press("space");
        }
    }
}

void robot_tap_to_marker(double lag_ms)
{
    desktop_wait_for(RUNNING);
    for (bool was_lit = true; desktop_shows(RUNNING); thock_os_sleep_ms(LOOK_EVERY_MS)) {
        bool lit = desktop_marker_is_lit();
        if (lit && !was_lit) {
            thock_os_sleep_ms(lag_ms);
            desktop_press("space");
        }
        was_lit = lit;
    }
}
