/* The backend for real devices. The functions named *_on_thread run through portaudio_call. */
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/device/backend.h"
#include "measure/device/catalogue.h"
#include "measure/device/endpoint.h"
#include "measure/device/portaudio_thread.h"
#include "measure/device/sound_server.h"

#include <stdlib.h>
#include <thock/time.h>

enum { STEREO = 2, START_LIMIT_MS = 4000, ASK_LIMIT_MS = 1000, MAX_PLAUSIBLE_LATENCY_S = 2 };

/* All that a call on PortAudio's thread touches lives here: a stuck call outlives its caller. */
typedef struct {
    audio_backend backend;
    audio_request request;
    audio_kept_route kept;
    audio_devices devices;
    sound_server *server;
    /* These four are by audio_direction. One stream for both is the output's. */
    const audio_device *chosen[2];
    PaStreamParameters ends[2];
    PaStream *streams[2];
    double last_took_ms[2]; /* each is its audio thread's */
    endpoint_clock *clock;
    uint64_t written_frames; /* the output's audio thread's */
    audio_client client;
    bool started;
    const audio_device *stopped; /* whose stream is no longer active; NULL if none */

    thock_status status;
    thock_error error;
    thock_notices notices;
} portaudio_stream;

static double plausible_ms(PaTime latency_s)
{
    return latency_s > 0 && latency_s < MAX_PLAUSIBLE_LATENCY_S ? 1000 * latency_s : NAN;
}

/* On WASAPI, PortAudio's time is only the fill of the buffer, whatever the device adds. */
static void add_device_latency(portaudio_stream *self, audio_callback *callback, double fill_s)
{
    double written_ms =
        ms_from_frames((double)self->written_frames, self->backend.info.sample_rate);
    self->written_frames += callback->frames;
    callback->queued_ms = 1000 * fill_s;
    callback->reported_ms = plausible_ms(
        endpoint_output_latency_ms(self->clock, written_ms, callback->queued_ms) / 1000);
}

static int on_callback(const void *input, void *output, unsigned long frames,
                       const PaStreamCallbackTimeInfo *times, PaStreamCallbackFlags flags,
                       void *user)
{
    portaudio_stream *self = user;
    double *took_ms = &self->last_took_ms[output ? AUDIO_OUTPUT : AUDIO_INPUT];
    audio_callback callback = {
        .frames = frames,
        .began_ns = thock_now_ns(),
        .xrun = flags & (paInputUnderflow | paInputOverflow | paOutputUnderflow | paOutputOverflow),
        .reported_ms = plausible_ms(times->currentTime - times->inputBufferAdcTime),
        .queued_ms = NAN,
        .last_took_ms = *took_ms};
    if (self->chosen[AUDIO_INPUT] && (!output || !self->streams[AUDIO_INPUT]))
        self->client.hear(self->client.user, input, &callback);
    callback.reported_ms = plausible_ms(times->outputBufferDacTime - times->currentTime);
    if (output && self->clock)
        add_device_latency(self, &callback, times->outputBufferDacTime - times->currentTime);
    if (output)
        self->client.play(self->client.user, output, &callback);
    *took_ms = ms_from_ns(thock_now_ns() - callback.began_ns);
    return paContinue;
}

static void leave_out_wasapi(audio_devices *devices)
{
    for (size_t i = 0; i < devices->count; i++)
        if (audio_is_on(&devices->items[i], "WASAPI"))
            devices->items[i].inputs = devices->items[i].outputs = 0;
}

