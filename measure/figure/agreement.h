/* The one test of "this answers its cue", which is a key's press or a flash. Whatever does not
 * follow from the cues is spread over the whole time in which it was sought. */
#ifndef MEASURE_FIGURE_AGREEMENT_H
#define MEASURE_FIGURE_AGREEMENT_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_CUES = 200 };

/* What the same search found after moments that are no cue. {0}: it was not tried. */
typedef struct {
    const double *delays;
    size_t count;
} agreement_control;

/* Whether most of `delays`, which lie from 0 to `reach` and are NaN where nothing was found, are
 * closer together than chance would put them. Takes at most MAX_CUES. */
bool delays_agree(const double *delays, size_t count, double reach, agreement_control control);

/* Copies those that are not NaN, and returns how many. */
size_t keep_known(const double *values, size_t count, double *known);

/* The logarithm of the number of ways to pick `some` of `all`. */
double log_choices(size_t all, size_t some);

#endif
