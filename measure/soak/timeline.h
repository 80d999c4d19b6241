/* How the callbacks fared over the last ten minutes or so, and in all. */
#ifndef MEASURE_SOAK_TIMELINE_H
#define MEASURE_SOAK_TIMELINE_H

#include "measure/soak/analysis.h"

enum { TIMELINE_SLOT_FRAMES = 1024, TIMELINE_SLOTS = 1 << 15, TIMELINE_STALLS = 256 };

/* The stream stood still, and never caught up. */
typedef struct {
    int64_t frame;
    double lost_s;
} soak_stall;

/* Set the rate, and zero the rest. */
typedef struct {
    double sample_rate;
    soak_callback last;
    int64_t callback_count, xrun_count, frames;
    double total_late_ms;
    soak_strain worst;
    soak_stall open_stall, stalls[TIMELINE_STALLS]; /* one that may yet be caught up; the first */
    size_t stall_count;
    double stalled_s;
    int64_t slot_count; /* used so far; slots[] is circular */
    soak_strain slots[TIMELINE_SLOTS];
} soak_timeline;

void timeline_add(soak_timeline *timeline, const soak_callback *callback, double load);
/* Takes the open stall as final. */
void timeline_settle(soak_timeline *timeline);

double timeline_block_ms(const soak_timeline *timeline);

/* Of the callbacks that began within `span`. */
soak_context timeline_context(const soak_timeline *timeline, thock_span span);

#endif
