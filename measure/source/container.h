/* What a file's bytes say before anything decodes them: its kind, and where its sound lies. */
#ifndef MEASURE_SOURCE_CONTAINER_H
#define MEASURE_SOURCE_CONTAINER_H

#include "calib/support/error.h"

#include <stdint.h>
#include <stdio.h>

/* A stretch of an open file, which a decoder reads as if it were the whole. */
typedef struct {
    FILE *stream;
    int64_t first, size;
    int64_t at; /* of the next read, from `first` */
} byte_range;

/* Refuses a pipe or an empty file. On success the caller closes its stream. */
thock_status open_whole_file(const char *path, byte_range *range, thock_error *error);

byte_range range_part(byte_range range, int64_t first, int64_t end);

/* As fread and lseek. */
size_t range_read(byte_range *range, void *to, size_t size);
int64_t range_seek(byte_range *range, int64_t offset, int whence);

/* Reads at a place of its own. What lies past the end is zero. */
void range_peek(byte_range range, int64_t at, void *to, size_t size);

typedef enum { READER_SNDFILE, READER_MPG123, READER_FFMPEG } sound_reader;

typedef struct {
    const char *name;    /* "an MP4 file" */
    sound_reader reader; /* the one to try first */
    /* ffmpeg's name for it, or NULL if ffmpeg is never given such a file. None of these can refer
     * to another file or to an address, as a playlist can. */
    const char *demuxer;
    bool has_timestamps; /* so a stretch that is lost leaves a hole */
} sound_container;

/* By the file's first bytes. Never NULL: what is unknown is left to libsndfile. */
const sound_container *container_of(byte_range bytes, const char *path);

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

/* For WAV, RF64 and AIFF, of which libsndfile would read only what the header states. */
sample_extent find_sample_extent(byte_range bytes);

/* An Ogg file may be several whole streams in a row. Returns the end of the one that starts at
 * `first`, and sets `is_cut` if it stops inside a page. Any other file is one stream. */
int64_t find_stream_end(byte_range bytes, int64_t first, bool *is_cut);

#endif
