/* Carries a stream's input from the audio thread to a reader, on the output's count of frames. */
#ifndef MEASURE_DEVICE_INPUT_QUEUE_H
#define MEASURE_DEVICE_INPUT_QUEUE_H

#include "measure/device/stream.h"

typedef struct {
    size_t device_channels, channels; /* the first `channels` are kept */
    double input_rate, output_rate;
} input_format;

typedef struct input_queue input_queue;

/* NULL when memory runs out. Destroying takes NULL. */
input_queue *input_queue_create(input_format format);
void input_queue_destroy(input_queue *queue);

/* Real-time safe. Frames that are absent, or find no room, are read as silence so that the count
 * stays true; it then returns false. */
bool input_queue_write(input_queue *queue, const float *input, size_t frames);

/* The reader's. From now on the first frame that was written lies `shift_frames` after the output's
 * first: what is read next is padded with silence, or left out, to make it so. Where it lies within
 * `leeway_frames` of there already, nothing moves, and this returns false. */
bool input_queue_align(input_queue *queue, double shift_frames, double leeway_frames);

/* The reader's. Takes up to `max_frames`, interleaved and at the output's rate, without waiting. */
size_t input_queue_read(input_queue *queue, float *samples, size_t max_frames);

#endif
