/* An estimate in the units that people read, and the warnings that it calls for. */
#ifndef MEASURE_DELAY_READING_H
#define MEASURE_DELAY_READING_H

#include "calib/support/error.h"
#include "measure/delay/estimate.h"
#include "measure/figure/course.h"

/* A path within this of the strongest may be the one that is meant. */
#define DELAY_NOTABLE_PATH_DB (-20.0)

/* An uncertainty as wide as this is one that a player would notice. */
#define DELAY_UNCLEAR_MS 10.0

typedef struct {
    double delay_ms;
    double uncertainty_ms; /* the truth lies within ± this, 999 times in 1,000 */
    double onset_ms;       /* the part of that which is for other candidates for the direct sound */
    delay_drift drift;
    delay_timing timing;
    bool inverted;  /* means nothing when timed by its edges */
    size_t channel; /* from 0 */
    double gain_db; /* of the strongest peak */
    double snr_db;  /* that peak over the noise of the impulse response */
    /* Its arrivals and its plot count their frames from delay_ms. */
    double sample_rate;
    delay_arrival arrivals[DELAY_MAX_ARRIVALS];
    size_t arrival_count;
    delay_plot plot;
} delay_reading;

/* The delay of the reference's frame `frame`. */
delay_reading delay_reading_at(const delay_estimate *estimate, double frame, double sample_rate);

static inline double delay_ms_after(const delay_reading *reading, double after_frames)
{
    return reading->delay_ms + ms_from_frames(after_frames, reading->sample_rate);
}

/* The delay of the latest path that is at `least_db` or above. */
double delay_latest_ms(const delay_reading *reading, double least_db);

/* Warns `drift`, `several_arrivals`, `unclear_start` and `faint`. */
void delay_warn_of(const delay_reading *reading, thock_notices *notices);

/* Warns `unstable` of steps, and of a drift that changes. */
void delay_warn_of_course(const delay_course *course, thock_notices *notices);

#endif
