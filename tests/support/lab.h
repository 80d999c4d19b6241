/* Real sound servers and a real X server that need no hardware, for the live tests.
 * Processes that are started afterwards find them. */
#ifndef TESTS_SUPPORT_LAB_H
#define TESTS_SUPPORT_LAB_H

#include "tests/support/process.h"

/* Each returns the server, which lab_stop ends. */
process *lab_start_jack(int sample_rate, int period_frames);
process *lab_start_display(int width, int height);

/* Its default input is the monitor of its default output. The first runs at 44.1 kHz. */
process *lab_start_pulseaudio(void);
process *lab_start_pulseaudio_at(int sample_rate);

/* A desktop's PipeWire, whose block is held at `block_frames`. The default input, LAB_MICROPHONE,
 * hears both outputs: the default one, LAB_SPEAKERS, and LAB_EARBUDS that much later. */
#define LAB_SPEAKERS "Desk speakers"
#define LAB_EARBUDS "Earbuds \"Pro\""
#define LAB_MICROPHONE "Desk microphone"
enum { LAB_EARBUDS_LATER_MS = 150 };
process *lab_start_pipewire(int block_frames);

/* The earbuds are there only between these two. */
void lab_connect_earbuds(void);
void lab_disconnect_earbuds(void);

/* Ends the cable and every server. */
int lab_stop(void **state);
#define LIVE_TEST(test) cmocka_unit_test_teardown(test, lab_stop)

#endif
