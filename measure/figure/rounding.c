#include "measure/figure/rounding.h"

#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

enum { MAX_DECIMALS = 3 };

/* In last digits. A bound that is round already must not move for the error of a division. */
static const double SLACK = 1e-6;

int figure_decimals(double uncertainty)
{
    return (int)clamp(1 - floor(log10(uncertainty)), 0, MAX_DECIMALS);
}

double figure_rounded_up_to(double uncertainty, int decimals)
{
    double unit = pow(10, -decimals);
    return unit * ceil(uncertainty / unit + 0.5);
}

double figure_rounded_up(double uncertainty)
{
    return figure_rounded_up_to(uncertainty, figure_decimals(uncertainty));
}

static figure_text join(double first, const char *between, double second, int decimals)
{
    figure_text words;
    thock_print_to(words.text, sizeof words.text, "%s %s %s",
                   thock_format_number(first, decimals).text, between,
                   thock_format_number(second, decimals).text);
    return words;
}

figure_text figure_to_decimals(double value, double uncertainty, int decimals)
{
    return join(value, "±", figure_rounded_up_to(uncertainty, decimals), decimals);
}

figure_text figure_with_uncertainty(double value, double uncertainty)
{
    return figure_to_decimals(value, uncertainty, figure_decimals(uncertainty));
}

figure_text figure_bounds(double lowest, double highest, int decimals)
{
    double unit = pow(10, -decimals);
    return join(unit * floor(lowest / unit + SLACK), "to", unit * ceil(highest / unit - SLACK),
                decimals);
}
