/* A peak limiter that looks ahead, and so delays all sound by that much. */
#ifndef CALIB_MIXER_LIMITER_H
#define CALIB_MIXER_LIMITER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    float *delayed;
    size_t delay_frames, at;
    float ceiling;
    float gain, lowest_gain, fall_per_frame, rise_per_frame;
    size_t hold_frames;
} thock_limiter;

/* With no lookahead it does nothing. False when memory runs out. */
bool thock_limiter_init(thock_limiter *limiter, size_t lookahead_frames, float ceiling,
                        double sample_rate);
void thock_limiter_free(thock_limiter *limiter);

/* Real-time safe. */
void thock_limiter_process(thock_limiter *limiter, float *samples, size_t frames);

#endif
