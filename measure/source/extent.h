/* Where a file's sound really lies. libsndfile stops where a WAV or AIFF header says, and at the
 * end of an Ogg file's first stream. */
#ifndef MEASURE_SOURCE_EXTENT_H
#define MEASURE_SOURCE_EXTENT_H

#include "measure/source/byte_range.h"

typedef enum {
    EXTENT_AS_STATED, /* also for a file of another kind */
    EXTENT_CUT,       /* the header promises more than there is */
    EXTENT_UNSTATED   /* the header gives no length, or too short a one */
} extent_kind;

typedef struct {
    extent_kind kind;
    int64_t first, end; /* of the samples, in bytes */
    bool is_overstated; /* the header's length reaches past the file's end */
} sample_extent;

/* For WAV, RF64 and AIFF. */
sample_extent find_sample_extent(byte_range bytes);

/* An Ogg file may be several whole streams in a row. Returns the end of the one that starts at
 * `first`, and sets `is_cut` if it stops inside a page. Any other file is one stream. */
int64_t find_stream_end(byte_range bytes, int64_t first, bool *is_cut);

#endif
