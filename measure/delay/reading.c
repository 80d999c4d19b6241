#include "measure/delay/reading.h"

#include "calib/support/number.h"
#include "calib/support/text.h"

#include <string.h>

static const double RIVAL_ARRIVAL_DB = -20;
static const double FAINT_DB = -40, FAINT_ENVELOPE_DB = -60;

delay_reading delay_reading_at(const delay_match *match, double frame, double sample_rate)
{
    const delay_estimate *estimate = &match->estimate;
    double drift_doubt = DELAY_COVERAGE_SIGMAS * estimate->line.drift_sd;
    bool drift_known = estimate->timing != DELAY_BY_OUTLINE && drift_doubt < DELAY_MAX_DRIFT;
    delay_reading reading = {
        .delay_ms = ms_from_frames(thock_lag_at(estimate->line.lag, frame), sample_rate),
        .uncertainty_ms = ms_from_frames(delay_uncertainty_frames(estimate, frame), sample_rate),
        .drift = drift_known ? delay_drift_of(estimate->line.lag.drift, drift_doubt)
                             : (delay_drift){NAN, NAN},
        .timing = estimate->timing,
        .inverted = estimate->inverted,
        .channel = match->channel,
        .gain_db = db_from_gain(estimate->gain),
        .snr_db = db_from_gain(estimate->clarity),
        .sample_rate = sample_rate,
        .arrival_count = estimate->arrival_count,
        .plot = estimate->plot,
    };
    memcpy(reading.arrivals, estimate->arrivals, sizeof reading.arrivals);
    return reading;
}

void delay_warn_of(const delay_reading *reading, thock_warnings *warnings)
{
    double ppm = reading->drift.ppm;
    if (delay_drifts(reading->drift))
        thock_warn(warnings, "drift",
                   "The delay %s by %.1f ppm, which is %.2f ms a minute: the output and the input "
                   "do not share a clock. A fixed offset cannot hold between the two; use one "
                   "device for both, or follow the output's own clock.",
                   ppm > 0 ? "grows" : "shrinks", fabs(ppm),
                   fabs(delay_ms_per_minute(reading->drift)));
    const delay_arrival *second = &reading->arrivals[1];
    if (reading->arrival_count > 1 && second->level_db >= RIVAL_ARRIVAL_DB)
        thock_warn(warnings, "several_arrivals",
                   "The sound arrives at %.1f ms and, within %.0f dB, at %.1f ms. The earlier "
                   "one is often a leak from output to input, and the later one the path that you "
                   "mean. Turn off input monitoring and any other loudspeaker to be sure.",
                   reading->delay_ms, ceil(fabs(second->level_db)),
                   delay_ms_after(reading, second->after_frames));
    /* A room spreads its sound over many peaks, so each is low. */
    if (reading->gain_db < (reading->timing == DELAY_BY_CREST ? FAINT_DB : FAINT_ENVELOPE_DB))
        thock_warn(warnings, "faint",
                   "The sound came back %.0f dB down. Turn the volume or the input's gain up, and "
                   "make sure that this is the path you mean and not crosstalk.",
                   -reading->gain_db);
}
