/* The path that a run of clicks came by. One click shows its loudest peak, the landmark, which in
 * a room may be an echo. The sum of several shows how far ahead of that the direct sound is. */
#ifndef MEASURE_CLOCKS_CLICK_PATH_H
#define MEASURE_CLOCKS_CLICK_PATH_H

#include "measure/dsp/signal.h"

/* Further clicks would change nothing, and are not added. */
enum { CLICK_PATH_MAX_CLICKS = 32 };

typedef struct {
    double sample_rate;
    thock_signal sum;     /* of the responses, with the landmark at 0 */
    int64_t clear_frames; /* ahead of the landmark, in which no earlier click sounds */
    size_t clicks;
    double lead_frames; /* of the direct sound */
    double uncertainty_frames;
} click_path;

/* False when memory runs out. */
bool click_path_init(click_path *path, double sample_rate);
void click_path_free(click_path *path);
void click_path_forget(click_path *path);

/* Adds the click that `filter` finds in `heard` with its landmark at `landmark_frame`. The click
 * before it ended `clear_frames` earlier. */
void click_path_add(click_path *path, thock_signal filter, thock_signal heard,
                    double landmark_frame, int64_t clear_frames);

#endif
