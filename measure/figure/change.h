/* What a few delays say: how sure their median is, and whether it changed between two runs. */
#ifndef MEASURE_FIGURE_CHANGE_H
#define MEASURE_FIGURE_CHANGE_H

#include <stdbool.h>
#include <stddef.h>

/* Starting a game anew moves its sound by up to this, with no change to the game. */
#define GAME_RESTART_MS 10.0

typedef struct {
    size_t count; /* at least two */
    double mean_ms, sd_ms;
    double uncertainty_ms;
    double hidden_start_ms; /* the part of that which allows for a hidden beginning */
} figure_sample;

typedef enum {
    FIGURE_NO_CHANGE_SHOWN,
    FIGURE_SMALL_CHANGE, /* one that a restart could have made */
    FIGURE_CLEAR_CHANGE
} figure_change_kind;

typedef struct {
    double before_ms, after_ms; /* the means */
    double ms;                  /* positive is later */
    double margin_ms;           /* half of its 95% interval, the runs' own uncertainties included */
    figure_change_kind kind;
    double hidden_start_ms; /* the part of the margin for a beginning that one run alone may hide */
    bool is_of_heard_parts; /* both runs may hide a beginning, and the margin leaves it out */
} figure_change;

/* How far the median of very many such values may lie from that of these, 19 times in 20. */
double figure_median_margin(const double *sorted, size_t count);

/* With no uncertainty. NaN is passed over. */
figure_sample figure_sample_of(const double *values_ms, size_t count);

/* The change in the mean. */
figure_change figure_compare(const figure_sample *before, const figure_sample *after);

#endif
