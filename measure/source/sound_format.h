/* What a sound file holds. */
#ifndef MEASURE_SOURCE_SOUND_FORMAT_H
#define MEASURE_SOURCE_SOUND_FORMAT_H

#include <stddef.h>
#include <stdint.h>

enum { SOUND_MIN_RATE = 1000, SOUND_MAX_RATE = 768000 };

typedef struct {
    const char *path;
    double sample_rate;
    size_t channels;
    int64_t frames;
    size_t sample_bytes; /* as stored; 0 for a lossy codec */
} sound_format;

#endif
