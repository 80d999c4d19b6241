/* Finds the glitches in a recording, in memory that does not grow with its length. */
#ifndef MEASURE_GLITCH_FIND_H
#define MEASURE_GLITCH_FIND_H

#include "measure/glitch/result.h"

typedef struct {
    const glitch_audio *reference; /* what was played; may be NULL */
    int64_t own_block_frames;
    /* Called often, with the share that is done; false cancels. May be NULL. */
    bool (*progress)(void *user, double share);
    void *user;
} glitch_config;

/* Release the result after THOCK_OK. THOCK_NO_SIGNAL if the recording or the reference is silent,
 * or the one is not in the other. */
thock_status glitch_find(const glitch_audio *recording, const glitch_config *config,
                         glitch_result *result, thock_notices *notices, thock_error *error);

#endif
