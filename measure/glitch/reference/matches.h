/* Finds, by correlation, the delays at which the source is most like a piece of the recording. */
#ifndef MEASURE_GLITCH_REFERENCE_MATCHES_H
#define MEASURE_GLITCH_REFERENCE_MATCHES_H

#include "measure/glitch/reference/playback.h"

enum { MATCH_REACH_FRAMES = 8192, MATCH_COUNT = 4 };

typedef struct {
    int64_t delay_frames;
    double cost; /* the share left unexplained, raised with the distance; 0 for no match */
} match;

/* The best two as the sound is, then the best two with its spectrum flattened. The first kind
 * stands up to noise, and the second tells one cycle of a note from the next. {0} has none. */
typedef struct {
    match items[MATCH_COUNT];
} matches;

typedef struct {
    thock_signal pattern; /* up to VIEW_FRAMES */
    thock_span delays;    /* up to MATCH_REACH_FRAMES either way from their middle */
    int64_t least_delay_frames;
    bool takes_inverted;
} match_query;

/* Plans and room for one search at a time. NULL when memory runs out. */
typedef struct matcher matcher;

matcher *matcher_create(void);
void matcher_destroy(matcher *finder);

/* Adds to `found` the delays of `model` that beat those in it. */
void find_matches(matcher *finder, const comparison *pair, const playback *model, match_query query,
                  matches *found);

#endif
