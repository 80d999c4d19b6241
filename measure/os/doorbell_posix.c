#include "measure/os/doorbell.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

struct doorbell {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool has_rung;
};

doorbell *doorbell_create(void)
{
    doorbell *bell = malloc(sizeof *bell);
    if (bell)
        *bell = (doorbell){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false};
    return bell;
}

void doorbell_destroy(doorbell *bell)
{
    free(bell);
}

void doorbell_ring(doorbell *bell)
{
    (void)pthread_mutex_lock(&bell->lock);
    bell->has_rung = true;
    (void)pthread_cond_signal(&bell->changed);
    (void)pthread_mutex_unlock(&bell->lock);
}

void doorbell_wait(doorbell *bell)
{
    (void)pthread_mutex_lock(&bell->lock);
    while (!bell->has_rung)
        (void)pthread_cond_wait(&bell->changed, &bell->lock);
    bell->has_rung = false;
    (void)pthread_mutex_unlock(&bell->lock);
}
