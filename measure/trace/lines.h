/* Reads a text stream a line at a time, so that a large file is never in memory whole. */
#ifndef MEASURE_TRACE_LINES_H
#define MEASURE_TRACE_LINES_H

#include "calib/file/encoding.h"

enum { THOCK_MAX_LINE_BYTES = 1 << 20 };

typedef struct {
    const char *text; /* the current line, without its ending; NULL after the last */
    size_t length;
    size_t number; /* from 1 */

    FILE *file;
    const char *path;
    thock_encoding encoding;
    char *buffer;
    size_t next, filled; /* the bytes of `buffer` not yet handed out */
    bool after_return;   /* the last line ended in CR, so an LF that follows belongs to it */
    thock_bytes decoded;
} thock_lines;

/* Call thock_lines_free whatever this returns. */
thock_status thock_lines_init(thock_lines *lines, FILE *file, const char *path, thock_error *error);
void thock_lines_free(thock_lines *lines);

/* Moves to the next line, as UTF-8. Lines end in LF, CRLF or CR. */
thock_status thock_lines_next(thock_lines *lines, thock_error *error);

#endif
