/* A running least-squares line. All of it is real-time safe. */
#ifndef CALIB_TIMING_LINE_FIT_H
#define CALIB_TIMING_LINE_FIT_H

#include <stddef.h>

/* {0} is empty. The points may come in pieces that share the slope, each at its own height. */
typedef struct {
    size_t point_count, piece_count;
    size_t piece_points;           /* of the current piece */
    double mean_x, mean_y;         /* likewise */
    double sum_xx, sum_xy, sum_yy; /* about each piece's own mean */
} thock_line_fit;

void thock_line_fit_add(thock_line_fit *fit, double x, double y);

/* The next point starts a new piece. */
void thock_line_fit_break(thock_line_fit *fit);

/* Points beyond those that the slope and the heights use up. The rest need at least 1. */
size_t thock_line_fit_spare_points(const thock_line_fit *fit);

double thock_line_fit_slope(const thock_line_fit *fit);

/* The current piece's line at x. */
double thock_line_fit_at(const thock_line_fit *fit, double x);

double thock_line_fit_residual_sd(const thock_line_fit *fit);

/* The textbook standard error of the slope. It holds only if the points' errors are independent. */
double thock_line_fit_slope_sd(const thock_line_fit *fit);

/* The most that errors within ± y_error can tilt the line, however they conspire. Use this for
 * errors that wander, as a clock's do. */
double thock_line_fit_worst_tilt(const thock_line_fit *fit, double y_error);

#endif
