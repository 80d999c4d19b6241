/* What a sound file holds, and what is wrong with it. */
#ifndef MEASURE_SOURCE_SOUND_FORMAT_H
#define MEASURE_SOURCE_SOUND_FORMAT_H

#include "calib/support/error.h"

#include <stdint.h>

enum { SOUND_MIN_RATE = 1000, SOUND_MAX_RATE = 768000 };

/* Of MP3 and plain AAC: LAME's is 1,105, or 2,257 with its tag's frame, and Apple's 2,112. */
enum { SOUND_LONGEST_LEAD_FRAMES = 2304 };

typedef struct {
    const char *path;
    double sample_rate;
    size_t channels;
    int64_t frames;
    size_t sample_bytes; /* as stored; 0 for a lossy codec */
} sound_format;

typedef struct {
    double lead_ms;      /* an encoder's lead that is not marked makes all up to this much late */
    double rounding_ms;  /* of the timestamps that placed the sound */
    double ends_early_s; /* at least this long before the picture ends */
    size_t jumps;        /* of the timestamps: silence was put in, or sound was cut */
    bool is_cut, is_damaged;
    bool has_lost_time; /* an unknown length of sound is missing from its middle */
    bool has_unfinished_header, has_non_numbers;
} sound_faults;

void sound_notify_of(const sound_faults *faults, const char *path, thock_notices *notices);

/* How far any time in the file may be from the truth: add it to the ±. THOCK_AMBIGUOUS, with the
 * reason, if there is no bound. */
thock_status sound_time_doubt(const sound_faults *faults, const char *path, double *doubt_ms,
                              thock_error *error);

#endif
