/* Checks each event of a trace file, and adds it to a log. */
#ifndef MEASURE_TRACE_EVENTS_H
#define MEASURE_TRACE_EVENTS_H

#include "measure/trace/log.h"

#include <jansson.h>

typedef struct {
    thock_log *log;
    const char *path;
    thock_error *error;
    json_t *name_indices; /* an object, from a name's text to its index */

    size_t line;
    const json_t *event;
    thock_status status; /* the first fault; later ones are not reported */
    size_t session_line; /* 0 until there is one */
    size_t job_capacity, stage_capacity, callback_capacity, name_capacity;
} thock_event_reader;

/* Takes reader->event, found on reader->line. A fault sets reader->status. */
void thock_add_event(thock_event_reader *reader);

/* Sets reader->status, and an error that names the file and the line. */
void thock_reject_line(thock_event_reader *reader, thock_status status, const char *format, ...)
    THOCK_PRINTF(3, 4);

#endif
