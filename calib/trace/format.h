/* What a trace's writer shares with the program that reads and converts it. */
#ifndef CALIB_TRACE_FORMAT_H
#define CALIB_TRACE_FORMAT_H

#include <stdio.h>

enum { THOCK_TRACE_FORMAT = 1 };

/* A quoted JSON string. A byte that is not UTF-8 is taken as Latin-1. */
void thock_write_json_text(FILE *file, const char *text);

#endif
