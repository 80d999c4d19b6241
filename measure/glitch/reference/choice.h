/* Decides between rivals: which sequence of them explains the recording best. */
#ifndef MEASURE_GLITCH_REFERENCE_CHOICE_H
#define MEASURE_GLITCH_REFERENCE_CHOICE_H

#include "measure/glitch/reference/rivals.h"

typedef struct {
    size_t rival;  /* 0 if the present playback holds throughout */
    int64_t frame; /* from which the rival holds; past the window's first */
} change;

/* The first change in the best sequence. */
change first_change(const rivals *field);

#endif
