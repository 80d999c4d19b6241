/* One stream, output-only or duplex, on PortAudio or the virtual device.
 *
 * Output and input frames share one count, from 0 at the first callback. A sound written at
 * frame N and read at frame M has a round trip of M - N.
 *
 * No call hangs: a device that does not answer ends in an error within 5 s. Open and close
 * from one thread at a time. */
#ifndef MEASURE_DEVICE_STREAM_H
#define MEASURE_DEVICE_STREAM_H

#include "measure/device/devices.h"

#include <stdint.h>

enum { AUDIO_MAX_INPUT_CHANNELS = 8, AUDIO_MAX_BLOCK_FRAMES = 16384, AUDIO_CAPTURE_SECONDS = 4 };

/* Which devices, and how. {0} is the path that games use. */
typedef struct {
    const char *output, *input;
    double sample_rate; /* 0: the output's own */
    double buffer_ms;   /* 0: the driver's low latency */
} audio_route;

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
 * played on every channel. */
typedef void audio_render(void *user, const audio_block *block, float *output);

typedef enum { AUDIO_NO_INPUT, AUDIO_NEEDS_INPUT, AUDIO_INPUT_IF_ANY } audio_input_need;

typedef struct {
    audio_route route;
    audio_input_need input;
    bool all_outputs; /* every channel of the output, not only the first two */
    audio_render *render;
    void *user;
    /* Runs once on the audio thread, before the first block; for priority and affinity. */
    void (*prepare_thread)(void *user);
} audio_stream_config;

typedef struct {
    char output[AUDIO_MAX_NAME_BYTES], input[AUDIO_MAX_NAME_BYTES], host_api[64];
    double sample_rate;
    size_t input_channels; /* 0 with no input */
    size_t buffer_frames;  /* the usual block so far; 0 before the first */
    /* The driver's claims; NaN when they cannot be true, or there is no input. */
    double reported_output_ms, reported_input_ms;
    bool simulated;
} audio_stream_info;

typedef struct {
    int64_t frames; /* rendered so far */
    /* Callbacks come at an even pace. Some servers stall for a second or two after the start. */
    bool settled;
    unsigned xruns;          /* flagged by the driver, since the start */
    int64_t last_xrun_frame; /* the first frame of that block; -1 if there was none */
    unsigned shifts;         /* times that the stream moved in time, flagged or not */
    double jitter_ms;        /* the callbacks' mean distance from their steady pace */
} audio_progress;

typedef struct audio_stream audio_stream;

/* Opens the stream and does not start it, so that the caller can prepare for its rate.
 * Warns `rate_changed` and `headset_microphone`. */
thock_status audio_open(const audio_stream_config *config, audio_stream **stream,
                        thock_warnings *warnings, thock_error *error);
thock_status audio_start(audio_stream *stream, thock_error *error);

/* After this, `render` is not called again. Takes NULL. */
void audio_close(audio_stream *stream);

audio_stream_info audio_info(const audio_stream *stream);

/* Call it every few tens of ms: it notices a device that stalled or went (THOCK_DEVICE_LOST).
 * `progress` may be NULL. */
thock_status audio_poll(audio_stream *stream, audio_progress *progress, thock_error *error);

/* The progress alone, from any thread. */
audio_progress audio_progress_of(const audio_stream *stream);

/* Polls until the stream has settled. THOCK_CANCELLED on Ctrl-C. */
thock_status audio_wait_until_settled(audio_stream *stream, thock_error *error);

/* Takes up to `max_frames` of input, interleaved, in order from frame 0, without waiting.
 * Input left unread for AUDIO_CAPTURE_SECONDS is lost: it reads as silence and counts as an xrun,
 * so that the count of frames stays true. */
size_t audio_read(audio_stream *stream, float *samples, size_t max_frames);

/* When a frame near the present was, or will be, handed to the driver; and the reverse.
 * Any thread, once the first block has run. */
int64_t audio_time_of_frame_ns(const audio_stream *stream, double frame);
double audio_frame_at(const audio_stream *stream, int64_t time_ns);

#endif
