#include "calib/support/ring.h"

#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 4096 };

bool thock_ring_init(thock_ring *ring, size_t min_capacity, size_t item_bytes)
{
    ring->capacity = 1;
    while (ring->capacity < min_capacity)
        ring->capacity *= 2;
    ring->item_bytes = item_bytes;
    atomic_init(&ring->written, 0);
    atomic_init(&ring->read, 0);
    ring->bytes = calloc(ring->capacity, item_bytes);
    if (!ring->bytes)
        return false;
    /* Touch each page now, so that the audio thread takes no page fault. */
    for (size_t at = 0; at < ring->capacity * item_bytes; at += PAGE_BYTES)
        ((volatile unsigned char *)ring->bytes)[at] = 0;
    return true;
}

void thock_ring_free(thock_ring *ring)
{
    free(ring->bytes);
    ring->bytes = NULL;
}

bool thock_ring_write(thock_ring *ring, const void *items, size_t count)
{
    size_t written = atomic_load_explicit(&ring->written, memory_order_relaxed);
    size_t read = atomic_load_explicit(&ring->read, memory_order_acquire);
    if (count > ring->capacity - (written - read))
        return false;
    size_t at = written & (ring->capacity - 1);
    size_t first_bytes = min_size(count, ring->capacity - at) * ring->item_bytes;
    memcpy(ring->bytes + at * ring->item_bytes, items, first_bytes);
    memcpy(ring->bytes, (const unsigned char *)items + first_bytes,
           count * ring->item_bytes - first_bytes);
    atomic_store_explicit(&ring->written, written + count, memory_order_release);
    return true;
}

size_t thock_ring_read(thock_ring *ring, void *items, size_t max_count)
{
    size_t read = atomic_load_explicit(&ring->read, memory_order_relaxed);
    size_t written = atomic_load_explicit(&ring->written, memory_order_acquire);
    size_t count = min_size(max_count, written - read);
    size_t at = read & (ring->capacity - 1);
    size_t first_bytes = min_size(count, ring->capacity - at) * ring->item_bytes;
    memcpy(items, ring->bytes + at * ring->item_bytes, first_bytes);
    memcpy((unsigned char *)items + first_bytes, ring->bytes,
           count * ring->item_bytes - first_bytes);
    atomic_store_explicit(&ring->read, read + count, memory_order_release);
    return count;
}
