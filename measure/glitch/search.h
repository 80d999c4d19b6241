/* Where a recording departs from its model, looks for what explains it far better. */
#ifndef MEASURE_GLITCH_SEARCH_H
#define MEASURE_GLITCH_SEARCH_H

#include "measure/glitch/playback.h"

/* The error that this path has had of late, under its emphasis: noise, and a share of the sound. */
typedef struct {
    double emphasis, noise_power, share;
    bool is_steady; /* the source keeps its level, so what was usual stays so */
} usual_error;

/* Whether the error is far above that, or simply large. */
static inline bool is_unusual(const usual_error *usual, energies sums)
{
    double allowed = usual->noise_power * sums.frames + (usual->share + FINEST_SHARE) * sums.heard;
    return least_error(sums) >
           fmin(2 * CONTRAST * allowed, usual->is_steady ? INFINITY : sums.heard / CONTRAST);
}

/* The power below which no search starts. An exact path is followed far into the quiet. */
static inline double search_floor(const comparison *pair, const usual_error *usual)
{
    double least =
        usual->share > 0 && !pair->is_altered ? ALTERED_SHARE * pair->audible_power : INFINITY;
    return fmin(fmax(usual->noise_power / ALTERED_SHARE, least), pair->audible_power);
}

typedef struct {
    const comparison *pair;
    const playback *model;
    playback likely; /* what another channel suggests; its gain is 0 if none does */
    usual_error usual;
    int64_t outlier;
    int64_t lost_frames; /* since the model was last heard clearly */
    bool is_quick;       /* search only in the long window */
    bool seeks_repeat;
    int64_t *far_frames; /* how much of the reference may still be searched */
} search_query;

/* In `span`, `model` is the better one; or else the recording plays its last `repeat_frames` again
 * and again. The span is empty if nothing was found. */
typedef struct {
    thock_span span;
    playback model;
    playback tied; /* another cycle of a note, which fits as well there; else its gain is 0 */
    int64_t repeat_frames;
} search_finding;

/* Plans and room for one query at a time. NULL when memory runs out; nothing else allocates. */
typedef struct search_room search_room;
search_room *search_room_create(void);
void search_room_destroy(search_room *room);

search_finding search_after(search_room *room, const search_query *query);

#endif
