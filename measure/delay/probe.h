/* The test signal: endless, never repeating, flat noise from 100 Hz to 0.42 of the sample rate.
 * Its peaks stand only 5 dB above its RMS, so it carries much energy at a safe level. */
#ifndef MEASURE_DELAY_PROBE_H
#define MEASURE_DELAY_PROBE_H

#include "calib/support/random.h"
#include "measure/dsp/signal.h"

/* Someone may be wearing the headphones: no probe is ever louder than this. */
#define PROBE_MAX_PEAK 0.5

enum { PROBE_TAPS = 32, PROBE_STAGES = 3 };

typedef struct {
    thock_random random;
    float taps[PROBE_TAPS];
    float recent[PROBE_STAGES][2 * PROBE_TAPS]; /* kept twice, so that a window is contiguous */
    size_t newest;
    double bass, bass_rate;
} probe_generator;

void probe_start(probe_generator *probe, double sample_rate, uint64_t seed);

/* Real-time safe. The next sample, within ±1. */
float probe_next(probe_generator *probe);

/* A new signal: the probe to be saved in a file, the same each time for one rate. */
thock_signal probe_for_file(double sample_rate);

#endif