static thock_status choose_devices(portaudio_stream *self)
{
    const audio_route *route = &self->kept.route;
    const audio_device *named_input = NULL, **output = &self->chosen[AUDIO_OUTPUT];
    if (self->request.without_wasapi)
        leave_out_wasapi(&self->devices);
    if (self->request.input != AUDIO_NO_INPUT && route->input && !route->output)
        (void)audio_choose_device(&self->devices, route->input, AUDIO_INPUT, NULL, &named_input,
                                  NULL);
    thock_status status = audio_choose_device(&self->devices, route->output, AUDIO_OUTPUT,
                                              named_input, output, &self->error);
    if (status == THOCK_OK && (*output)->simulated)
        return THOCK_FAIL(&self->error, THOCK_NO_DEVICE,
                          "For the simulated device, write its whole name: virtual.");
    if (status == THOCK_OK && !route->output)
        audio_warn_of_default(&self->devices, *output, &self->notices);
    if (status != THOCK_OK || self->request.input == AUDIO_NO_INPUT)
        return status;

    const audio_device **input = &self->chosen[AUDIO_INPUT];
    status = audio_choose_device(&self->devices, route->input, AUDIO_INPUT, *output, input,
                                 &self->error);
    if (status == THOCK_OK && (*input)->simulated)
        return THOCK_FAIL(&self->error, THOCK_NO_DEVICE,
                          "The virtual device cannot be paired with a real one.");
    bool named_apart = route->input && (!route->output || strcmp(route->input, route->output) != 0);
    return self->request.input == AUDIO_INPUT_IF_ANY && !named_apart ? THOCK_OK : status;
}

static PaStreamParameters parameters_for(const portaudio_stream *self, audio_direction direction)
{
    const audio_device *device = self->chosen[direction];
    /* An ALSA plug-in offers dozens of channels, whatever lies behind it. */
    int most = device->is_plug_in || direction == AUDIO_OUTPUT ? STEREO : AUDIO_MAX_INPUT_CHANNELS;
    int channels = audio_channels(device, direction);

    double latency_s = self->kept.route.buffer_ms / 1000;
    if (latency_s == 0 && (device->is_plug_in || audio_is_on_server(device))) {
        latency_s = SERVER_BUFFER_MS / 1000.0;
    } else if (latency_s == 0) {
        const PaDeviceInfo *info = Pa_GetDeviceInfo(device->portaudio_index);
        latency_s = direction == AUDIO_OUTPUT ? info->defaultLowOutputLatency
                                              : info->defaultLowInputLatency;
    }
    return (PaStreamParameters){.device = device->portaudio_index,
                                .channelCount = channels < most ? channels : most,
                                .sampleFormat = paFloat32,
                                .suggestedLatency = latency_s};
}

static thock_status fail_with(portaudio_stream *self, const char *action,
                              const audio_device *device, PaError failure)
{
    /* WASAPI's reason is only in the host's error. */
    const uint32_t in_use = 0x8889000A;
    if (failure == paDeviceUnavailable ||
        (audio_is_on(device, "WASAPI") && (uint32_t)Pa_GetLastHostErrorInfo()->errorCode == in_use))
        return THOCK_FAIL(&self->error, THOCK_DEVICE_BUSY,
                          "\"%s\" is busy or has gone. Close the program that holds it, or choose "
                          "another device.",
                          device->name);
    const char *reason = failure == paUnanticipatedHostError ? Pa_GetLastHostErrorInfo()->errorText
                                                             : Pa_GetErrorText(failure);
    return THOCK_FAIL(&self->error, THOCK_NO_DEVICE,
                      "Cannot %s \"%s\": %s. %sChoose another device.", action, device->name,
                      reason ? reason : "no reason given",
                      device->outputs ? ""
                                      : "Check that the system's privacy settings let programs "
                                        "use the microphone. ");
}

/* With a fixed block size PortAudio would add a buffer of its own to the latency. */
static PaError open_ends(portaudio_stream *self, bool output, bool input, double sample_rate)
{
    PaStream *stream = NULL;
    PaError failure = Pa_OpenStream(&stream, input ? &self->ends[AUDIO_INPUT] : NULL,
                                    output ? &self->ends[AUDIO_OUTPUT] : NULL, sample_rate,
                                    paFramesPerBufferUnspecified, paDitherOff, on_callback, self);
    if (failure == paNoError)
        self->streams[output ? AUDIO_OUTPUT : AUDIO_INPUT] = stream;
    return failure;
}

typedef struct {
    portaudio_stream *self;
    audio_direction direction;
    PaError first_failure;
} attempt;

