/* Finds the glitches in a recording, in memory that does not grow with its length. */
#ifndef MEASURE_GLITCH_FIND_H
#define MEASURE_GLITCH_FIND_H

#include "measure/glitch/config.h"
#include "measure/glitch/result.h"

/* Release the result after THOCK_OK. THOCK_NO_SIGNAL if the recording or the reference is silent,
 * or the one is not in the other. Warns `unmatched`, `noisy`, `late_start`, `cut_short` and
 * `too_many`. */
thock_status glitch_find(const glitch_audio *recording, const glitch_config *config,
                         glitch_result *result, thock_notices *notices, thock_error *error);

#endif
