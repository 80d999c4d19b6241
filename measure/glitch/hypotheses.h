/* Where a recording departs from its model, gathers the other playbacks that might explain it, and
 * finds where the first of them takes over. */
#ifndef MEASURE_GLITCH_HYPOTHESES_H
#define MEASURE_GLITCH_HYPOTHESES_H

#include "measure/glitch/playback.h"

enum { MAX_LIKELY = 4, SEARCH_REACH_FRAMES = 8192 };

/* The error that this path has had of late, under its emphasis: noise, and a share of the sound. */
typedef struct {
    double emphasis, noise_power, share;
} usual_error;

static inline double usual_error_in(const usual_error *usual, energies sums)
{
    return usual->noise_power * sums.frames + usual->share * sums.expected;
}

typedef struct {
    const comparison *pair;
    thock_span window; /* up to VIEW_FRAMES */
    int64_t departure;
    usual_error usual;
    const playback *present;
    const playback *model; /* the last that played the source; before the first, any delay of it */
    bool has_place;        /* the source is under way, and so is sought near that model */
    int64_t absent_frames;
    playback likely[MAX_LIKELY]; /* what the last faults and the other channels suggest */
    size_t likely_count;
    bool searches;       /* false: only the likely ones are tried */
    int64_t *far_frames; /* how much of the reference may still be searched */
} change_query;

/* Plans and room for one query at a time. NULL when memory runs out; nothing else allocates. */
typedef struct hypotheses hypotheses;
hypotheses *hypotheses_create(void);
void hypotheses_destroy(hypotheses *room);

/* The playback that takes over at *frame, kept in `room`; NULL if the present one holds. */
const playback *find_change(hypotheses *room, const change_query *query, int64_t *frame);

#endif
