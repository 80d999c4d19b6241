/* The clicks that the loop plays in turn. They sound alike, but each has a grain of its own, so
 * that with several on their way none is taken for another. */
#ifndef MEASURE_CLOCKS_CLICK_BANK_H
#define MEASURE_CLOCKS_CLICK_BANK_H

#include "measure/dsp/signal.h"

enum { CLICK_GRAINS = 96 };

typedef struct {
    double sample_rate;
    thock_signal sounds[CLICK_GRAINS];
    /* Correlating a click with its filter gives one narrow peak, of height 1. */
    thock_signal filters[CLICK_GRAINS];
} click_bank;

/* False when memory runs out; the bank is freed all the same. */
bool click_bank_init(click_bank *bank, double sample_rate);
void click_bank_free(click_bank *bank);

#endif
