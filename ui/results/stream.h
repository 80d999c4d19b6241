/* The stream that a result was measured on. */
#ifndef UI_RESULTS_STREAM_H
#define UI_RESULTS_STREAM_H

#include "measure/device/output_share.h"

#include <jansson.h>

/* Adds `simulated` and `stream` to a result. */
void add_stream_json(json_t *result, const audio_stream_info *stream);

/* {estimate, min, max}; null when it is unknown. */
json_t *output_share_json(audio_output_share share_ms);

/* A line that names the devices, and one more if they are simulated. */
void print_stream(const audio_stream_info *stream);

#endif
