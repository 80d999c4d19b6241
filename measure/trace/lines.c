#include "measure/trace/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { READ_STEP_BYTES = 1 << 16, NOT_ASCII = 0x80 };

static thock_status read_more(thock_lines *lines, thock_error *error)
{
    lines->filled -= lines->next;
    memmove(lines->buffer, lines->buffer + lines->next, lines->filled);
    lines->next = 0;
    lines->filled += fread(lines->buffer + lines->filled, 1, READ_STEP_BYTES, lines->file);
    return ferror(lines->file) ? thock_file_error(error, "read", lines->path, errno) : THOCK_OK;
}

thock_status thock_lines_init(thock_lines *lines, FILE *file, const char *path, thock_error *error)
{
    *lines = (thock_lines){.file = file, .path = path};
    lines->buffer = malloc(THOCK_MAX_LINE_BYTES + 2 * READ_STEP_BYTES);
    if (!lines->buffer)
        return THOCK_OUT_OF_MEMORY(error);
    thock_status status = read_more(lines, error);
    lines->encoding = thock_detect_encoding(lines->buffer, lines->filled, &lines->next);
    return status;
}

void thock_lines_free(thock_lines *lines)
{
    free(lines->buffer);
    free(lines->decoded.data);
}

static size_t unit_bytes(const thock_lines *lines)
{
    return lines->encoding == THOCK_UTF8 ? 1 : 2;
}

/* The code unit that lies `offset` bytes into what has not been handed out. */
static unsigned unit_at(const thock_lines *lines, size_t offset)
{
    const unsigned char *bytes = (const unsigned char *)lines->buffer + lines->next + offset;
    if (lines->encoding == THOCK_UTF8)
        return bytes[0];
    unsigned first = bytes[0], second = bytes[1];
    return lines->encoding == THOCK_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

typedef struct {
    size_t bytes;
    unsigned ending; /* CR, LF, or 0 at the end of the file */
    bool plain;      /* ASCII, which needs no decoding */
} raw_line;

static thock_status find_line(thock_lines *lines, raw_line *line, thock_error *error)
{
    size_t step = unit_bytes(lines), bytes = 0;
    unsigned ending = 0, all_bits = 0;
    for (;;) {
        for (; lines->next + bytes + step <= lines->filled; bytes += step) {
            unsigned unit = unit_at(lines, bytes);
            if (unit == '\n' || unit == '\r') {
                ending = unit;
                break;
            }
            all_bits |= unit;
        }
        if (bytes > THOCK_MAX_LINE_BYTES)
            return THOCK_FAIL(error, THOCK_TOO_LARGE,
                              "%s, line %zu: longer than 1 MiB, the limit. A trace has one event "
                              "a line; check that this is the right file.",
                              lines->path, lines->number + 1);
        *line = (raw_line){bytes, ending, step == 1 && all_bits < NOT_ASCII};
        if (ending || feof(lines->file))
            return THOCK_OK;
        thock_status status = read_more(lines, error);
        if (status != THOCK_OK)
            return status;
    }
}

thock_status thock_lines_next(thock_lines *lines, thock_error *error)
{
    raw_line line;
    bool rest_of_crlf;
    do {
        thock_status status = find_line(lines, &line, error);
        if (status != THOCK_OK)
            return status;
        lines->text = line.bytes || line.ending ? lines->buffer + lines->next : NULL;
        lines->length = line.bytes;
        lines->next += line.bytes + (line.ending ? unit_bytes(lines) : 0);
        rest_of_crlf = lines->after_return && line.bytes == 0 && line.ending == '\n';
        lines->after_return = line.ending == '\r';
    } while (rest_of_crlf);
    if (!lines->text)
        return THOCK_OK;

    lines->number++;
    if (line.plain)
        return THOCK_OK;
    free(lines->decoded.data);
    if (!thock_decode_as(lines->encoding, lines->text, lines->length, &lines->decoded))
        return THOCK_OUT_OF_MEMORY(error);
    lines->text = lines->decoded.data;
    lines->length = lines->decoded.size;
    return THOCK_OK;
}
