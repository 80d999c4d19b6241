#include "measure/source/byte_range.h"

#include "calib/os/files.h"

#include <string.h>

bool range_of_file(FILE *stream, byte_range *range)
{
    *range = (byte_range){.stream = stream, .size = thock_os_stream_bytes(stream)};
    return range->size >= 0;
}

byte_range range_part(byte_range range, int64_t first, int64_t end)
{
    return (byte_range){range.stream, range.first + first, end - first, 0};
}

size_t range_read(byte_range *range, void *to, size_t size)
{
    if (range->at >= range->size)
        return 0;
    if (size > (uint64_t)(range->size - range->at))
        size = (size_t)(range->size - range->at);
    size = thock_os_read_at(range->stream, range->first + range->at, to, size);
    range->at += (int64_t)size;
    return size;
}

int64_t range_seek(byte_range *range, int64_t offset, int whence)
{
    int64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? range->at : range->size;
    if (offset < -origin || offset > INT64_MAX - origin)
        return -1;
    range->at = origin + offset;
    return range->at;
}

void range_peek(byte_range range, int64_t at, void *to, size_t size)
{
    range.at = at;
    size_t got = range_read(&range, to, size);
    memset((char *)to + got, 0, size - got);
}
