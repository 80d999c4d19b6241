#include "measure/device/input_queue.h"

#include "calib/support/ring.h"
#include "calib/support/units.h"

#include <samplerate.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_FRAMES = 256, CHUNK_SAMPLES = CHUNK_FRAMES * AUDIO_MAX_INPUT_CHANNELS };

struct input_queue {
    input_format format;
    thock_ring ring;

    /* The audio thread's. */
    size_t owed_frames;
    float narrowed[CHUNK_SAMPLES];

    /* The reader's. */
    SRC_STATE *converter; /* NULL at equal rates */
    float converting[CHUNK_SAMPLES];
    SRC_DATA job;                              /* its input is what is left of `converting` */
    int64_t shift_frames, wanted_shift_frames; /* silence put in so far, less frames left out */
};

input_queue *input_queue_create(input_format format)
{
    input_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return NULL;
    queue->format = format;
    bool converts = format.input_rate != format.output_rate;
    int failure;
    if (converts)
        queue->converter = src_new(SRC_SINC_MEDIUM_QUALITY, (int)format.channels, &failure);
    if ((queue->converter || !converts) &&
        thock_ring_init(&queue->ring, (size_t)(AUDIO_CAPTURE_SECONDS * format.input_rate),
                        format.channels * sizeof(float)))
        return queue;
    input_queue_destroy(queue);
    return NULL;
}

void input_queue_destroy(input_queue *queue)
{
    if (!queue)
        return;
    if (queue->converter)
        (void)src_delete(queue->converter);
    thock_ring_free(&queue->ring);
    free(queue);
}

static bool pay_owed_silence(input_queue *queue)
{
    static const float silence[CHUNK_SAMPLES];
    for (size_t count; (count = min_size(queue->owed_frames, CHUNK_FRAMES)) > 0;
         queue->owed_frames -= count)
        if (!thock_ring_write(&queue->ring, silence, count))
            return false;
    return true;
}

bool input_queue_write(input_queue *queue, const float *input, size_t frames)
{
    size_t channels = queue->format.channels, stride = queue->format.device_channels;
    for (bool has_room = pay_owed_silence(queue); input && has_room && frames > 0;) {
        size_t count = min_size(frames, CHUNK_FRAMES);
        for (size_t frame = 0; frame < count; frame++, input += stride)
            memcpy(queue->narrowed + frame * channels, input, channels * sizeof *input);
        has_room = thock_ring_write(&queue->ring, queue->narrowed, count);
        frames -= has_room ? count : 0;
    }
    queue->owed_frames += frames;
    return frames == 0;
}

bool input_queue_align(input_queue *queue, double shift_frames, double leeway_frames)
{
    if (fabs(shift_frames - (double)queue->wanted_shift_frames) <= leeway_frames)
        return false;
    queue->wanted_shift_frames = llround(shift_frames);
    return true;
}

static size_t take(input_queue *queue, float *samples, size_t max_frames)
{
    if (!queue->converter)
        return thock_ring_read(&queue->ring, samples, max_frames);
    SRC_DATA *job = &queue->job;
    size_t channels = queue->format.channels, taken = 0;
    while (taken < max_frames) {
        if (job->input_frames == 0) {
            job->data_in = queue->converting;
            job->input_frames =
                (long)thock_ring_read(&queue->ring, queue->converting, CHUNK_FRAMES);
        }
        job->data_out = samples + taken * channels;
        job->output_frames = (long)(max_frames - taken);
        job->src_ratio = queue->format.output_rate / queue->format.input_rate;
        if (src_process(queue->converter, job) != 0 ||
            job->input_frames_used + job->output_frames_gen == 0)
            break;
        job->data_in += (size_t)job->input_frames_used * channels;
        job->input_frames -= job->input_frames_used;
        taken += (size_t)job->output_frames_gen;
    }
    return taken;
}

size_t input_queue_read(input_queue *queue, float *samples, size_t max_frames)
{
    while (queue->shift_frames > queue->wanted_shift_frames) {
        size_t surplus = (size_t)(queue->shift_frames - queue->wanted_shift_frames);
        size_t dropped = take(queue, samples, min_size(surplus, max_frames));
        if (dropped == 0)
            return 0;
        queue->shift_frames -= (int64_t)dropped;
    }
    size_t padded =
        min_size((size_t)(queue->wanted_shift_frames - queue->shift_frames), max_frames);
    memset(samples, 0, padded * queue->format.channels * sizeof *samples);
    queue->shift_frames += (int64_t)padded;
    return padded + take(queue, samples + padded * queue->format.channels, max_frames - padded);
}
