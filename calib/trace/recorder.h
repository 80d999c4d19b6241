/* The recorder's state, shared by the stamping side and the writing side. */
#ifndef CALIB_TRACE_RECORDER_H
#define CALIB_TRACE_RECORDER_H

#include "calib/os/thread.h"

#include <stdatomic.h>
#include <stdio.h>
#include <thock/trace.h>

typedef enum { THOCK_STAMP_PLAN, THOCK_STAMP_STAGE, THOCK_STAMP_AUDIO_START } thock_stamp_type;

typedef char thock_stamp_name[THOCK_TRACE_MAX_NAME_BYTES + 1];

/* Only the fields of its type are set. */
typedef struct {
    thock_stamp_type type;
    int64_t job;
    union {
        int64_t voice;  /* a plan or an audio start */
        int64_t cpu_ns; /* a stage; negative if not measured */
    };
    int64_t start_ns, end_ns;
    thock_stamp_name name; /* a stage's, or a plan's kind */
    thock_stamp_name thread, within;
} thock_stamp;

/* `turn` equals the ticket that may fill the slot, and is one more once that has filled it. */
typedef struct {
    atomic_size_t turn;
    thock_stamp stamp;
} thock_stamp_slot;

enum { THOCK_CACHE_LINE_BYTES = 64 };

/* A bounded queue from any number of threads to the one that writes the file. */
typedef struct {
    thock_stamp_slot *slots;
    size_t capacity; /* a power of two */
    atomic_size_t next_ticket;
    atomic_size_t dropped;
    char apart[THOCK_CACHE_LINE_BYTES]; /* so that the reader does not slow the stampers */
    size_t next_read;
} thock_stamp_queue;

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
