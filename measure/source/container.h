/* The kind of a file, told by its first bytes. */
#ifndef MEASURE_SOURCE_CONTAINER_H
#define MEASURE_SOURCE_CONTAINER_H

#include "measure/source/byte_range.h"

typedef enum { READER_SNDFILE, READER_MPG123, READER_FFMPEG } sound_reader;

typedef struct {
    const char *name;    /* "an MP4 file" */
    sound_reader reader; /* the one to try first */
    /* ffmpeg's name for it, or NULL if ffmpeg is never given such a file. None of these can refer
     * to another file or to an address, as a playlist can. */
    const char *demuxer;
    bool has_timestamps; /* so a stretch that is lost leaves a hole */
} sound_container;

/* Never NULL: what is unknown is left to libsndfile. */
const sound_container *container_of(byte_range bytes, const char *path);

#endif
