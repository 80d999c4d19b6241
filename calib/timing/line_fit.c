#include "calib/timing/line_fit.h"

#include <math.h>

void thock_line_fit_add(thock_line_fit *fit, double x, double y)
{
    if (fit->piece_points == 0) {
        fit->piece_count++;
        fit->mean_x = x;
        fit->mean_y = y;
    }
    fit->point_count++;
    fit->piece_points++;

    /* Welford's update: plain sums of squares would cancel after some hours. */
    double dx = x - fit->mean_x;
    double dy = y - fit->mean_y;
    fit->mean_x += dx / (double)fit->piece_points;
    fit->mean_y += dy / (double)fit->piece_points;
    fit->sum_xx += dx * (x - fit->mean_x);
    fit->sum_xy += dx * (y - fit->mean_y);
    fit->sum_yy += dy * (y - fit->mean_y);
}

void thock_line_fit_break(thock_line_fit *fit)
{
    fit->piece_points = 0;
}

size_t thock_line_fit_spare_points(const thock_line_fit *fit)
{
    return fit->sum_xx > 0 ? fit->point_count - fit->piece_count - 1 : 0;
}

double thock_line_fit_slope(const thock_line_fit *fit)
{
    return fit->sum_xy / fit->sum_xx;
}

double thock_line_fit_at(const thock_line_fit *fit, double x)
{
    return fit->mean_y + thock_line_fit_slope(fit) * (x - fit->mean_x);
}

double thock_line_fit_residual_sd(const thock_line_fit *fit)
{
    double unexplained = fmax(0, fit->sum_yy - thock_line_fit_slope(fit) * fit->sum_xy);
    return sqrt(unexplained / (double)thock_line_fit_spare_points(fit));
}

double thock_line_fit_slope_sd(const thock_line_fit *fit)
{
    return thock_line_fit_residual_sd(fit) / sqrt(fit->sum_xx);
}

double thock_line_fit_worst_tilt(const thock_line_fit *fit, double y_error)
{
    return y_error * sqrt((double)fit->point_count / fit->sum_xx);
}
