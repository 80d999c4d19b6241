/* When frames appear: on the display's refreshes if it has real vsync, else whenever we choose. */
#ifndef UI_SCREEN_WINDOW_PACER_H
#define UI_SCREEN_WINDOW_PACER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NO_MOMENT INT64_MAX

enum { PACER_TRIAL_FRAMES = 13 };

typedef struct {
    bool vsync;
    int64_t period_ns;
    int64_t last_ns; /* when the latest frame appeared */
} pacer;

/* From the times at which back-to-back presents returned, since SDL's vsync flag proves nothing.
 * `claimed_hz` paces a display that has no vsync; 0 is unknown. */
pacer pacer_from_trial(const int64_t returned_ns[PACER_TRIAL_FRAMES], int claimed_hz);

/* When the next frame will appear. With no vsync, one frame lands exactly on `moment_ns`. */
int64_t pacer_next_ns(const pacer *pace, int64_t now_ns, int64_t moment_ns);

/* When the frame that is best for showing `moment_ns` appears. */
int64_t pacer_nearest_ns(const pacer *pace, int64_t moment_ns);

/* When to call present for the frame at `frame_ns`: as late as is safe, since it then blocks. */
int64_t pacer_call_ns(const pacer *pace, int64_t frame_ns);

void pacer_presented(pacer *pace, int64_t presented_ns);

#endif
