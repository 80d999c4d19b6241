/* Keeps the games on the profile of the system's output. */
#ifndef MEASURE_FOLLOW_FOLLOW_H
#define MEASURE_FOLLOW_FOLLOW_H

#include "calib/games/switch.h"

/* The output that games play on now, or "". With no sound server it asks PortAudio, which takes
 * some 0.2 s. */
void follow_find_output(char name[THOCK_PROFILE_TEXT_BYTES]);

/* The whole name of the connected output that `typed` is a part of, since a profile matches only
 * by that. THOCK_NO_DEVICE if it fits none, or several. */
thock_status follow_name_output(const char *typed, char name[THOCK_PROFILE_TEXT_BYTES],
                                thock_error *error);

/* Hears of each pass over the games. `failure` is NULL unless the pass failed. */
typedef void follow_listener(const char *output, const thock_switch *result,
                             const thock_error *failure, void *user);

/* Runs until it is interrupted or follow_stop is called. THOCK_DEVICE_BUSY if another process
 * follows already. */
thock_status follow_run(follow_listener *listen, void *user, thock_error *error);

/* Whether any process follows. Cheap. */
bool follow_is_running(void);

/* Ends that process, if there is one, and waits until it has gone. */
thock_status follow_stop(thock_error *error);

/* On: follows from now, in a process of its own, and from each login. Off: neither. */
thock_status follow_turn(bool on, thock_error *error);

#endif
