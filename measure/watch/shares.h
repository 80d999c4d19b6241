/* Who owns how much of the time from key to sound. All figures are NaN where unknown. */
#ifndef MEASURE_WATCH_SHARES_H
#define MEASURE_WATCH_SHARES_H

#include "calib/support/summary.h"
#include "measure/device/output_share.h"

#include <thock/profile.h>

typedef enum {
    WATCH_SHARE_NONE, /* none is large enough to be worth changing */
    WATCH_SHARE_FRAME,
    WATCH_SHARE_BUFFER, /* the wait for a block and the queue, which one setting governs */
    WATCH_SHARE_SILENCE,
    WATCH_SHARE_LOGIC, /* the game holds up its picture as well */
    WATCH_SHARE_UNEXPLAINED,
    WATCH_SHARES
} watch_share;

typedef struct {
    thock_summary sound; /* from key to sound */
    double frame_ms, block_ms;
    double queued_ms; /* the mean of what the server says is waiting */
    double silence_ms;
    double picture_ms; /* the median from key to picture */
} watch_facts;

/* Two splits of the median: by stage, and by what a developer would change. */
typedef struct {
    double wait_ms; /* for the next frame, and then for the mixer's next block */
    double queue_ms, silence_ms, rest_ms;
    double by_cure_ms[WATCH_SHARES];
    watch_share first_to_change; /* the largest of those */
} watch_shares;

watch_shares watch_split(const watch_facts *facts);

/* What the output adds after the point at which the capture times a sound. THOCK_NOT_MEASURED for
 * a profile that does not tell. */
thock_status watch_hardware_share(const thock_profile *profile, bool has_counted_reported,
                                  audio_output_share *share, thock_error *error);

#endif
