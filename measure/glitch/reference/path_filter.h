/* Learns the filter that lies between a source and its recording: a tone control, or a converter.
 */
#ifndef MEASURE_GLITCH_REFERENCE_PATH_FILTER_H
#define MEASURE_GLITCH_REFERENCE_PATH_FILTER_H

#include "measure/dsp/fft.h"
#include "measure/glitch/reference/matches.h"

enum { PATH_BANDS = 12 };

/* A share of the sound as it is, and one through each of some low-passes an octave apart. */
typedef struct {
    double direct, shares[PATH_BANDS];
} path_filter;

thock_bin path_filter_response(const path_filter *filter, double radians_per_frame);

/* Windows of a recording, each held against its source. */
typedef struct path_survey path_survey;

/* NULL when memory runs out. Free it with free(). */
path_survey *path_survey_create(void);

/* Adds the VIEW_FRAMES before `end`, which `model` is thought to explain. A window that it does not
 * explain counts for little. Returns whether more are wanted. */
bool path_survey_add(path_survey *survey, matcher *finder, const comparison *pair,
                     const playback *model, int64_t end);

/* The usual share of a window that its source does not explain; 1 with no window. */
double path_survey_misfit(const path_survey *survey);

/* False if no filter would halve the misfit. */
bool path_survey_fit(const path_survey *survey, path_filter *filter);

#endif
