/* The estimator and the probe, on sound files. */
#ifndef MEASURE_DELAY_FILES_H
#define MEASURE_DELAY_FILES_H

#include "measure/delay/analyze.h"

/* delay_analyze, with the errors and warnings of sound_file.h. `channel` picks one of the
 * recording's, from 1; 0 searches them all. */
thock_status delay_analyze_files(const char *reference_path, const char *recording_path,
                                 size_t channel, delay_analysis *analysis, thock_notices *notices,
                                 thock_error *error);

typedef struct {
    double sample_rate, seconds, peak_db;
} delay_probe_file;

thock_status delay_write_probe(const char *path, double sample_rate, delay_probe_file *written,
                               thock_error *error);

/* Whether the file holds the probe of its own sample rate and nothing else, so that writing it
 * anew loses nothing. It goes by the sound, since a tag would survive an edit. */
bool is_probe_file(const char *path);

#endif
