#include "ui/results/delay.h"

#include "measure/figure/rounding.h"

static const char *const TIMINGS[] = {
    [DELAY_BY_PEAK] = "crest", [DELAY_BY_ENVELOPE] = "envelope", [DELAY_BY_EDGES] = "outline"};

static const char *polarity_of(const delay_reading *reading)
{
    if (reading->timing == DELAY_BY_EDGES)
        return NULL;
    return reading->inverted ? "inverted" : "normal";
}

static const char *caveat_of(const delay_analysis *analysis)
{
    if (!delay_is_constant(&analysis->course))
        return " The delay does not stay there.";
    return analysis->reading.delay_ms < -analysis->reading.uncertainty_ms
               ? " The recording began after it."
               : "";
}

prose analysis_meaning(const delay_analysis *analysis)
{
    return prose_of("The reference starts that far into the recording.%s", caveat_of(analysis));
}

static prose verdict_of(const delay_analysis *analysis)
{
    const delay_reading *reading = &analysis->reading;
    return prose_of("The reference starts %s ms into the recording.%s",
                    figure_with_uncertainty(reading->delay_ms, reading->uncertainty_ms).text,
                    caveat_of(analysis));
}

DEFINE_PRIVATE_FIELDS(ARRIVAL, ARRIVAL_ROWS,
                      arrival_json(const delay_reading *reading, const delay_arrival *arrival))
DEFINE_PRIVATE_FIELDS(RESPONSE, RESPONSE_ROWS,
                      response_json(const delay_reading *reading, const delay_plot *plot))
DEFINE_FIELDS(READING, READING_ROWS, reading_json(const delay_reading *reading))
DEFINE_FIELDS(DELAY_STEP, DELAY_STEP_ROWS,
              delay_step_json(const delay_step *step, double sample_rate))
DEFINE_PRIVATE_FIELDS(DELAY_SAMPLE, DELAY_SAMPLE_ROWS, sample_json(delay_sample sample))
DEFINE_FIELDS(COURSE, COURSE_ROWS, course_json(const delay_course *course, double sample_rate))
DEFINE_FIELDS(ANALYSIS, ANALYSIS_ROWS,
              analysis_json(const delay_analysis *analysis, const char *reference,
                            const char *recording))
