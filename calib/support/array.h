/* Arrays, fixed and growing. */
#ifndef CALIB_SUPPORT_ARRAY_H
#define CALIB_SUPPORT_ARRAY_H

#include <stddef.h>

#define THOCK_COUNT(array) (sizeof(array) / sizeof *(array))

/* Returns `items`, moved if need be, with room for `count` of them, and updates *capacity.
 * Returns NULL when memory runs out, and `items` is then still valid. */
void *thock_grow(void *items, size_t *capacity, size_t count, size_t item_bytes);

#endif
