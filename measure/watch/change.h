/* What a few presses say about the game: its typical delay, and whether a fix has changed that. */
#ifndef MEASURE_WATCH_CHANGE_H
#define MEASURE_WATCH_CHANGE_H

#include "measure/watch/common/capture.h"

/* Starting a game anew moves its sound by up to this, with no change to the game. */
#define WATCH_RESTART_MS 10.0

typedef struct {
    double sounds_ms[WATCH_MAX_PRESSES]; /* of the presses whose sound was found; at least two */
    size_t count;
    double uncertainty_ms;
    double hidden_start_ms; /* the part of that which allows for a hidden beginning */
} watch_sample;

typedef enum {
    WATCH_NO_CHANGE_SHOWN,
    WATCH_SMALL_CHANGE, /* one that a restart could have made */
    WATCH_CLEAR_CHANGE
} watch_change_kind;

typedef struct {
    double before_ms, after_ms; /* the means */
    double ms;                  /* positive is later */
    double margin_ms;           /* half of its 95% interval, the runs' own uncertainties included */
    watch_change_kind kind;
    double hidden_start_ms; /* the part of the margin for a beginning that one run alone may hide */
    bool is_of_heard_parts; /* both runs may hide a beginning, and the margin leaves it out */
} watch_change;

/* How far the median of very many presses may lie from that of these, 19 times in 20. NaN is
 * passed over, and is the answer if there is nothing else. */
double watch_median_margin(const double *values, size_t count);

/* The change in the mean. */
watch_change watch_compare(const watch_sample *before, const watch_sample *after);

#endif
