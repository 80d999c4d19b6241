/* Real sound servers and a real X server that need no hardware, for the live tests.
 * Processes that are started afterwards find them. CTest gives a live test further tries. */
#ifndef TESTS_SUPPORT_LAB_H
#define TESTS_SUPPORT_LAB_H

#include "tests/support/process.h"

/* Each returns the server, which lab_stop ends. */
process *lab_start_jack(int sample_rate, int period_frames);
process *lab_start_display(int width, int height);

/* Its default input hears its default output. PortAudio lists it as "pulse". */
process *lab_start_pulseaudio(void);

/* Ends the cable and every server. */
int lab_stop(void **state);
#define LIVE_TEST(test) cmocka_unit_test_teardown(test, lab_stop)

#endif
