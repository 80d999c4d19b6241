/* What following needs of a desktop. macOS has none of it. */
#ifndef MEASURE_FOLLOW_DESKTOP_H
#define MEASURE_FOLLOW_DESKTOP_H

#include "calib/support/error.h"

bool desktop_can_follow(void);

/* Shows a notification, if the desktop takes them. */
void desktop_notify(const char *title, const char *body);

/* Call it now and then: on Windows a notification has a window, and an icon to take away. */
void desktop_tend(void);

bool desktop_follows_at_login(void);
thock_status desktop_follow_at_login(bool on, thock_error *error);

/* Starts this program as a follower that has no terminal and outlives the caller. */
thock_status desktop_start_follower(thock_error *error);

#endif
