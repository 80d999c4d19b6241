#include "tests/support/round_trips.h"

#include "calib/support/text.h"

thock_status add_round_trip(output_comparison *comparison, compared_side side, made_up_trip trip,
                            thock_error *error)
{
    loopback_result result = {.stream = {.sample_rate = 48000,
                                         .input_is_monitor = trip.is_monitor,
                                         .input_is_headset = trip.is_headset,
                                         .simulated = trip.simulated},
                              .reading = {.delay_ms = trip.ms, .uncertainty_ms = 0.01},
                              .min_ms = trip.ms - trip.spread_ms,
                              .max_ms = trip.ms + trip.spread_ms,
                              .run_count = trip.starts ? trip.starts : COMPARISON_MOST_STARTS};
    thock_copy_text(result.stream.output, sizeof result.stream.output, trip.output);
    thock_copy_text(result.stream.input, sizeof result.stream.input, trip.input);
    return comparison_add(comparison, side, &result, &(thock_notices){0}, error);
}
