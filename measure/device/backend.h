/* What lies behind a stream: PortAudio, or the virtual device. For this folder alone. */
#ifndef MEASURE_DEVICE_BACKEND_H
#define MEASURE_DEVICE_BACKEND_H

#include "measure/device/stream.h"

enum { AUDIO_MAX_OUTPUT_CHANNELS = 32 };

/* Called on the audio thread with interleaved samples. `input` may be NULL. */
typedef void audio_process(void *user, const float *input, float *output, size_t frames, bool xrun);

typedef struct audio_backend audio_backend;

struct audio_backend {
    audio_stream_info info;
    size_t output_channels;
    thock_status (*start)(audio_backend *backend, audio_process *process, void *user,
                          thock_error *error);
    bool (*is_alive)(audio_backend *backend);
    /* False if the backend had to be abandoned, and so may still call `process`. */
    bool (*close)(audio_backend *backend);
};

thock_status audio_open_portaudio(const audio_stream_config *config, audio_backend **backend,
                                  thock_warnings *warnings, thock_error *error);
thock_status audio_open_virtual(const audio_stream_config *config, audio_backend **backend,
                                thock_error *error);

audio_device audio_virtual_device(void);

#endif
