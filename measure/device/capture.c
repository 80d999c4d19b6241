#include "measure/device/capture.h"

#include "calib/support/ring.h"
#include "calib/support/units.h"

#include <samplerate.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_FRAMES = 256, CHUNK_SAMPLES = CHUNK_FRAMES * AUDIO_MAX_INPUT_CHANNELS };

struct audio_capture {
    capture_format format;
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

audio_capture *capture_create(capture_format format)
{
    audio_capture *capture = calloc(1, sizeof *capture);
    if (!capture)
        return NULL;
    capture->format = format;
    bool converts = format.input_rate != format.output_rate;
    int failure;
    if (converts)
        capture->converter = src_new(SRC_SINC_MEDIUM_QUALITY, (int)format.channels, &failure);
    if ((capture->converter || !converts) &&
        thock_ring_init(&capture->ring, (size_t)(AUDIO_CAPTURE_SECONDS * format.input_rate),
                        format.channels * sizeof(float)))
        return capture;
    capture_destroy(capture);
    return NULL;
}

void capture_destroy(audio_capture *capture)
{
    if (!capture)
        return;
    if (capture->converter)
        (void)src_delete(capture->converter);
    thock_ring_free(&capture->ring);
    free(capture);
}

static bool pay_owed_silence(audio_capture *capture)
{
    static const float silence[CHUNK_SAMPLES];
    for (size_t count; (count = min_size(capture->owed_frames, CHUNK_FRAMES)) > 0;
         capture->owed_frames -= count)
        if (!thock_ring_write(&capture->ring, silence, count))
            return false;
    return true;
}

bool capture_write(audio_capture *capture, const float *input, size_t frames)
{
    size_t channels = capture->format.channels, stride = capture->format.device_channels;
    for (bool has_room = pay_owed_silence(capture); input && has_room && frames > 0;) {
        size_t count = min_size(frames, CHUNK_FRAMES);
        for (size_t frame = 0; frame < count; frame++, input += stride)
            memcpy(capture->narrowed + frame * channels, input, channels * sizeof *input);
        has_room = thock_ring_write(&capture->ring, capture->narrowed, count);
        frames -= has_room ? count : 0;
    }
    capture->owed_frames += frames;
    return frames == 0;
}

bool capture_align(audio_capture *capture, double shift_frames, double leeway_frames)
{
    if (fabs(shift_frames - (double)capture->wanted_shift_frames) <= leeway_frames)
        return false;
    capture->wanted_shift_frames = llround(shift_frames);
    return true;
}

static size_t take(audio_capture *capture, float *samples, size_t max_frames)
{
    if (!capture->converter)
        return thock_ring_read(&capture->ring, samples, max_frames);
    SRC_DATA *job = &capture->job;
    size_t channels = capture->format.channels, taken = 0;
    while (taken < max_frames) {
        if (job->input_frames == 0) {
            job->data_in = capture->converting;
            job->input_frames =
                (long)thock_ring_read(&capture->ring, capture->converting, CHUNK_FRAMES);
        }
        job->data_out = samples + taken * channels;
        job->output_frames = (long)(max_frames - taken);
        job->src_ratio = capture->format.output_rate / capture->format.input_rate;
        if (src_process(capture->converter, job) != 0 ||
            job->input_frames_used + job->output_frames_gen == 0)
            break;
        job->data_in += (size_t)job->input_frames_used * channels;
        job->input_frames -= job->input_frames_used;
        taken += (size_t)job->output_frames_gen;
    }
    return taken;
}

size_t capture_read(audio_capture *capture, float *samples, size_t max_frames)
{
    while (capture->shift_frames > capture->wanted_shift_frames) {
        size_t surplus = (size_t)(capture->shift_frames - capture->wanted_shift_frames);
        size_t dropped = take(capture, samples, min_size(surplus, max_frames));
        if (dropped == 0)
            return 0;
        capture->shift_frames -= (int64_t)dropped;
    }
    size_t padded =
        min_size((size_t)(capture->wanted_shift_frames - capture->shift_frames), max_frames);
    memset(samples, 0, padded * capture->format.channels * sizeof *samples);
    capture->shift_frames += (int64_t)padded;
    return padded + take(capture, samples + padded * capture->format.channels, max_frames - padded);
}
