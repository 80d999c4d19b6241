/* A loopback's round trip in a profile. */
#ifndef MEASURE_LOOPBACK_SAVE_H
#define MEASURE_LOOPBACK_SAVE_H

#include "measure/loopback/result.h"

#include <thock/profile.h>

/* Sets the round trip as loopback_save does, and saves nothing. */
void loopback_put_round_trip(const loopback_result *result, thock_profile *profile);

#endif
