#include "measure/source/byte_range.h"

#include "calib/file/file.h"
#include "calib/os/files.h"

#include <string.h>

static bool range_of_file(FILE *stream, byte_range *range)
{
    *range = (byte_range){.stream = stream, .size = thock_os_stream_bytes(stream)};
    return range->size >= 0;
}

thock_status open_whole_file(const char *path, FILE **stream, byte_range *range, thock_error *error)
{
    thock_status status = thock_open_to_read(path, stream, error);
    if (status != THOCK_OK)
        return status;
    bool is_file = range_of_file(*stream, range);
    if (is_file && range->size > 0)
        return THOCK_OK;
    (void)fclose(*stream);
    *stream = NULL;
    return THOCK_FAIL(error, THOCK_BAD_FILE, "%s %s", path,
                      is_file ? "is empty. Record or copy it again."
                              : "is a pipe. Save it to a file first.");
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
