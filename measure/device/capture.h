/* Carries a stream's input from the audio thread to a reader, on the output's count of frames. */
#ifndef MEASURE_DEVICE_CAPTURE_H
#define MEASURE_DEVICE_CAPTURE_H

#include "measure/device/stream.h"

typedef struct {
    size_t device_channels, channels; /* the first `channels` are kept */
    double input_rate, output_rate;
} capture_format;

typedef struct audio_capture audio_capture;

/* NULL when memory runs out. Destroying takes NULL. */
audio_capture *capture_create(capture_format format);
void capture_destroy(audio_capture *capture);

/* Real-time safe. Frames that are absent, or find no room, are read as silence so that the count
 * stays true; it then returns false. */
bool capture_write(audio_capture *capture, const float *input, size_t frames);

/* The reader's. From now on the first frame that was written lies `shift_frames` after the output's
 * first: what is read next is padded with silence, or left out, to make it so. Where it lies within
 * `leeway_frames` of there already, nothing moves, and this returns false. */
bool capture_align(audio_capture *capture, double shift_frames, double leeway_frames);

/* The reader's. Takes up to `max_frames`, interleaved and at the output's rate, without waiting. */
size_t capture_read(audio_capture *capture, float *samples, size_t max_frames);

#endif
