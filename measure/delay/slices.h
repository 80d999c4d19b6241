/* The reference cut into slices of equal energy, each correlated on its own. Together they show
 * how a delay moves, how far it can be trusted, and whether all of the reference was heard. */
#ifndef MEASURE_DELAY_SLICES_H
#define MEASURE_DELAY_SLICES_H

#include "measure/delay/pair.h"
#include "measure/dsp/interpolate.h"

enum { DELAY_MAX_SLICES = 64 };

typedef struct {
    thock_span span; /* of the reference */
    double centre;   /* of its energy */
    double energy;
    double counted_energy; /* the same, with no one frame counting for much */
    thock_signal response;
} delay_slice;

typedef struct {
    delay_slice items[DELAY_MAX_SLICES];
    size_t count;
    double centre, energy; /* of them all */
} delay_slices;

/* Slices what the recording covers of the reference. Each response can be interpolated within
 * `reach` of `lag`. False when memory runs out. Free the slices in either case. */
bool delay_cut_slices(const delay_pair *pair, int64_t lag, int64_t reach, delay_slices *slices);
void delay_slices_free(delay_slices *slices);

/* Noise reaches this once in some 10^7 tries. */
#define DELAY_MIN_AGREEMENT 0.6

/* Where in the reference a pulse is present. */
typedef struct {
    /* The slices' sum over their root sum of squares, as a share of the most that it could be.
     * Near 1 when all agree; a chance likeness rests on a few of them. */
    double agreement;
    bool starts_late, ends_early; /* it is missing there, beyond doubt */
    thock_span heard;
    double gain; /* over that span */
} delay_presence;

delay_presence delay_find_presence(const delay_slices *slices, thock_lag lag);

#endif