static bool opens_as(void *user, audio_format format)
{
    attempt *tried = user;
    /* Another format does not help a device that is busy. */
    if (tried->first_failure == paDeviceUnavailable)
        return false;
    tried->self->ends[tried->direction].channelCount = format.channels;
    PaError failure = open_ends(tried->self, tried->direction == AUDIO_OUTPUT,
                                tried->direction == AUDIO_INPUT, format.sample_rate);
    if (tried->first_failure == paNoError)
        tried->first_failure = failure;
    return failure == paNoError;
}

static thock_status open_alone(portaudio_stream *self, audio_direction direction, double *rate)
{
    const audio_device *device = self->chosen[direction];
    attempt tried = {self, direction, paNoError};
    audio_format wanted = {*rate, self->ends[direction].channelCount}, taken;
    if (!audio_choose_format(device, direction, wanted, opens_as, &tried, &taken))
        return fail_with(self, "open", device, tried.first_failure);
    if (direction == AUDIO_OUTPUT && taken.sample_rate != wanted.sample_rate)
        THOCK_NOTIFY_WITH(&self->notices, NOTICE_RATE_CHANGED,
                          .number = {wanted.sample_rate, taken.sample_rate},
                          .text = {device->name});
    *rate = taken.sample_rate;
    return THOCK_OK;
}

/* Noise suppression would take the probe's hiss for noise, and echo control for an echo. */
static thock_status open_input(portaudio_stream *self, double *rate)
{
    PaStreamParameters *input = &self->ends[AUDIO_INPUT], usual = *input;
    if (self->chosen[AUDIO_INPUT]->has_raw_mode) {
        input->hostApiSpecificStreamInfo = endpoint_raw_mode();
        self->backend.info.input_is_raw = open_alone(self, AUDIO_INPUT, rate) == THOCK_OK;
        if (self->backend.info.input_is_raw)
            return THOCK_OK;
        *input = usual;
    }
    return open_alone(self, AUDIO_INPUT, rate);
}

/* On a sound server, WASAPI or two cards, PortAudio joins the two ends as they happen to start: the
 * round trip then differs by tens of ms from start to start, and the output queues less than a
 * game's would. Two streams have neither fault. */
static bool suits_one_stream(const portaudio_stream *self)
{
    const audio_device *output = self->chosen[AUDIO_OUTPUT], *input = self->chosen[AUDIO_INPUT];
    if (!input || self->kept.route.two_streams)
        return false;
    return (audio_is_on(output, "JACK") && audio_is_on(input, "JACK")) ||
           (output == input && !audio_is_on_server(output) && !output->is_plug_in);
}

static thock_status open_streams(portaudio_stream *self)
{
    const audio_route *route = &self->kept.route;
    double rate =
        route->sample_rate > 0 ? route->sample_rate : self->chosen[AUDIO_OUTPUT]->sample_rate;
    if (suits_one_stream(self) && open_ends(self, true, true, rate) == paNoError)
        return THOCK_OK;
    thock_status status = open_alone(self, AUDIO_OUTPUT, &rate);
    if (status != THOCK_OK || !self->chosen[AUDIO_INPUT])
        return status;
    status = open_input(self, &rate);
    if (status == THOCK_OK || self->request.input != AUDIO_INPUT_IF_ANY || route->input)
        return status;
    self->chosen[AUDIO_INPUT] = NULL;
    return THOCK_OK;
}

