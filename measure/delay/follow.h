/* What a delay did over the whole length of a reference, once a part of it has been placed. */
#ifndef MEASURE_DELAY_FOLLOW_H
#define MEASURE_DELAY_FOLLOW_H

#include "measure/delay/locate.h"

/* Its times are those of the recording. It is empty for a sound too short or too tonal to follow.
 * False when memory runs out. */
bool delay_follow(const delay_source *reference, const delay_source *recording,
                  const delay_location *location, delay_course *course);

#endif
