/* When to present each frame, and when it then appears. There are three kinds of display:
 *
 * - With no vsync, a frame appears whenever we choose.
 * - With vsync, a present may wait for the refresh that shows it. We call it just before.
 * - Or the driver queues up to three frames, and a present waits only if that queue is full. We
 *   present a little slower than the display, so that the queue stays empty. Each frame then meets
 *   the refresh at another phase, and appears half a period after its present on average. */
#ifndef UI_SCREEN_WINDOW_PACER_H
#define UI_SCREEN_WINDOW_PACER_H

#include "calib/timing/frame_clock.h"

#include <stdbool.h>

#define NO_MOMENT INT64_MAX

enum { PACER_TRIAL_FRAMES = 36, PACER_QUEUE_TESTS = 5 };

typedef struct {
    bool vsync;
    bool queues;
    bool needs_queue_test;
    int surprises; /* presents in a row that behaved like the other kind of vsync */
    int64_t period_ns, trial_period_ns;
    int64_t last_ns; /* when the latest frame appeared, or will appear */
    thock_frame_clock refreshes;
} pacer;

/* From the times at which back-to-back presents returned, since SDL's vsync flag proves nothing.
 * `claimed_hz` paces a display that has no vsync; 0 is unknown. */
pacer pacer_from_trial(const int64_t returned_ns[PACER_TRIAL_FRAMES], int claimed_hz);

/* The queue test presents half-way between two refreshes, and times the wait. Its presents are so
 * far apart that a full queue runs empty. This is when to make the next one; the one before
 * returned at `returned_ns`. */
int64_t pacer_queue_test_ns(const pacer *pace, int64_t returned_ns, int64_t now_ns);

/* Sorts `waits_ms`. The last of those presents returned at `returned_ns`. */
void pacer_queue_tested(pacer *pace, double waits_ms[PACER_QUEUE_TESTS], int64_t returned_ns);

/* When the next frame will appear. With no vsync, one frame lands exactly on `moment_ns`. */
int64_t pacer_next_ns(const pacer *pace, int64_t now_ns, int64_t moment_ns);

/* When the frame that is best for showing `moment_ns` appears. */
int64_t pacer_nearest_ns(const pacer *pace, int64_t moment_ns);

/* When to call present for the frame at `frame_ns`: as late as is safe, since it may block. */
int64_t pacer_call_ns(const pacer *pace, int64_t frame_ns);

void pacer_presented(pacer *pace, int64_t called_ns, int64_t returned_ns);

#endif
