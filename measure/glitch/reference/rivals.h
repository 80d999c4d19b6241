/* Where the recording departs from its playback, gathers the others that might explain it. */
#ifndef MEASURE_GLITCH_REFERENCE_RIVALS_H
#define MEASURE_GLITCH_REFERENCE_RIVALS_H

#include "measure/glitch/reference/matches.h"

enum { MAX_RIVALS = 16, MAX_LIKELY = 3 };

/* The error that this path has had of late, under its emphasis: noise, and a share of the sound. */
typedef struct {
    double emphasis, noise_power, share;
} usual_error;

static inline double usual_error_in(const usual_error *usual, energies sums)
{
    return usual->noise_power * sums.frames + usual->share * sums.expected;
}

typedef struct {
    playback model;
    bool was_sought; /* it is the best of many tries, so it has more to prove */
    view seen;
} rival;

/* The first is the present playback. All are seen over the same frames. */
typedef struct {
    rival items[MAX_RIVALS];
    size_t count;
    matcher *finder;
    float heard[VIEW_FRAMES], expected[MAX_RIVALS][VIEW_FRAMES];
} rivals;

typedef struct {
    const comparison *pair;
    thock_span window; /* up to VIEW_FRAMES */
    int64_t departure;
    usual_error usual;
    const playback *present;
    const playback *home; /* the last that played the source; before the first, any delay of it */
    bool has_place;       /* the source is under way, and so is sought near home */
    int64_t absent_frames;
    playback likely[MAX_LIKELY]; /* what the last faults suggest */
    size_t likely_count;
    int64_t *far_frames; /* how much of the reference may still be searched; NULL for none now */
} rival_query;

/* NULL when memory runs out. Nothing else allocates. */
rivals *rivals_create(void);
void rivals_destroy(rivals *field);

void rivals_gather(rivals *field, const rival_query *query);

#endif
