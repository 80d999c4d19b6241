/* The lines of a trace file. Failed writes are left in the stream's error flag. */
#ifndef CALIB_TRACE_WRITE_LINE_H
#define CALIB_TRACE_WRITE_LINE_H

#include "calib/trace/stamp_queue.h"

#include <stdio.h>

enum { THOCK_TRACE_FORMAT = 1 };

/* Times in the file count from `origin_ns`. */
void thock_write_session_line(FILE *file, const thock_trace_config *config, int64_t origin_ns);
void thock_write_stamp_line(FILE *file, const thock_stamp *stamp, int64_t origin_ns);
void thock_write_dropped_line(FILE *file, size_t count);
void thock_write_end_line(FILE *file);

/* A quoted JSON string. A byte that is not UTF-8 is taken as Latin-1. */
void thock_write_json_text(FILE *file, const char *text);

#endif
