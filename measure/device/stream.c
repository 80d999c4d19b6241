#include "measure/device/stream.h"

#include "calib/os/clock.h"
#include "calib/support/ring.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/device/backend.h"
#include "measure/device/pace.h"
#include "measure/os/console.h"

#include <stdlib.h>
#include <string.h>

/* PulseAudio may stall for 2 s at the start, and then run well. */
static const int64_t STALL_NS = 3 * NS_PER_S;
static const double POLL_MS = 2;

enum { SILENCE_FRAMES = 256 };

struct audio_stream {
    audio_backend *backend;
    audio_stream_config config;
    size_t input_channels, output_channels;
    int64_t started_ns;
    audio_pace pace;
    thock_ring captured;
    atomic_bool closing, rendering;

    /* The audio thread's. */
    size_t owed_frames; /* of input that found no room, and are to read as silence */
    float mono[AUDIO_MAX_BLOCK_FRAMES];
};

/* Returns whether input was lost. */
static bool capture(audio_stream *stream, const float *input, size_t frames)
{
    static const float silence[SILENCE_FRAMES * AUDIO_MAX_INPUT_CHANNELS];
    while (stream->owed_frames > 0) {
        size_t count = min_size(stream->owed_frames, SILENCE_FRAMES);
        if (!thock_ring_write(&stream->captured, silence, count))
            break;
        stream->owed_frames -= count;
    }
    if (input && stream->owed_frames == 0 && thock_ring_write(&stream->captured, input, frames))
        return false;
    stream->owed_frames += frames;
    return true;
}

/* A block beyond AUDIO_MAX_BLOCK_FRAMES is rendered in parts. */
static void render(audio_stream *stream, audio_block part, float *output)
{
    for (size_t left = part.frames; left > 0; left -= part.frames) {
        part.frames = min_size(left, AUDIO_MAX_BLOCK_FRAMES);
        memset(stream->mono, 0, part.frames * sizeof(float));
        stream->config.render(stream->config.user, &part, stream->mono);
        for (size_t i = 0; i < part.frames; i++)
            for (size_t channel = 0; channel < stream->output_channels; channel++)
                *output++ = stream->mono[i];

        int64_t part_ns = llround((double)part.frames * part.ns_per_frame);
        part.first_frame += (int64_t)part.frames;
        part.began_ns += part_ns;
        part.steady_ns += part_ns;
        part.xrun = false;
    }
}

static void process(void *user, const float *input, float *output, size_t frames, bool xrun)
{
    int64_t now_ns = thock_now_ns();
    audio_stream *stream = user;
    stream->rendering = true;
    if (stream->closing || frames == 0) {
        memset(output, 0, frames * stream->output_channels * sizeof *output);
    } else {
        if (stream->pace.frames == 0 && stream->config.prepare_thread)
            stream->config.prepare_thread(stream->config.user);
        if (stream->input_channels > 0)
            xrun |= capture(stream, input, frames);
        render(stream, audio_pace_begin_block(&stream->pace, frames, now_ns, xrun), output);
        audio_pace_end_block(&stream->pace, frames);
    }
    stream->rendering = false;
}

static bool is_virtual(const char *name)
{
    return name && thock_same_ignoring_case(name, AUDIO_VIRTUAL_DEVICE);
}

static thock_status open_backend(const audio_stream_config *config, audio_backend **backend,
                                 thock_warnings *warnings, thock_error *error)
{
    const char *output = config->route.output;
    const char *input = config->input == AUDIO_NO_INPUT && output ? NULL : config->route.input;
    if (!is_virtual(output) && !is_virtual(input))
        return audio_open_portaudio(config, backend, warnings, error);
    if (output && input && is_virtual(output) != is_virtual(input))
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "The virtual device cannot be paired with a real one. Use --device "
                          "virtual alone.");
    return audio_open_virtual(config, backend, error);
}

thock_status audio_open(const audio_stream_config *config, audio_stream **stream,
                        thock_warnings *warnings, thock_error *error)
{
    *stream = NULL;
    audio_stream *opened = calloc(1, sizeof *opened);
    if (!opened)
        return THOCK_OUT_OF_MEMORY(error);
    opened->config = *config;
    thock_status status = open_backend(config, &opened->backend, warnings, error);
    if (status != THOCK_OK) {
        free(opened);
        return status;
    }

    const audio_stream_info *info = &opened->backend->info;
    opened->input_channels = info->input_channels;
    opened->output_channels = opened->backend->output_channels;
    audio_pace_init(&opened->pace, info->sample_rate);
    if (info->input_channels > 0 &&
        !thock_ring_init(&opened->captured, (size_t)(AUDIO_CAPTURE_SECONDS * info->sample_rate),
                         info->input_channels * sizeof(float))) {
        audio_close(opened);
        return THOCK_OUT_OF_MEMORY(error);
    }
    *stream = opened;
    return THOCK_OK;
}

thock_status audio_start(audio_stream *stream, thock_error *error)
{
    stream->started_ns = thock_now_ns();
    return stream->backend->start(stream->backend, process, stream, error);
}

void audio_close(audio_stream *stream)
{
    if (!stream)
        return;
    stream->closing = true;
    while (stream->rendering)
        thock_os_sleep_ms(POLL_MS);
    thock_ring_free(&stream->captured);
    if (stream->backend->close(stream->backend))
        free(stream);
}

audio_stream_info audio_info(const audio_stream *stream)
{
    audio_stream_info info = stream->backend->info;
    info.buffer_frames = stream->pace.usual_block_frames;
    return info;
}

audio_progress audio_progress_of(const audio_stream *stream)
{
    return audio_pace_progress(&stream->pace);
}

thock_status audio_poll(audio_stream *stream, audio_progress *progress, thock_error *error)
{
    if (progress)
        *progress = audio_progress_of(stream);
    const char *name = stream->backend->info.output;
    if (!stream->backend->is_alive(stream->backend))
        return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                          "\"%s\" has gone: it was unplugged, or its sound server stopped. Bring "
                          "it back and try again.",
                          name);
    int64_t last_ns = stream->pace.last_callback_ns;
    if (thock_now_ns() - (last_ns ? last_ns : stream->started_ns) > STALL_NS)
        return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                          "\"%s\" has asked for no sound in %.0f s. Check that it is plugged in "
                          "and that its sound server runs, and try again.",
                          name, s_from_ns(STALL_NS));
    return THOCK_OK;
}

thock_status audio_wait_until_settled(audio_stream *stream, thock_error *error)
{
    for (;;) {
        audio_progress progress;
        thock_status status = audio_poll(stream, &progress, error);
        if (status != THOCK_OK || progress.settled)
            return status;
        if (thock_os_interrupted())
            return THOCK_FAIL(error, THOCK_CANCELLED, "Stopped before anything was measured.");
        thock_os_sleep_ms(POLL_MS);
    }
}

size_t audio_read(audio_stream *stream, float *samples, size_t max_frames)
{
    return stream->input_channels ? thock_ring_read(&stream->captured, samples, max_frames) : 0;
}

int64_t audio_time_of_frame_ns(const audio_stream *stream, double frame)
{
    audio_line line = audio_pace_line(&stream->pace);
    return line.time_ns + llround((frame - (double)line.frame) * line.ns_per_frame);
}

double audio_frame_at(const audio_stream *stream, int64_t time_ns)
{
    audio_line line = audio_pace_line(&stream->pace);
    return (double)line.frame + (double)(time_ns - line.time_ns) / line.ns_per_frame;
}
