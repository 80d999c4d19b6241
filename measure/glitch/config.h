/* What a search for glitches is told besides the recording. */
#ifndef MEASURE_GLITCH_CONFIG_H
#define MEASURE_GLITCH_CONFIG_H

#include "measure/glitch/common/audio.h"

typedef struct {
    const glitch_audio *reference; /* what was played; may be NULL */
    int64_t own_block_frames;
    /* Called often, with the share that is done; false cancels. May be NULL. */
    bool (*progress)(void *user, double share);
    void *user;
} glitch_config;

#endif
