#include "measure/source/extent.h"

#include <string.h>

enum { FLAGS_AT = 5, STARTS_STREAM = 2, SEGMENT_COUNT_AT = 26, HEADER_BYTES = 27 };
enum { MAX_SEGMENTS = 255, SEARCH_BYTES = 4096 };
static const char PAGE_MARK[] = "OggS"; /* its closing zero is the format's version */

/* The next page at or after `at`, or the file's end. */
static int64_t find_page(byte_range bytes, int64_t at)
{
    char block[SEARCH_BYTES + sizeof PAGE_MARK];
    for (; at < bytes.size; at += SEARCH_BYTES) {
        range_peek(bytes, at, block, sizeof block);
        for (int64_t i = 0; i < SEARCH_BYTES; i++)
            if (memcmp(block + i, PAGE_MARK, sizeof PAGE_MARK) == 0)
                return at + i;
    }
    return bytes.size;
}

int64_t find_stream_end(byte_range bytes, int64_t first, bool *is_cut)
{
    unsigned char header[HEADER_BYTES + MAX_SEGMENTS];
    range_peek(bytes, first, header, sizeof header);
    if (memcmp(header, PAGE_MARK, sizeof PAGE_MARK) != 0)
        return bytes.size;

    /* Streams that run side by side, as sound and picture do, all start before any goes on. */
    bool is_past_start = false;
    int64_t at = first;
    while (at < bytes.size && !(is_past_start && header[FLAGS_AT] & STARTS_STREAM)) {
        is_past_start = !(header[FLAGS_AT] & STARTS_STREAM);
        int64_t end = at + HEADER_BYTES + header[SEGMENT_COUNT_AT];
        for (size_t i = 0; i < header[SEGMENT_COUNT_AT]; i++)
            end += header[HEADER_BYTES + i];
        range_peek(bytes, end, header, sizeof header);
        if (end == bytes.size || memcmp(header, PAGE_MARK, sizeof PAGE_MARK) == 0) {
            at = end;
            continue;
        }
        at = find_page(bytes, at + 1);
        *is_cut |= at < end;
        range_peek(bytes, at, header, sizeof header);
    }
    return at;
}
