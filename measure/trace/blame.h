/* Explains one late sound: where its time went, and who held its thread meanwhile. */
#ifndef MEASURE_TRACE_BLAME_H
#define MEASURE_TRACE_BLAME_H

#include "measure/trace/tally.h"

/* Fills all of `slow` but its verdict, from slow->job, in one pass over the log's stages. Lists
 * `max_listed` blockers at most. False when memory runs out; free it either way. */
bool thock_explain_sound(const thock_log *log, thock_tally *tally, size_t max_listed,
                         thock_slow_sound *slow);
void thock_free_slow_sound(thock_slow_sound *slow);

#endif
