/* The delay between a sound and a recording of it. */
#ifndef MEASURE_DELAY_ANALYZE_H
#define MEASURE_DELAY_ANALYZE_H

#include "measure/delay/reading.h"
#include "measure/delay/source.h"

typedef struct {
    delay_reading reading; /* at the reference's first sample, and the recording's rate */
    delay_course course;   /* through the recording; its range includes reading.delay_ms */
    bool constant;         /* it was matched to its end, at one delay */
} delay_analysis;

/* Either may be of any length, rate and number of channels, and starts at frame 0. Fails with
 * THOCK_NO_SIGNAL or THOCK_AMBIGUOUS when there is no delay to stand behind. */
thock_status delay_analyze(const delay_source *reference, const delay_source *recording,
                           delay_analysis *analysis, thock_notices *notices, thock_error *error);

#endif
