/* Plays the probe at a level that another thread sets. */
#ifndef MEASURE_LOOPBACK_PLAYER_H
#define MEASURE_LOOPBACK_PLAYER_H

#include "measure/delay/probe.h"

#include <stdatomic.h>

typedef struct {
    probe_generator probe;
    _Atomic float wanted_peak;
    float peak, glide;
} probe_player;

/* It starts silent. */
void player_start(probe_player *player, double sample_rate, uint64_t seed);

/* Any thread. The level glides there within a few ms, and never passes PROBE_MAX_PEAK. */
void player_set_peak(probe_player *player, double peak);

/* Real-time safe. */
void player_render(probe_player *player, float *output, size_t frames);

#endif
