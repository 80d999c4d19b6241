/* The recorder's state, shared by the stamping side and the writing side. */
#ifndef CALIB_TRACE_RECORDER_H
#define CALIB_TRACE_RECORDER_H

#include "calib/os/thread.h"
#include "calib/trace/stamp_queue.h"

#include <stdio.h>

struct thock_trace {
    bool skip_cpu_time;
    thock_stamp_queue queue;

    thock_thread *writer;
    atomic_bool closing;

    /* The writer's alone while it runs. */
    char *path;
    FILE *file;
    int64_t origin_ns;
    size_t reported_drops;
    int write_error; /* the errno of the first write that failed */
};

#endif
