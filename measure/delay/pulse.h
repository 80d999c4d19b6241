/* The shape of one peak of a response, which limits how finely it can be timed.
 *
 * A path that delays every frequency alike gives a symmetric pulse, whose centre can be found to
 * a small part of a frame. A loudspeaker does not, and has no one delay: its pulse is timed by the
 * top of its envelope, and is uncertain by the time that this takes to rise. */
#ifndef MEASURE_DELAY_PULSE_H
#define MEASURE_DELAY_PULSE_H

#include "measure/delay/response.h"

typedef struct {
    bool symmetric, inverted;
    double crest;        /* the lag of the wave's highest crest or trough */
    double lag;          /* the crest if symmetric, or else the top of the envelope */
    double error_frames; /* the doubt that its shape leaves, however long one listens */
    double rise_frames;  /* that doubt, if it is not taken for symmetric */
    double even_frames;  /* how far out it is so nearly even that no arrival hides there */
    double sd_frames;    /* of the crest, from noise */
} delay_pulse;

/* `peak` is a peak of the envelope, and `noise` the wave's RMS where there is none. */
delay_pulse delay_examine_pulse(const delay_response *response, int64_t peak, double noise);

/* From the foot of that pulse to its top, which may be a higher peak just behind this one. */
double delay_rise_frames(const delay_response *response, int64_t peak, double noise);

#endif
