/* How far the sound's onsets lie from a list of moments, to the nearest few tens of ms. */
#ifndef MEASURE_SYNC_ONSETS_H
#define MEASURE_SYNC_ONSETS_H

#include "measure/dsp/signal.h"

enum { SYNC_LONGEST_MS = 2500 }; /* either way */

/* For each 10 ms from time 0, from 0 to 1: how plainly a sound starts at about that time. Frames of
 * `frame_s` widen that. A new signal. */
thock_signal onset_strength(thock_signal sound, double sample_rate, double frame_s);

double onset_strength_at(thock_signal strength, double at_s);

typedef struct {
    double lag_s;
    double evidence; /* chance gives so good a fit at one lag e^-evidence of the time, or less */
} onset_fit;

onset_fit onset_best_lag(thock_signal strength, const double *moments_s, size_t count);

/* Each moment's own lag, which starts from `lag_s` and may creep or jump. False when memory runs
 * out. */
bool onset_follow(thock_signal strength, const double *moments_s, size_t count, double lag_s,
                  double *lags_s);

/* A steady beat fits equally well at lags that are whole beats apart. */
typedef struct {
    double period_s; /* of the other lags that fit as well; NaN if none does */
    double shift_s;  /* to the one nearest to no lag, or else to the first onset of one sound */
} onset_aliases;

/* `sounds_s` are the moments with their lags added, of which `lag_s` is the usual one. */
onset_aliases onset_find_aliases(thock_signal strength, const double *sounds_s, size_t count,
                                 double lag_s);

#endif
