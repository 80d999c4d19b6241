/* A queue between one writing and one reading thread. Only init and free allocate. */
#ifndef CALIB_SUPPORT_RING_H
#define CALIB_SUPPORT_RING_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    unsigned char *bytes;
    size_t item_bytes;
    size_t capacity; /* a power of two */
    atomic_size_t written, read;
} thock_ring;

/* False when memory runs out. */
bool thock_ring_init(thock_ring *ring, size_t min_capacity, size_t item_bytes);
void thock_ring_free(thock_ring *ring);

/* Real-time safe. Writes all of the items, or none and returns false. */
bool thock_ring_write(thock_ring *ring, const void *items, size_t count);

/* Real-time safe. Returns how many it read. */
size_t thock_ring_read(thock_ring *ring, void *items, size_t max_count);

#endif
