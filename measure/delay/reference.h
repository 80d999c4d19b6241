/* What a reference is good for, judged from its sound alone, before anything is searched. */
#ifndef MEASURE_DELAY_REFERENCE_H
#define MEASURE_DELAY_REFERENCE_H

#include "measure/dsp/signal.h"

typedef enum {
    DELAY_BROADBAND, /* the probe, speech, music, most effects: it correlates in a sharp pulse */
    DELAY_TONE,      /* nearly all at one pitch, so only its starts and stops tell the delay */
    DELAY_HELD       /* a held or struck note, or a drone: it fits as well many cycles later */
} delay_kind;

/* {sound} is right for the probe. */
typedef struct {
    thock_signal sound;
    delay_kind kind;
    double top_hz; /* a scan must reach this high to hear enough of it */
} delay_reference;

/* Whether it has no stop: no loud moment is 10 dB above what comes a path's length later. Such a
 * sound that has lost its opening is much like a quieter one that came later. */
bool delay_dies_away(thock_signal sound, double sample_rate);

/* Takes over `sound`, and frees it when memory runs out. */
delay_reference delay_judge(thock_signal sound, double sample_rate);

#endif
