#include "calib/trace/stamp_queue.h"

#include <stdlib.h>

/* With one slot, "filled" and "free for the next ticket" would be the same turn. */
enum { LEAST_CAPACITY = 2 };

bool thock_stamp_queue_init(thock_stamp_queue *queue, size_t min_capacity)
{
    queue->capacity = LEAST_CAPACITY;
    while (queue->capacity < min_capacity)
        queue->capacity *= 2;
    queue->slots = calloc(queue->capacity, sizeof *queue->slots);
    if (!queue->slots)
        return false;
    /* This also touches every page, so that no stamp meets a page fault. */
    for (size_t i = 0; i < queue->capacity; i++)
        atomic_init(&queue->slots[i].turn, i);
    atomic_init(&queue->next_ticket, 0);
    atomic_init(&queue->dropped, 0);
    queue->next_read = 0;
    return true;
}

void thock_stamp_queue_free(thock_stamp_queue *queue)
{
    free(queue->slots);
    queue->slots = NULL;
}

thock_stamp_slot *thock_stamp_queue_claim(thock_stamp_queue *queue)
{
    size_t ticket = atomic_load_explicit(&queue->next_ticket, memory_order_relaxed);
    for (;;) {
        thock_stamp_slot *slot = &queue->slots[ticket & (queue->capacity - 1)];
        size_t lead = atomic_load_explicit(&slot->turn, memory_order_acquire) - ticket;
        if (lead > SIZE_MAX / 2) { /* negative: the slot still holds the last lap's stamp */
            atomic_fetch_add_explicit(&queue->dropped, 1, memory_order_relaxed);
            return NULL;
        }
        /* If another thread has taken this ticket, this fails and reads the next one. */
        if (atomic_compare_exchange_weak_explicit(&queue->next_ticket, &ticket, ticket + 1,
                                                  memory_order_relaxed, memory_order_relaxed))
            return slot;
    }
}

void thock_stamp_queue_publish(thock_stamp_slot *slot)
{
    size_t ticket = atomic_load_explicit(&slot->turn, memory_order_relaxed);
    atomic_store_explicit(&slot->turn, ticket + 1, memory_order_release);
}

bool thock_stamp_queue_take(thock_stamp_queue *queue, thock_stamp *stamp)
{
    thock_stamp_slot *slot = &queue->slots[queue->next_read & (queue->capacity - 1)];
    if (atomic_load_explicit(&slot->turn, memory_order_acquire) != queue->next_read + 1)
        return false;
    *stamp = slot->stamp;
    atomic_store_explicit(&slot->turn, queue->next_read + queue->capacity, memory_order_release);
    queue->next_read++;
    return true;
}