static void describe_streams(portaudio_stream *self)
{
    const audio_device *output = self->chosen[AUDIO_OUTPUT], *input = self->chosen[AUDIO_INPUT];
    const PaStreamInfo *opened = Pa_GetStreamInfo(self->streams[AUDIO_OUTPUT]);
    audio_backend *backend = &self->backend;
    audio_stream_info *info = &backend->info;
    thock_copy_text(info->output, sizeof info->output, output->name);
    thock_copy_text(info->host_api, sizeof info->host_api, output->host_api);
    info->sample_rate = opened->sampleRate;
    info->reported_output_ms = plausible_ms(opened->outputLatency);
    info->reported_input_ms = NAN;
    /* JACK's clients write straight into the server's block, and have no queue to size. */
    bool is_jack = audio_is_on(output, "JACK");
    info->in_lockstep = is_jack && !self->streams[AUDIO_INPUT];
    info->queue_ms = is_jack ? 0 : info->reported_output_ms;
    backend->buffer_ms = is_jack ? 0 : 1000 * self->ends[AUDIO_OUTPUT].suggestedLatency;
    backend->channels[AUDIO_OUTPUT] = (size_t)self->ends[AUDIO_OUTPUT].channelCount;
    if (!input)
        return;
    if (self->streams[AUDIO_INPUT]) {
        opened = Pa_GetStreamInfo(self->streams[AUDIO_INPUT]);
        backend->input_rate = opened->sampleRate;
    }
    thock_copy_text(info->input, sizeof info->input, input->name);
    backend->channels[AUDIO_INPUT] = (size_t)self->ends[AUDIO_INPUT].channelCount;
    info->input_channels = min_size(backend->channels[AUDIO_INPUT], AUDIO_MAX_INPUT_CHANNELS);
    info->reported_input_ms = plausible_ms(opened->inputLatency);
    info->input_is_monitor = input->is_monitor;
    info->input_is_headset = input->is_headset;
    info->input_may_be_headset = input->may_be_headset;
}

static void close_on_thread(void *data)
{
    portaudio_stream *self = data;
    for (size_t end = 0; end < 2; end++)
        if (self->streams[end])
            (void)Pa_CloseStream(self->streams[end]); /* aborts it first */
    endpoint_release_clock(self->clock);
    sound_server_release(self->server);
    (void)Pa_Terminate();
}

static void open_on_thread(void *data)
{
    portaudio_stream *self = data;
    self->status = portaudio_start_and_list(&self->devices, &self->error);
    if (self->status != THOCK_OK)
        return;
    self->status = choose_devices(self);
    if (self->status == THOCK_OK) {
        for (audio_direction end = AUDIO_OUTPUT; end <= AUDIO_INPUT && self->chosen[end]; end++)
            self->ends[end] = parameters_for(self, end);
        self->server =
            sound_server_route(&self->devices, self->chosen, self->kept.route.output, self->ends);
        self->status = open_streams(self);
    }
    if (self->status != THOCK_OK) {
        close_on_thread(self);
        return;
    }
    describe_streams(self);
    const audio_device *output = self->chosen[AUDIO_OUTPUT];
    self->clock = endpoint_clock_of(self->streams[AUDIO_OUTPUT], output);
    if (audio_is_on(output, "Windows") && !audio_is_on(output, "WASAPI") &&
        !self->kept.route.output && !self->request.without_wasapi)
        THOCK_NOTIFY_WITH(&self->notices, NOTICE_HOST_CHANGED, .text = {output->host_api});
}

static void start_on_thread(void *data)
{
    portaudio_stream *self = data;
    for (size_t end = 0; end < 2 && self->streams[end] && self->status == THOCK_OK; end++) {
        PaError failure = Pa_StartStream(self->streams[end]);
        /* WASAPI's thread ends without a word if the device will not start. */
        if (failure == paNoError && audio_is_on(self->chosen[end], "WASAPI") &&
            Pa_IsStreamActive(self->streams[end]) != 1)
            failure = paStreamIsStopped;
        if (failure != paNoError)
            self->status = fail_with(self, "start", self->chosen[end], failure);
    }
}

static void ask_on_thread(void *data)
{
    portaudio_stream *self = data;
    self->stopped = NULL;
    for (size_t end = 0; end < 2 && self->streams[end] && !self->stopped; end++)
        if (Pa_IsStreamActive(self->streams[end]) != 1)
            self->stopped = self->chosen[end];
}

static thock_status outcome(const portaudio_stream *self, thock_error *error)
{
    if (self->status != THOCK_OK && error)
        *error = self->error;
    return self->status;
}

