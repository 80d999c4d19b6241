/* Places a reference of any length in a recording. Only an excerpt of a long one is correlated, so
 * the care here is that the excerpt is not mistaken for another passage like it. */
#ifndef MEASURE_DELAY_LOCATE_H
#define MEASURE_DELAY_LOCATE_H

#include "measure/delay/excerpt.h"

/* Its frames are at the recording's rate. */
typedef struct {
    delay_match match;        /* of the excerpt, whose first frame is 0 */
    double offset;            /* of the excerpt in the reference */
    size_t frames;            /* of the excerpt */
    size_t reference_channel; /* that fits best, or DELAY_MIX */
    delay_part_samples parts;
} delay_location;

/* Lists the arrivals on all channels. Both sources start at frame 0.
 * Warns as delay_find_excerpt does. False when memory runs out. */
bool delay_locate(const delay_source *reference, const delay_source *recording,
                  delay_location *location, thock_notices *notices);

#endif
