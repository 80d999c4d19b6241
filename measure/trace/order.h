/* Sorting. Every order here ends in a tie-break, so that the order of a file's lines never shows.
 */
#ifndef MEASURE_TRACE_ORDER_H
#define MEASURE_TRACE_ORDER_H

#include "measure/trace/log.h"

#include <stdlib.h>
#include <string.h>

#define THOCK_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int thock_compare_names(const thock_log_name *a, const thock_log_name *b)
{
    return a == b ? 0 : strcmp(a ? a->text : "", b ? b->text : "");
}

/* qsort, which may not be given NULL even for no items. */
static inline void thock_sort_by(void *items, size_t count, size_t item_bytes,
                                 int (*compare)(const void *, const void *))
{
    if (items && count > 1)
        qsort(items, count, item_bytes, compare);
}

#endif
