/* Places a reference of any length in a recording, by one excerpt of it. The anchor is the estimate
 * of as much of that excerpt as comes at one delay. */
#ifndef MEASURE_DELAY_LOCATE_H
#define MEASURE_DELAY_LOCATE_H

#include "measure/delay/search.h"

/* Its frames are at the recording's rate, and those of the reference count from its start. */
typedef struct {
    delay_source reference, recording; /* once it is placed, the channels that fit best */
    double stretch;                    /* the copy's length over the reference's */
    thock_span sounding;               /* the reference from its first sound */
    thock_span excerpt;
    bool is_held;          /* it is a note or a drone, which fits as well many cycles later */
    delay_estimate whole;  /* of the excerpt */
    delay_estimate anchor; /* with the paths of all channels */
} delay_location;

/* Both are false when memory runs out. */
bool delay_locate(const delay_source *reference, const delay_source *recording,
                  delay_location *location);

/* Seeks `span` of the reference, or the first of it that comes at one delay. */
bool delay_find_opening(const delay_location *location, thock_span span, thock_span lags,
                        delay_estimate *estimate);

/* A new signal: `span` of the reference. */
thock_signal delay_read_reference(const delay_location *location, thock_span span);

#endif
