#include "measure/delay/reading.h"

#include "measure/figure/rounding.h"

#include <string.h>

/* Gains at which turning up is worth advising. A room spreads its sound over many low peaks. */
static const double FAINT_DB = -40, FAINT_ENVELOPE_DB = -60;

delay_reading delay_reading_at(const delay_estimate *estimate, double frame, double sample_rate)
{
    double drift_doubt = DELAY_COVERAGE_SIGMAS * estimate->line.drift_sd;
    bool drift_known = estimate->timing != DELAY_BY_EDGES && drift_doubt < DELAY_MAX_DRIFT;
    delay_reading reading = {
        .delay_ms = ms_from_frames(thock_lag_at(estimate->line.lag, frame), sample_rate),
        .uncertainty_ms = ms_from_frames(delay_uncertainty_frames(estimate, frame), sample_rate),
        .onset_ms = ms_from_frames(estimate->onset_frames, sample_rate),
        .drift = drift_known ? delay_drift_of(estimate->line.lag.drift, drift_doubt)
                             : (delay_drift){NAN, NAN},
        .timing = estimate->timing,
        .inverted = estimate->inverted,
        .channel = estimate->channel,
        .gain_db = db_from_gain(estimate->gain),
        .snr_db = db_from_gain(estimate->peak_to_noise),
        .sample_rate = sample_rate,
        .arrival_count = estimate->paths.count,
        .plot = estimate->paths.plot,
    };
    memcpy(reading.arrivals, estimate->paths.items, sizeof reading.arrivals);
    return reading;
}

double delay_latest_ms(const delay_reading *reading, double least_db)
{
    double latest = 0;
    for (size_t i = 1; i < reading->arrival_count; i++)
        if (reading->arrivals[i].level_db >= least_db)
            latest = fmax(latest, reading->arrivals[i].after_frames);
    return delay_ms_after(reading, latest);
}

/* Names the strongest arrival that would give another delay. */
static void warn_of_other_path(const delay_reading *reading, thock_notices *notices)
{
    for (size_t i = 1; i < reading->arrival_count; i++) {
        delay_arrival other = reading->arrivals[i];
        double ms = delay_ms_after(reading, other.after_frames);
        if (other.level_db < DELAY_NOTABLE_PATH_DB)
            return;
        if (other.channel == reading->channel) {
            THOCK_NOTIFY_WITH(notices, NOTICE_SEVERAL_ARRIVALS,
                              .number = {reading->delay_ms, ceil(fabs(other.level_db)), ms});
            return;
        }
        if (fabs(ms - reading->delay_ms) > DELAY_PULSE_MS / 2 + reading->uncertainty_ms) {
            THOCK_NOTIFY_WITH(notices, NOTICE_CHANNELS_DIFFER,
                              .number = {reading->delay_ms, (double)(reading->channel + 1), ms,
                                         (double)(other.channel + 1)});
            return;
        }
    }
}

void delay_warn_of_course(const delay_course *course, thock_notices *notices)
{
    const delay_step *first = &course->steps[0];
    if (course->wanders)
        THOCK_NOTIFY(notices, NOTICE_DELAY_WANDERS);
    if (course->step_count)
        THOCK_NOTIFY_WITH(notices, NOTICE_DELAY_STEPPED,
                          .number = {first->before_ms, first->after_ms, course->steps_in_all > 1},
                          .text = {figure_to_decimals(first->at_s, first->margin_s, 1).text});
}

void delay_warn_of(const delay_reading *reading, thock_notices *notices)
{
    double ppm = reading->drift.ppm;
    if (delay_drifts(reading->drift))
        THOCK_NOTIFY_WITH(notices, NOTICE_DRIFT,
                          .number = {ppm, fabs(ppm), fabs(delay_ms_per_minute(reading->drift))});
    warn_of_other_path(reading, notices);
    if (reading->onset_ms > DELAY_UNCLEAR_MS)
        THOCK_NOTIFY(notices, NOTICE_UNCLEAR_START);
    if (reading->gain_db < (reading->timing == DELAY_BY_PEAK ? FAINT_DB : FAINT_ENVELOPE_DB))
        THOCK_NOTIFY_WITH(notices, NOTICE_FAINT, .number = {-reading->gain_db});
}
