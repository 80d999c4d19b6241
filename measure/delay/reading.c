#include "measure/delay/reading.h"

#include "calib/support/number.h"
#include "calib/support/text.h"
#include "measure/figure/rounding.h"

#include <string.h>

static const double RIVAL_ARRIVAL_DB = -20;
static const double SAME_TIME_MS = 1; /* on two channels, as from a pair of microphones */
static const double NOTABLY_OPEN_MS = 10;
static const double FAINT_DB = -40, FAINT_ENVELOPE_DB = -60;

delay_reading delay_reading_at(const delay_match *match, double frame, double sample_rate)
{
    const delay_estimate *estimate = &match->estimate;
    double drift_doubt = DELAY_COVERAGE_SIGMAS * estimate->line.drift_sd;
    bool drift_known = estimate->timing != DELAY_BY_OUTLINE && drift_doubt < DELAY_MAX_DRIFT;
    delay_reading reading = {
        .delay_ms = ms_from_frames(thock_lag_at(estimate->line.lag, frame), sample_rate),
        .uncertainty_ms = ms_from_frames(delay_uncertainty_frames(estimate, frame), sample_rate),
        .open_ms = ms_from_frames(estimate->open_frames, sample_rate),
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

/* The strongest arrival that would give another delay; NULL if there is none. */
static const delay_arrival *rival_arrival(const delay_reading *reading)
{
    for (size_t i = 1; i < reading->arrival_count; i++) {
        const delay_arrival *arrival = &reading->arrivals[i];
        double apart_ms = fabs(ms_from_frames(arrival->after_frames, reading->sample_rate));
        if (arrival->level_db >= RIVAL_ARRIVAL_DB &&
            (arrival->channel == reading->channel ||
             apart_ms > SAME_TIME_MS + reading->uncertainty_ms))
            return arrival;
    }
    return NULL;
}

static void warn_of_rival(const delay_reading *reading, thock_warnings *warnings)
{
    const delay_arrival *rival = rival_arrival(reading);
    if (!rival)
        return;
    double rival_ms = delay_ms_after(reading, rival->after_frames);
    if (rival->channel != reading->channel)
        thock_warn(warnings, "several_arrivals",
                   "The sound arrives after %.1f ms on channel %zu, and after %.1f ms on channel "
                   "%zu. The result is that of channel %zu. If you mean the other, run this again "
                   "with --channel %zu.",
                   reading->delay_ms, reading->channel + 1, rival_ms, rival->channel + 1,
                   reading->channel + 1, rival->channel + 1);
    else
        thock_warn(warnings, "several_arrivals",
                   "The sound arrives at %.1f ms and, within %.0f dB, at %.1f ms. The earlier "
                   "one is often a leak from output to input, and the later one the path that you "
                   "mean. Turn off input monitoring and any other loudspeaker to be sure.",
                   reading->delay_ms, ceil(fabs(rival->level_db)), rival_ms);
}

void delay_warn_of_wandering(const delay_course *course, thock_warnings *warnings)
{
    if (course->wanders)
        thock_warn(warnings, "unstable",
                   "The delay moves between %s ms, and not at a steady rate. A resampler that "
                   "adapts does this, and so does a microphone that is moved. One offset cannot "
                   "hold more closely than that.",
                   figure_bounds(course->min_ms, course->max_ms, 2).text);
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
    warn_of_rival(reading, warnings);
    if (reading->open_ms > NOTABLY_OPEN_MS)
        thock_warn(warnings, "unclear_start",
                   "It is not clear where the sound first arrives, so the uncertainty is wide. "
                   "Play it louder, or move the microphone closer to the loudspeaker. The sound "
                   "from `thock probe` gives the clearest start.");
    /* A room spreads its sound over many peaks, so each is low. */
    if (reading->gain_db < (reading->timing == DELAY_BY_CREST ? FAINT_DB : FAINT_ENVELOPE_DB))
        thock_warn(warnings, "faint",
                   "The sound came back %.0f dB down. Turn the volume or the input's gain up, and "
                   "make sure that this is the path you mean and not crosstalk.",
                   -reading->gain_db);
}
