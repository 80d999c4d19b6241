/* Loopback results that are made up, for a comparison of two outputs. */
#ifndef TESTS_SUPPORT_ROUND_TRIPS_H
#define TESTS_SUPPORT_ROUND_TRIPS_H

#include "measure/calibration/comparison.h"

typedef struct {
    const char *output, *input;
    double ms, spread_ms; /* its starts lie this far to either side */
    size_t starts;        /* 0: enough */
    bool is_monitor, is_headset, simulated;
} made_up_trip;

thock_status add_round_trip(output_comparison *comparison, compared_side side, made_up_trip trip,
                            thock_error *error);

#endif