static thock_status start(audio_backend *backend, audio_client client, thock_error *error)
{
    portaudio_stream *self = (portaudio_stream *)backend;
    self->client = client;
    thock_status status = portaudio_call(start_on_thread, self, START_LIMIT_MS, error);
    if (status == THOCK_OK)
        status = outcome(self, error);
    self->started = status == THOCK_OK;
    return status;
}

static bool uses_jack(const portaudio_stream *self)
{
    return audio_is_on(self->chosen[AUDIO_OUTPUT], "JACK") ||
           audio_is_on(self->chosen[AUDIO_INPUT], "JACK");
}

static thock_status check(audio_backend *backend, audio_silence silence, thock_error *error)
{
    portaudio_stream *self = (portaudio_stream *)backend;
    thock_status status = sound_server_check(self->server, error);
    if (status != THOCK_OK || silence == SILENCE_NONE)
        return status;
    for (size_t end = 0; end < 2 && self->chosen[end]; end++)
        if (endpoint_presence_of(self->chosen[end]) == ENDPOINT_GONE)
            return audio_fail_unplugged(self->chosen[end]->name, error);
    status = portaudio_call(ask_on_thread, self, ASK_LIMIT_MS, error);
    if (status != THOCK_OK)
        return status;
    /* A stream that is active and silent, on a server that answers: the server's block has outgrown
     * the buffer. No call reports that directly. */
    if (!self->stopped && silence == SILENCE_STALL && sound_server_answers(self->server))
        return THOCK_FAIL(error, THOCK_NOT_READY,
                          "The sound server stopped taking sound for \"%s\", which is still "
                          "connected. It does so when it changes to a block that thock's buffer "
                          "of %.0f ms cannot fill, as another program can make it. Try again.",
                          backend->info.output, backend->buffer_ms);
    const audio_device *stalled = self->stopped ? self->stopped : self->chosen[AUDIO_OUTPUT];
    if ((self->stopped || silence == SILENCE_STALL) &&
        endpoint_presence_of(stalled) == ENDPOINT_PRESENT)
        return THOCK_FAIL(error, THOCK_NOT_READY,
                          "\"%s\" is still connected, but its driver stalled with a buffer of "
                          "%.0f ms. Try a longer one.",
                          stalled->name, backend->buffer_ms);
    if (!self->stopped)
        return THOCK_OK;
    if (uses_jack(self))
        return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                          "The JACK server has stopped. Start it again, and then thock.");
    if (self->server)
        return THOCK_FAIL(error, THOCK_NOT_READY,
                          "The stream on \"%s\" broke off, although the device and its sound "
                          "server are still there. Try again.",
                          self->stopped->name);
    return audio_fail_unplugged(self->stopped->name, error);
}

static bool close_stream(audio_backend *backend)
{
    portaudio_stream *self = (portaudio_stream *)backend;
    /* Once its JACK server has gone, closing a stream aborts the process. */
    if (self->started && uses_jack(self) &&
        portaudio_call(ask_on_thread, self, ASK_LIMIT_MS, NULL) == THOCK_OK && self->stopped)
        portaudio_abandon();
    if (portaudio_call(close_on_thread, self, ASK_LIMIT_MS, NULL) != THOCK_OK)
        return false;
    free(self);
    return true;
}

thock_status audio_open_portaudio(const audio_request *request, audio_backend **backend,
                                  bool *tried_wasapi, thock_notices *notices, thock_error *error)
{
    portaudio_stream *self = calloc(1, sizeof *self);
    if (!self)
        return THOCK_OUT_OF_MEMORY(error);
    self->backend = (audio_backend){.start = start, .check = check, .close = close_stream};
    self->request = *request;
    audio_keep_route(&self->kept, &request->route);

    thock_status status = portaudio_call(open_on_thread, self, PORTAUDIO_OPEN_LIMIT_MS, error);
    if (status != THOCK_OK)
        return status;
    *tried_wasapi = audio_is_on(self->chosen[AUDIO_OUTPUT], "WASAPI");
    status = outcome(self, error);
    if (status != THOCK_OK) {
        free(self);
        return status;
    }
    thock_add_notices(notices, &self->notices);
    *backend = &self->backend;
    return THOCK_OK;
}
