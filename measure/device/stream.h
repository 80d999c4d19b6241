/* What is asked of a stream, and what is known of one that is open. */
#ifndef MEASURE_DEVICE_STREAM_H
#define MEASURE_DEVICE_STREAM_H

#include "measure/device/devices.h"

#include <stdint.h>

enum { AUDIO_MAX_INPUT_CHANNELS = 8, AUDIO_MAX_BLOCK_FRAMES = 16384, AUDIO_CAPTURE_SECONDS = 4 };

/* Which devices, and how. {0} is the path that games use. */
typedef struct {
    const char *output, *input;
    double sample_rate; /* 0: the output's own */
    double buffer_ms;   /* 0: a short one that the driver or server can keep filled */
    bool two_streams;   /* open the input apart from the output, even where one stream would do */
} audio_route;

/* A route with its own copy of the names. It points into itself, so it must not be moved. */
typedef struct {
    audio_route route;
    char output[AUDIO_MAX_NAME_BYTES], input[AUDIO_MAX_NAME_BYTES];
} audio_kept_route;

void audio_keep_route(audio_kept_route *kept, const audio_route *route);

typedef enum { AUDIO_NO_INPUT, AUDIO_NEEDS_INPUT, AUDIO_INPUT_IF_ANY } audio_input_need;

typedef struct {
    char output[AUDIO_MAX_NAME_BYTES], input[AUDIO_MAX_NAME_BYTES], host_api[64];
    double sample_rate;
    size_t input_channels; /* 0 with no input */
    size_t buffer_frames;  /* the usual block so far; 0 before the first */
    /* What a game would be told, the server's share included; NaN when it cannot be true, or there
     * is no input. */
    double reported_output_ms, reported_input_ms;
    double reported_output_uncertainty_ms;
    /* The first part of the output's: sound that waits in the stream's own buffer. thock chooses
     * it, so it says nothing about the output. */
    double queue_ms;
    /* How far the round trip may be off because input and output are two streams, which are lined
     * up by the times of their callbacks; 0 for one stream. */
    double alignment_ms;
    /* How far a callback typically lies from the line that dates the frames; 0 in lockstep. It is
     * large where the stream's block is not the server's. */
    double unevenness_ms;
    /* Input and output run in the same cycle of one clock, as on JACK. Elsewhere they start at
     * slightly different moments, so the round trip differs from start to start. */
    bool in_lockstep;
    bool input_is_monitor, input_is_headset, input_may_be_headset; /* see audio_device */
    bool input_is_raw; /* opened past Windows' effects, which have a delay of their own */
    bool simulated;
} audio_stream_info;

/* One callback. */
typedef struct {
    int64_t first_frame;
    size_t frames;
    int64_t began_ns;  /* when it really began, on thock_now_ns */
    int64_t steady_ns; /* the same, with the jitter filtered out */
    double ns_per_frame;
    bool xrun; /* the driver flagged one */
} audio_block;

/* Runs on the audio thread, and must be real-time safe. `output` is mono, comes zeroed, and is
 * played on the left and the right. */
typedef void audio_render(void *user, const audio_block *block, float *output);

typedef struct {
    int64_t frames;          /* rendered so far */
    unsigned xruns;          /* flagged by the driver, since the sound began */
    int64_t last_xrun_frame; /* the first frame that is clear of it; -1 if there was none */
    unsigned shifts;         /* times that the stream moved in time, flagged or not */
    double jitter_ms;        /* the callbacks' mean distance from their steady rate */
} audio_progress;

#endif
