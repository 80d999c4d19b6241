/* Gives each job of a freshly read log its stages and its callback. */
#ifndef MEASURE_TRACE_JOIN_H
#define MEASURE_TRACE_JOIN_H

#include "measure/trace/log.h"

/* THOCK_BAD_FILE if two plans share a job id. */
thock_status thock_log_join(thock_log *log, const char *path, thock_error *error);

#endif
