/* Taps along with the window's step until that is over. Needs the desktop's robot. */
#ifndef TESTS_SUPPORT_ROBOT_PLAYER_H
#define TESTS_SUPPORT_ROBOT_PLAYER_H

/* Waits for the page whose title holds `page`, and presses the key. */
void robot_press_on(const char *page, const char *key);

/* As each click leaves the cable. */
void robot_tap_to_clicks(void);

/* This long after the marker lights. */
void robot_tap_to_marker(double lag_ms);

#endif
