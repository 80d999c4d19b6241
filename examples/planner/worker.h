/* A thread that runs jobs in the order given, and stamps the time that each spends in line. */
#ifndef PLANNER_WORKER_H
#define PLANNER_WORKER_H

#include <pthread.h>
#include <thock/trace.h>

typedef struct job job;

/* Whoever submits a job keeps it alive until it is done. */
struct job {
    int64_t id;
    void (*run)(job *self, const char *thread_name);
    void *user;

    thock_trace_span queue;
    job *next;
    bool done;
};

typedef struct {
    const char *name;
    thock_trace *trace; /* may be NULL */

    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    job *first, *last;
    bool stopping;
} worker;

bool worker_start(worker *self, const char *name, thock_trace *trace);
void worker_submit(worker *self, job *work);

/* Blocks until the worker has done that job. */
void worker_await(worker *self, const job *work);

/* Finishes what is queued, and ends the thread. */
void worker_stop(worker *self);

#endif
