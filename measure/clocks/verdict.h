/* Says in words who owns the delay, and what to do about it. */
#ifndef MEASURE_CLOCKS_VERDICT_H
#define MEASURE_CLOCKS_VERDICT_H

#include "measure/clocks/result.h"

/* Writes the split's verdict. */
void judge_clock(clock_split *split);

/* Writes the verdict on the whole run, and its warnings. */
void judge_clocks(clocks_result *result);

#endif
