/* The devices, and the stream that a live result came from. */
#ifndef UI_RESULTS_STREAM_H
#define UI_RESULTS_STREAM_H

#include "measure/device/devices.h"
#include "measure/device/output_share.h"
#include "ui/fields/fields.h"

typedef struct {
    audio_devices all;
    const audio_device *output, *input; /* the defaults; NULL where there is none */
} device_listing;

/* Warns `no_sound_card`, and as audio_warn_of_default. */
thock_status list_devices(device_listing *listing, bool with_hidden, thock_notices *notices,
                          thock_error *error);

#define STREAM_ROWS(X)                                                                        \
    X(output, TEXT, stream->output, "Output")                                                 \
    X(input, TEXT, stream->input_channels ? stream->input : NULL, "Input")                    \
    X(host_api, TEXT, stream->host_api, "Through")                                            \
    X(sample_rate, NUMBER, stream->sample_rate, "Sample rate", UNIT_HZ)                       \
    X(buffer_frames, COUNT, stream->buffer_frames, "Block", UNIT_FRAMES)                      \
    X(reported_output_ms, NUMBER, stream->reported_output_ms, "Output, as reported", UNIT_MS, \
      .margin = &STREAM.reported_output_uncertainty_ms)                                       \
    X(reported_output_uncertainty_ms, NUMBER, stream->reported_output_uncertainty_ms, NULL,   \
      UNIT_MS)                                                                                \
    X(reported_input_ms, NUMBER, stream->reported_input_ms, "Input, as reported", UNIT_MS)    \
    X(queue_ms, NUMBER, stream->queue_ms, "thock's own queue", UNIT_MS)                       \
    X(input_is_monitor, FLAG, stream->input_is_monitor, NULL)                                 \
    X(input_is_raw, FLAG, stream->input_is_raw, NULL)                                         \
    X(two_streams, FLAG, stream->alignment_ms > 0, NULL)
DECLARE_FIELDS(STREAM, STREAM_ROWS);

/* A part of every live result. */
#define LIVE_ROWS(X)                            \
    X(simulated, FLAG, stream->simulated, NULL) \
    X(stream, OBJECT, stream_json(stream), "Stream", .inner = STREAM.rows)
DECLARE_FIELDS(LIVE, LIVE_ROWS);
json_t *live_json(const audio_stream_info *stream);

#define OUTPUT_SHARE_ROWS(X)                                             \
    X(estimate, NUMBER, share_ms.estimate, "Output's estimate", UNIT_MS) \
    X(min, NUMBER, share_ms.min, "Output at least", UNIT_MS)             \
    X(max, NUMBER, share_ms.max, "Output at most", UNIT_MS)
DECLARE_FIELDS(OUTPUT_SHARE, OUTPUT_SHARE_ROWS);

/* Null where it is not known. */
json_t *output_share_json(audio_output_share share_ms);

/* One line that names the devices, or says that they are simulated. */
void print_stream(const audio_stream_info *stream);

#endif
