#include "calib/profile/catalogue.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/device/backend.h"
#include "measure/device/portaudio_devices.h"
#include "measure/device/portaudio_guard.h"
#include "measure/device/rate_choice.h"

#include <portaudio.h>
#include <stdlib.h>
#include <string.h>

enum { STEREO = 2, START_LIMIT_MS = 3000, CLOSE_LIMIT_MS = 1000, MAX_PLAUSIBLE_LATENCY_S = 2 };

/* All that a guarded call touches lives here, since a stuck call outlives its caller. */
typedef struct {
    audio_backend backend;
    audio_stream_config config;
    char output_name[AUDIO_MAX_NAME_BYTES], input_name[AUDIO_MAX_NAME_BYTES];
    audio_devices devices;
    const audio_device *output, *input;
    PaStreamParameters ends[2]; /* by audio_direction */
    PaStream *stream;
    bool started;
    audio_process *process;
    void *user;

    thock_status status;
    thock_error error;
    thock_warnings warnings;
} portaudio_stream;

static int on_callback(const void *input, void *output, unsigned long frames,
                       const PaStreamCallbackTimeInfo *times, PaStreamCallbackFlags flags,
                       void *user)
{
    (void)times;
    portaudio_stream *self = user;
    bool xrun = flags & (paInputUnderflow | paInputOverflow | paOutputUnderflow | paOutputOverflow);
    self->process(self->user, input, output, frames, xrun);
    return paContinue;
}

static thock_status choose_devices(portaudio_stream *self)
{
    const audio_route *route = &self->config.route;
    const audio_device *named_input = NULL;
    if (self->config.input != AUDIO_NO_INPUT && route->input && !route->output)
        (void)audio_choose_device(&self->devices, route->input, AUDIO_INPUT, NULL, &named_input,
                                  NULL);
    thock_status status = audio_choose_device(&self->devices, route->output, AUDIO_OUTPUT,
                                              named_input, &self->output, &self->error);
    if (status == THOCK_OK && self->output->simulated)
        return THOCK_FAIL(&self->error, THOCK_NO_DEVICE,
                          "For the simulated device, write its whole name: --device virtual.");
    if (status != THOCK_OK || self->config.input == AUDIO_NO_INPUT)
        return status;

    status = audio_choose_device(&self->devices, route->input, AUDIO_INPUT, self->output,
                                 &self->input, &self->error);
    bool named_apart = route->input && (!route->output || strcmp(route->input, route->output) != 0);
    return self->config.input == AUDIO_INPUT_IF_ANY && !named_apart ? THOCK_OK : status;
}

static PaStreamParameters parameters_for(const portaudio_stream *self, audio_direction direction)
{
    bool output = direction == AUDIO_OUTPUT;
    const audio_device *device = output ? self->output : self->input;
    PaDeviceIndex index = (PaDeviceIndex)(device - self->devices.items);
    const PaDeviceInfo *info = Pa_GetDeviceInfo(index);

    /* An ALSA plug-in offers dozens of channels, whatever lies behind it. */
    bool plug_in = strcmp(device->host_api, "ALSA") == 0 && thock_output_is_generic(device->name);
    int most = plug_in || (output && !self->config.all_outputs) ? STEREO
               : output                                         ? AUDIO_MAX_OUTPUT_CHANNELS
                                                                : AUDIO_MAX_INPUT_CHANNELS;
    int channels = output ? device->outputs : device->inputs;
    double low_s = output ? info->defaultLowOutputLatency : info->defaultLowInputLatency;
    double asked_s = self->config.route.buffer_ms / 1000;
    return (PaStreamParameters){.device = index,
                                .channelCount = channels < most ? channels : most,
                                .sampleFormat = paFloat32,
                                .suggestedLatency = asked_s > 0 ? asked_s : low_s};
}

static bool takes_rate(void *user, audio_direction direction, double sample_rate)
{
    const PaStreamParameters *end = &((portaudio_stream *)user)->ends[direction];
    return Pa_IsFormatSupported(direction == AUDIO_INPUT ? end : NULL,
                                direction == AUDIO_OUTPUT ? end : NULL,
                                sample_rate) == paFormatIsSupported;
}

/* With a fixed block size PortAudio would add a buffer of its own to the latency. */
static PaError open_at(portaudio_stream *self, double sample_rate)
{
    return Pa_OpenStream(&self->stream, self->input ? &self->ends[AUDIO_INPUT] : NULL,
                         &self->ends[AUDIO_OUTPUT], sample_rate, paFramesPerBufferUnspecified,
                         paDitherOff, on_callback, self);
}

static thock_status fail_with(portaudio_stream *self, const char *action, PaError failure)
{
    char names[2 * AUDIO_MAX_NAME_BYTES + 16];
    thock_print_to(names, sizeof names, "\"%s\"", self->output->name);
    if (self->input && self->input != self->output)
        thock_append_to(names, sizeof names, " or \"%s\"", self->input->name);
    if (failure == paDeviceUnavailable)
        return THOCK_FAIL(&self->error, THOCK_DEVICE_BUSY,
                          "%s is busy or has gone. Close the program that holds it, or go through "
                          "the sound server.",
                          names);
    const char *reason = failure == paUnanticipatedHostError ? Pa_GetLastHostErrorInfo()->errorText
                                                             : Pa_GetErrorText(failure);
    return THOCK_FAIL(&self->error, THOCK_NO_DEVICE,
                      "Cannot %s %s: %s. Choose another from thock devices, or run again with "
                      "--verbose for the driver's reasons.",
                      action, names, reason ? reason : "no reason given");
}

