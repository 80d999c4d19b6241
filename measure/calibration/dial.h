/* The dial step: a flash on each beat, and a click that the player moves against it. */
#ifndef MEASURE_CALIBRATION_DIAL_H
#define MEASURE_CALIBRATION_DIAL_H

#include "measure/calibration/result.h"

enum { DIAL_RECENT_FLASHES = 5 };

typedef struct {
    int start_ms, dial_ms;
    bool has_early_mark;
    int early_mark_ms; /* where the player heard the click clearly before the flash */
    int64_t first_flash_ns;
    double flash_lateness_ms[DIAL_RECENT_FLASHES];
    size_t flashes;
} dial_step;

/* At the value that the profile's offsets imply. */
dial_step dial_for(const thock_profile *profile);

/* The first click or flash, whichever comes first, is due at `start_ns`. */
void dial_begin(dial_step *dial, int64_t start_ns);
void dial_turn(dial_step *dial, int by_ms);

/* Where it stands or, after an early mark, the middle between that and here, where the click came
 * clearly late. The margin then reaches both marks. */
void dial_result(const dial_step *dial, step_result *result);

thock_beat dial_flash_after(const dial_step *dial, int64_t after_ns);
void dial_flash_presented(dial_step *dial, int64_t due_ns, int64_t presented_ns);

/* From a flash being due until its click is. */
int64_t dial_click_shift_ns(const dial_step *dial);

#endif
