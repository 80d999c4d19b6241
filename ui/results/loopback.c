#include "ui/results/loopback.h"

#include "measure/figure/rounding.h"

prose loopback_meaning(const loopback_result *result)
{
    prose words = {""};
    if (!delay_keeps_to_a_line(&result->course))
        say(&words, "One offset cannot hold: while the stream ran, it ranged from %s ms.",
            figure_bounds(result->min_ms, result->max_ms, 2).text);
    else if (delay_drifts(result->reading.drift))
        say(&words, "One offset cannot hold between these two devices.");
    else if (result->stream.input_is_monitor)
        say(&words, "The sound never left the computer, so this says nothing about an offset.");
    else
        say(&words, "A player hears only the output's share; the rest is the input's.");
    if (!result->stream.in_lockstep && !result->starts_differ)
        say(&words, " It can change each time the stream starts, and the ± allows for that.");
    return words;
}

prose loopback_verdict(const loopback_result *result)
{
    prose words = {""};
    say(&words, "%sThe round trip, output plus input, %s %s ms. %s",
        result->stream.simulated ? "Simulated. " : "",
        delay_keeps_to_a_line(&result->course) ? "is" : "began at",
        figure_with_uncertainty(result->reading.delay_ms, result->reading.uncertainty_ms).text,
        loopback_meaning(result).text);
    return words;
}

DEFINE_PRIVATE_FIELDS(LOOPBACK_RUN, LOOPBACK_RUN_ROWS,
                      run_json(loopback_run run, double sample_rate))
DEFINE_FIELDS(LOOPBACK, LOOPBACK_ROWS,
              loopback_json(const loopback_result *result, const char *profile))