static double plausible_ms(PaTime latency_s)
{
    return latency_s > 0 && latency_s < MAX_PLAUSIBLE_LATENCY_S ? 1000 * latency_s : NAN;
}

static void describe_stream(portaudio_stream *self)
{
    const PaStreamInfo *opened = Pa_GetStreamInfo(self->stream);
    audio_stream_info *info = &self->backend.info;
    thock_copy_text(info->output, sizeof info->output, self->output->name);
    thock_copy_text(info->host_api, sizeof info->host_api, self->output->host_api);
    info->sample_rate = opened->sampleRate;
    info->reported_output_ms = plausible_ms(opened->outputLatency);
    info->reported_input_ms = self->input ? plausible_ms(opened->inputLatency) : NAN;
    self->backend.output_channels = (size_t)self->ends[AUDIO_OUTPUT].channelCount;
    if (!self->input)
        return;
    thock_copy_text(info->input, sizeof info->input, self->input->name);
    info->input_channels = (size_t)self->ends[AUDIO_INPUT].channelCount;
    if (audio_is_headset_microphone(info->input))
        thock_warn(&self->warnings, "headset_microphone",
                   "\"%s\" looks like a headset's microphone. Opening it switches a Bluetooth "
                   "headset to call mode, whose latency is not what a game gets. Choose another "
                   "microphone with --input.",
                   info->input);
}

static thock_status open_chosen(portaudio_stream *self)
{
    self->ends[AUDIO_OUTPUT] = parameters_for(self, AUDIO_OUTPUT);
    if (self->input)
        self->ends[AUDIO_INPUT] = parameters_for(self, AUDIO_INPUT);

    /* Asking about rates opens the device, so that is left until the first choice has failed. */
    double rate = self->config.route.sample_rate;
    PaError failure = open_at(self, rate > 0 ? rate : self->output->sample_rate);
    if (failure == paInvalidSampleRate) {
        audio_rate_query query = {self->output, self->input, takes_rate, self};
        thock_status status = audio_choose_rate(&query, rate, &rate, &self->warnings, &self->error);
        if (status != THOCK_OK)
            return status;
        failure = open_at(self, rate);
    }
    if (failure != paNoError)
        return fail_with(self, "open", failure);
    describe_stream(self);
    return THOCK_OK;
}

static void open_guarded(void *data)
{
    portaudio_stream *self = data;
    self->status = portaudio_start_and_list(&self->devices, &self->error);
    if (self->status != THOCK_OK)
        return;
    self->status = choose_devices(self);
    if (self->status == THOCK_OK)
        self->status = open_chosen(self);
    if (self->status != THOCK_OK)
        (void)Pa_Terminate();
}

static void start_guarded(void *data)
{
    portaudio_stream *self = data;
    PaError failure = Pa_StartStream(self->stream);
    self->status = failure == paNoError ? THOCK_OK : fail_with(self, "start", failure);
}

static void close_guarded(void *data)
{
    portaudio_stream *self = data;
    (void)Pa_CloseStream(self->stream); /* aborts it first */
    (void)Pa_Terminate();
}

static thock_status outcome(const portaudio_stream *self, thock_error *error)
{
    if (self->status != THOCK_OK && error)
        *error = self->error;
    return self->status;
}

static thock_status start(audio_backend *backend, audio_process *process, void *user,
                          thock_error *error)
{
    portaudio_stream *self = (portaudio_stream *)backend;
    self->process = process;
    self->user = user;
    thock_status status = portaudio_call(start_guarded, self, START_LIMIT_MS, error);
    if (status == THOCK_OK)
        status = outcome(self, error);
    self->started = status == THOCK_OK;
    return status;
}

static bool is_alive(audio_backend *backend)
{
    return Pa_IsStreamActive(((portaudio_stream *)backend)->stream) == 1;
}

static bool close_stream(audio_backend *backend)
{
    portaudio_stream *self = (portaudio_stream *)backend;
    /* Once its JACK server has gone, closing a stream aborts the process. */
    if (self->started && !is_alive(backend) && strcmp(backend->info.host_api, "JACK") == 0)
        portaudio_abandon();
    if (portaudio_call(close_guarded, self, CLOSE_LIMIT_MS, NULL) != THOCK_OK)
        return false;
    free(self);
    return true;
}

static const char *keep_name(char *kept, const char *name)
{
    if (!name)
        return NULL;
    thock_copy_text(kept, AUDIO_MAX_NAME_BYTES, name);
    return kept;
}

thock_status audio_open_portaudio(const audio_stream_config *config, audio_backend **backend,
                                  thock_warnings *warnings, thock_error *error)
{
    portaudio_stream *self = calloc(1, sizeof *self);
    if (!self)
        return THOCK_OUT_OF_MEMORY(error);
    self->backend = (audio_backend){.start = start, .is_alive = is_alive, .close = close_stream};
    self->config = *config;
    self->config.route.output = keep_name(self->output_name, config->route.output);
    self->config.route.input = keep_name(self->input_name, config->route.input);

    thock_status status = portaudio_call(open_guarded, self, PORTAUDIO_OPEN_LIMIT_MS, error);
    if (status != THOCK_OK)
        return status;
    status = outcome(self, error);
    if (status != THOCK_OK) {
        free(self);
        return status;
    }
    thock_add_warnings(warnings, &self->warnings);
    *backend = &self->backend;
    return THOCK_OK;
}
