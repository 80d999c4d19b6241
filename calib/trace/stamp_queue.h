/* Stamps on their way from any number of threads to the one that writes them. */
#ifndef CALIB_TRACE_STAMP_QUEUE_H
#define CALIB_TRACE_STAMP_QUEUE_H

#include <stdatomic.h>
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

typedef struct {
    thock_stamp_slot *slots;
    size_t capacity; /* a power of two */
    atomic_size_t next_ticket;
    atomic_size_t dropped;
    char apart[THOCK_CACHE_LINE_BYTES]; /* so that the reader does not slow the stampers */
    size_t next_read;
} thock_stamp_queue;

/* False when memory runs out. */
bool thock_stamp_queue_init(thock_stamp_queue *queue, size_t min_capacity);
void thock_stamp_queue_free(thock_stamp_queue *queue);

/* Real-time safe; any thread. Fill the slot's stamp, then publish it. When the queue is full,
 * counts a drop and returns NULL. A thread that stalls between the two holds up only the reader. */
thock_stamp_slot *thock_stamp_queue_claim(thock_stamp_queue *queue);
void thock_stamp_queue_publish(thock_stamp_slot *slot);

/* One thread only. False when no stamp is ready. */
bool thock_stamp_queue_take(thock_stamp_queue *queue, thock_stamp *stamp);

#endif
