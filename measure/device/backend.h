/* What lies behind a stream: PortAudio, or the virtual device. For this folder alone. */
#ifndef MEASURE_DEVICE_BACKEND_H
#define MEASURE_DEVICE_BACKEND_H

#include "measure/device/stream.h"

typedef struct {
    audio_route route;
    audio_input_need input;
    bool without_wasapi;
} audio_request;

typedef struct {
    size_t frames;
    int64_t began_ns;
    bool xrun;
    double reported_ms;  /* from these samples to the socket, by the driver; NaN: not known */
    double queued_ms;    /* the part of that in the stream's own buffer; NaN: not known */
    double last_took_ms; /* how long this stream's previous callback ran; 0: not known */
} audio_callback;

/* Called on the audio thread with interleaved samples. One stream calls `hear` and then `play` for
 * each block; two may call them from two threads. `input` may be NULL. */
typedef struct {
    void (*hear)(void *user, const float *input, const audio_callback *callback);
    void (*play)(void *user, float *output, const audio_callback *callback);
    void *user;
} audio_client;

/* How long the callbacks have stayed away. */
typedef enum { SILENCE_NONE, SILENCE_PAUSE, SILENCE_STALL } audio_silence;

typedef struct audio_backend audio_backend;

struct audio_backend {
    /* Its latencies are those reported at the opening, and its queue is the most that the buffer
     * holds. */
    audio_stream_info info;
    size_t channels[2]; /* in the callbacks' samples, by audio_direction */
    double input_rate;  /* of a second stream; 0 if there is only one */
    double buffer_ms;   /* that was asked of the driver; 0 where it has no say */
    thock_status (*start)(audio_backend *backend, audio_client client, thock_error *error);
    /* THOCK_DEVICE_LOST if a device or its server has gone, and THOCK_NOT_READY if the stream has
     * stopped although both are still there. Only in a silence may it take a moment. May be NULL.
     */
    thock_status (*check)(audio_backend *backend, audio_silence silence, thock_error *error);
    /* False if the backend had to be abandoned, and so may still call its client. */
    bool (*close)(audio_backend *backend);
};

/* Warns `rate_changed`, `host_changed` and as audio_warn_of_default. On failure, `tried_wasapi`
 * says whether the output was WASAPI's. */
thock_status audio_open_portaudio(const audio_request *request, audio_backend **backend,
                                  bool *tried_wasapi, thock_notices *notices, thock_error *error);
thock_status audio_open_virtual(const audio_request *request, audio_backend **backend,
                                thock_error *error);

audio_device audio_virtual_device(void);

#endif
