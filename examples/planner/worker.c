#include "worker.h"

static void *run_jobs(void *user)
{
    worker *self = user;
    pthread_mutex_lock(&self->lock);
    while (self->first || !self->stopping) {
        job *work = self->first;
        if (!work) {
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }
        self->first = work->next;
        pthread_mutex_unlock(&self->lock);

        thock_trace_end(self->trace, &work->queue);
        work->run(work, self->name);

        pthread_mutex_lock(&self->lock);
        work->done = true;
        pthread_cond_broadcast(&self->changed);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

bool worker_start(worker *self, const char *name, thock_trace *trace)
{
    *self = (worker){.name = name, .trace = trace};
    return pthread_mutex_init(&self->lock, NULL) == 0 &&
           pthread_cond_init(&self->changed, NULL) == 0 &&
           pthread_create(&self->thread, NULL, run_jobs, self) == 0;
}

void worker_submit(worker *self, job *work)
{
    /* With no thread named, the stage may end on another thread than this one. */
    work->queue = thock_trace_begin(self->trace, work->id, "queue", NULL);
    pthread_mutex_lock(&self->lock);
    if (self->first)
        self->last->next = work;
    else
        self->first = work;
    self->last = work;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

void worker_await(worker *self, const job *work)
{
    pthread_mutex_lock(&self->lock);
    while (!work->done)
        pthread_cond_wait(&self->changed, &self->lock);
    pthread_mutex_unlock(&self->lock);
}

void worker_stop(worker *self)
{
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
}
