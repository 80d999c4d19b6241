/* How loud the probe is played. It starts quiet, and grows only while that helps. */
#ifndef MEASURE_LOOPBACK_LEVEL_H
#define MEASURE_LOOPBACK_LEVEL_H

#include <stdbool.h>

/* Peaks, with full scale at 1. */
typedef struct {
    double peak, ceiling;
    bool rising;
    int cuts; /* made because the input clipped */
} probe_level;

probe_level level_at_start(void);

/* Lets the time from `from_s` to `to_s` of the stream pass. */
void level_advance(probe_level *level, double from_s, double to_s);

/* The input clipped while the probe peaked at `clipped_peak`. False if it can go no lower. */
bool level_cut(probe_level *level, double clipped_peak);

/* Holds the level from now on, lowered by up to `spare_gain` but not below where it started. */
void level_settle(probe_level *level, double spare_gain);

#endif
