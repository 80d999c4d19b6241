#include "calib/support/array.h"

#include <stdint.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

void *thock_grow(void *items, size_t *capacity, size_t count, size_t item_bytes)
{
    if (items && count <= *capacity)
        return items;
    size_t wanted = *capacity ? *capacity + *capacity / 2 : FIRST_CAPACITY;
    if (wanted < count)
        wanted = count;
    if (wanted > SIZE_MAX / item_bytes)
        return NULL;
    void *moved = realloc(items, wanted * item_bytes);
    if (moved)
        *capacity = wanted;
    return moved;
}
