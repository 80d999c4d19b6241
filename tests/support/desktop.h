/* A robot at the X display: it finds thock's window, watches it and presses keys. */
#ifndef TESTS_SUPPORT_DESKTOP_H
#define TESTS_SUPPORT_DESKTOP_H

#include <stdbool.h>

/* After lab_start_display and starting thock. Waits for the window, and gives it the focus. */
void desktop_find_window(void);

/* Ends the connection, and then does what lab_stop does. */
int desktop_stop(void **state);
#define DESKTOP_TEST(test) cmocka_unit_test_teardown(test, desktop_stop)

/* The window's title names the page. Waiting fails the test after some seconds. */
bool desktop_shows(const char *title_part);
void desktop_wait_for(const char *title_part);

/* By X's name for the key, such as "space" or "Return". */
void desktop_press(const char *key);

/* Where the window is 1 wide and 1 high. */
void desktop_click(double x, double y);

void desktop_resize(unsigned width_px, unsigned height_px);
void desktop_set_focus(bool on_window);
bool desktop_marker_is_lit(void);

#endif
