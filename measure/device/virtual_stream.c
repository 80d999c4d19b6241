/* A sound card with a cable from its output to its input, driven by the system's clock. */
#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "calib/support/random.h"
#include "calib/support/text.h"
#include "measure/device/backend.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { DEFAULT_RATE = 48000, DEFAULT_BLOCK_FRAMES = 256, MIN_BLOCK_FRAMES = 16 };

/* As on a real card, the driver reports its buffers and knows nothing of the converters. */
enum { OUTPUT_BLOCKS = 3, INPUT_BLOCKS = 1 };
static const double CONVERTER_MS = 4;
static const double CABLE_GAIN = 0.5, NOISE_PEAK = 1e-4;

typedef struct {
    audio_backend backend;
    size_t block_frames, round_trip_frames;
    float input[AUDIO_MAX_BLOCK_FRAMES], output[AUDIO_MAX_BLOCK_FRAMES];
    size_t cable_at, starved_frames;
    thock_random random;
    audio_client client;
    thock_thread *thread;
    atomic_bool stopping;
    float cable[]; /* round_trip_frames long, and circular */
} virtual_stream;

audio_device audio_virtual_device(void)
{
    return (audio_device){.name = AUDIO_VIRTUAL_DEVICE,
                          .host_api = "thock",
                          .inputs = 1,
                          .outputs = 1,
                          .sample_rate = DEFAULT_RATE,
                          .simulated = true};
}

static void capture(virtual_stream *self)
{
    for (size_t i = 0; i < self->block_frames; i++) {
        float sound = self->cable[(self->cable_at + i) % self->round_trip_frames];
        double noise = thock_random_between(&self->random, -NOISE_PEAK, NOISE_PEAK);
        self->input[i] = (float)(CABLE_GAIN * sound + noise);
    }
}

static void play(virtual_stream *self)
{
    for (size_t i = 0; i < self->block_frames; i++) {
        self->cable[self->cable_at] = self->starved_frames ? 0 : self->output[i];
        self->starved_frames -= self->starved_frames > 0;
        self->cable_at = (self->cable_at + 1) % self->round_trip_frames;
    }
}

static void run(void *user)
{
    virtual_stream *self = user;
    double block_s = (double)self->block_frames / self->backend.info.sample_rate;
    int64_t start_ns = thock_now_ns();
    bool xrun = false;
    for (int64_t block = 0; !self->stopping; block++) {
        thock_os_sleep_until(start_ns + ns_from_s((double)block * block_s));
        capture(self);
        int64_t began_ns = thock_now_ns();
        audio_callback callback = {self->block_frames, began_ns, xrun, NAN, NAN, 0};
        if (self->backend.info.input_channels)
            self->client.hear(self->client.user, self->input, &callback);
        self->client.play(self->client.user, self->output, &callback);

        /* A callback that outlasts the buffer leaves the card with nothing to play. */
        double starved_blocks = s_from_ns(thock_now_ns() - began_ns) / block_s - OUTPUT_BLOCKS;
        xrun = starved_blocks > 0;
        if (xrun)
            self->starved_frames += (size_t)ceil(starved_blocks) * self->block_frames;
        play(self);
    }
}

static thock_status start(audio_backend *backend, audio_client client, thock_error *error)
{
    virtual_stream *self = (virtual_stream *)backend;
    self->client = client;
    self->thread = thock_os_start_thread(run, self);
    return self->thread ? THOCK_OK : THOCK_OUT_OF_MEMORY(error);
}

static bool close_stream(audio_backend *backend)
{
    virtual_stream *self = (virtual_stream *)backend;
    self->stopping = true;
    if (self->thread)
        thock_os_join_thread(self->thread);
    free(self);
    return true;
}

thock_status audio_open_virtual(const audio_request *request, audio_backend **backend,
                                thock_error *error)
{
    double rate = request->route.sample_rate > 0 ? request->route.sample_rate : DEFAULT_RATE;
    double asked_frames = frames_from_ms(request->route.buffer_ms, rate) / OUTPUT_BLOCKS;
    size_t block_frames =
        asked_frames > 0 ? (size_t)clamp(asked_frames, MIN_BLOCK_FRAMES, AUDIO_MAX_BLOCK_FRAMES)
                         : DEFAULT_BLOCK_FRAMES;
    size_t round_trip_frames = (OUTPUT_BLOCKS + INPUT_BLOCKS) * block_frames +
                               (size_t)lround(frames_from_ms(CONVERTER_MS, rate));
    virtual_stream *self = calloc(1, sizeof *self + round_trip_frames * sizeof *self->cable);
    if (!self)
        return THOCK_OUT_OF_MEMORY(error);
    self->block_frames = block_frames;
    self->round_trip_frames = round_trip_frames;

    double block_ms = ms_from_frames((double)block_frames, rate);
    bool has_input = request->input != AUDIO_NO_INPUT;
    self->backend =
        (audio_backend){.info = {.output = AUDIO_VIRTUAL_DEVICE,
                                 .sample_rate = rate,
                                 .input_channels = has_input,
                                 .reported_output_ms = OUTPUT_BLOCKS * block_ms,
                                 .reported_input_ms = has_input ? INPUT_BLOCKS * block_ms : NAN,
                                 .queue_ms = OUTPUT_BLOCKS * block_ms,
                                 .in_lockstep = true,
                                 .simulated = true},
                        .channels = {1, has_input},
                        .start = start,
                        .close = close_stream};
    audio_stream_info *info = &self->backend.info;
    thock_copy_text(info->input, sizeof info->input, has_input ? AUDIO_VIRTUAL_DEVICE : "");
    thock_copy_text(info->host_api, sizeof info->host_api, audio_virtual_device().host_api);

    *backend = &self->backend;
    return THOCK_OK;
}
