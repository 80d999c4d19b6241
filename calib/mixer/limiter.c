#include "calib/mixer/limiter.h"

#include <math.h>
#include <stdlib.h>

static const double RELEASE_S = 0.05;

bool thock_limiter_init(thock_limiter *limiter, size_t lookahead_frames, float ceiling,
                        double sample_rate)
{
    *limiter = (thock_limiter){.delayed = calloc(lookahead_frames + 1, sizeof(float)),
                               .delay_frames = lookahead_frames,
                               .ceiling = ceiling,
                               .gain = 1,
                               .lowest_gain = 1,
                               .rise_per_frame = (float)(1 / (RELEASE_S * sample_rate))};
    return limiter->delayed != NULL;
}

void thock_limiter_free(thock_limiter *limiter)
{
    free(limiter->delayed);
    limiter->delayed = NULL;
}

/* Ramps down so as to be low enough by the time that `coming` leaves the delay. */
static void follow(thock_limiter *limiter, float coming)
{
    if (fabsf(coming) > limiter->ceiling) {
        float needed = limiter->ceiling / fabsf(coming);
        float fall = (limiter->gain - needed) / (float)limiter->delay_frames;
        limiter->fall_per_frame = fmaxf(limiter->fall_per_frame, fall);
        limiter->lowest_gain = fminf(limiter->lowest_gain, needed);
        limiter->hold_frames = limiter->delay_frames + 1;
    }
    if (limiter->hold_frames > 0) {
        limiter->hold_frames--;
        if (limiter->gain > limiter->lowest_gain)
            limiter->gain = fmaxf(limiter->gain - limiter->fall_per_frame, limiter->lowest_gain);
    } else {
        limiter->lowest_gain = 1;
        limiter->fall_per_frame = 0;
        limiter->gain = fminf(limiter->gain + limiter->rise_per_frame, 1);
    }
}

void thock_limiter_process(thock_limiter *limiter, float *samples, size_t frames)
{
    if (limiter->delay_frames == 0)
        return;
    for (size_t i = 0; i < frames; i++) {
        follow(limiter, samples[i]);
        float leaving = limiter->delayed[limiter->at] * limiter->gain;
        limiter->delayed[limiter->at] = samples[i];
        limiter->at = (limiter->at + 1) % limiter->delay_frames;
        /* Rounding in the ramp can leave it a hair over. */
        samples[i] = fmaxf(-limiter->ceiling, fminf(leaving, limiter->ceiling));
    }
}
