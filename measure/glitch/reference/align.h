/* Finds the reference in the recording, with no idea of its delay or gain. */
#ifndef MEASURE_GLITCH_REFERENCE_ALIGN_H
#define MEASURE_GLITCH_REFERENCE_ALIGN_H

#include "measure/glitch/reference/search.h"

typedef struct {
    bool found;
    playback model;
    thock_span span;       /* where it fits best */
    double typical_misfit; /* the geometric mean over the parts, which a spoilt one hardly moves */
    double misfit;         /* the share of the energy that it leaves in the better parts */
} alignment;

/* The reference's first loud stretch, in the recording's frames from the reference's start.
 * Empty if the reference is silent. */
thock_span find_opening(const comparison *pair, double reference_peak);

/* How many delays one call of align_opening tries. */
int64_t opening_stride(thock_span opening);

/* The first play of the reference that starts within a stride from `first_start`. */
alignment align_opening(searcher *finder, const comparison *pair, thock_span opening,
                        int64_t first_start);

/* The place in the reference of what is heard at `frame`, sought outwards from `near_position`.
 * Adds the frames that it searched to *effort_frames. */
alignment align_anywhere(searcher *finder, const comparison *pair, int64_t frame,
                         double near_position, int64_t *effort_frames);

/* Picks the reference's channel, or mix, that fits best, and fits the alignment to it. */
void choose_reference_channel(comparison *pair, alignment *aligned);

/* Sets the usual error from a span where the account holds. */
void learn_tolerance(comparison *pair, const playback *model, thock_span span);

#endif
