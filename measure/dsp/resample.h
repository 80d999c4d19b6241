/* Changes of sample rate. Neither moves a sound in time. Each returns a new signal. */
#ifndef MEASURE_DSP_RESAMPLE_H
#define MEASURE_DSP_RESAMPLE_H

#include "measure/dsp/signal.h"

/* Through libsamplerate's medium converter, which is flat to 0.42 of the lower rate. `ratio` is the
 * new rate over the old, from 1/256 to 256. The result starts at frame 0, with the first sample. */
thock_signal thock_resample(thock_signal signal, double ratio);

/* A part of a longer sound, at its exact place: frame n of the result is frame n / ratio of the
 * signal. It reads the frames that thock_resampling_input gives. */
thock_signal thock_resample_span(thock_signal signal, double ratio, thock_span span);
thock_span thock_resampling_input(thock_span span, double ratio);

/* Keeps every `factor`th frame after a short, quick low-pass: frame n of the result is frame
 * n * factor of the signal. `span` counts the result's frames. */
thock_signal thock_decimate(thock_signal signal, int factor, thock_span span);

/* The frames of the signal that thock_decimate reads for `span`. */
thock_span thock_decimation_input(thock_span span, int factor);

#endif
