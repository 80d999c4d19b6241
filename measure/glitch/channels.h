/* Holds each channel of a recording against the first: one may be lost, late or inverted. */
#ifndef MEASURE_GLITCH_CHANNELS_H
#define MEASURE_GLITCH_CHANNELS_H

#include "measure/glitch/follower.h"

#define MIN_LOST_S 0.05 /* channels of one sound start and stop closer than this */

/* Counts are of blocks. {0} has seen none. */
typedef struct {
    struct {
        int64_t since, compared, inverted, late;
        thock_span span;       /* in which the source played */
    } stretch;                 /* since the last break in either channel */
    thock_span inverted, late; /* the stretches that were mostly so */
    int inverted_channel;
    double late_frames;
    int64_t compared, faint, loud, far_off; /* in all */
} channel_comparison;

/* Takes in the block from `since`, through which the follower and its neighbour have just been. */
void channel_compare(channel_comparison *own, const follower *follow, int64_t since);

/* Logs the faults of a follower that has finished. Some channel played the source in `heard`. */
void channel_name_faults(channel_comparison *own, const follower *follow, thock_span heard);

#endif
