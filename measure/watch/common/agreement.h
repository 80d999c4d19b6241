/* The one test of "this answers the key": the presses come at random times, so anything that does
 * not follow from them is spread over the whole time in which it was sought. */
#ifndef MEASURE_WATCH_COMMON_AGREEMENT_H
#define MEASURE_WATCH_COMMON_AGREEMENT_H

#include <stdbool.h>
#include <stddef.h>

/* What the same search found after moments at which no key was pressed. {0}: it was not tried. */
typedef struct {
    const double *delays;
    size_t count;
} watch_control;

/* Whether most of `delays`, which lie from 0 to `reach` and are NaN where nothing was found, are
 * closer together than chance would put them. Takes at most WATCH_MAX_PRESSES. */
bool watch_delays_agree(const double *delays, size_t count, double reach, watch_control control);

/* Copies those that are not NaN, and returns how many. */
size_t watch_keep_known(const double *values, size_t count, double *known);

/* The logarithm of the number of ways to pick `some` of `all`. */
double watch_log_choices(size_t all, size_t some);

#endif
