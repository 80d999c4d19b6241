/* Whether a recording was overdriven. Clipping pulls a delay towards a whole frame. */
#ifndef MEASURE_DELAY_CLIPPING_H
#define MEASURE_DELAY_CLIPPING_H

#include "measure/dsp/signal.h"

/* True when it clips through much of its length, at full scale or below. One knock does not. */
bool delay_is_clipped(thock_signal recording);

#endif
