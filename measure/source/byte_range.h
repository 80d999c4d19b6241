/* A stretch of an open file, which a decoder reads as if it were the whole. */
#ifndef MEASURE_SOURCE_BYTE_RANGE_H
#define MEASURE_SOURCE_BYTE_RANGE_H

#include "calib/support/error.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    int64_t first, size;
    int64_t at; /* of the next read, from `first` */
} byte_range;

/* Refuses a pipe or an empty file. On success the caller closes the stream. */
thock_status open_whole_file(const char *path, FILE **stream, byte_range *range,
                             thock_error *error);

byte_range range_part(byte_range range, int64_t first, int64_t end);

/* As fread and lseek. */
size_t range_read(byte_range *range, void *to, size_t size);
int64_t range_seek(byte_range *range, int64_t offset, int whence);

/* Reads at a place of its own. What lies past the end is zero. */
void range_peek(byte_range range, int64_t at, void *to, size_t size);

#endif
