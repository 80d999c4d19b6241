/* A value with its ±, rounded so that the truth stays within what is shown. */
#ifndef MEASURE_FIGURE_ROUNDING_H
#define MEASURE_FIGURE_ROUNDING_H

/* The decimals that show an uncertainty to two figures at most, and its value to match. */
int figure_decimals(double uncertainty);

/* Never understates: the uncertainty rounded up, with room for the rounding of its value. */
double figure_rounded_up(double uncertainty);

typedef struct {
    char text[112];
} figure_text;

/* Both, so rounded: "25.0137 ± 0.0002". */
figure_text figure_with_uncertainty(double value, double uncertainty);

/* The same two with the decimals given, such as 0 for a player's whole ms. */
double figure_rounded_up_to(double uncertainty, int decimals);
figure_text figure_to_decimals(double value, double uncertainty, int decimals);

/* Bounds, rounded outwards: "8 to 28". */
figure_text figure_bounds(double lowest, double highest, int decimals);

#endif
