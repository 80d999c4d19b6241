#include "measure/device/portaudio_thread.h"

#include "calib/support/text.h"
#include "measure/device/catalogue.h"
#include "measure/device/endpoint.h"
#include "measure/device/sound_server.h"

#include <portaudio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    audio_devices devices;
    thock_status status;
    thock_error error;
} listing;

static audio_device describe(PaDeviceIndex index)
{
    const PaDeviceInfo *info = Pa_GetDeviceInfo(index);
    const PaHostApiInfo *host = Pa_GetHostApiInfo(info->hostApi);
    audio_device device = {.inputs = info->maxInputChannels,
                           .outputs = info->maxOutputChannels,
                           .sample_rate = info->defaultSampleRate,
                           .portaudio_index = index,
                           .host_default_input = index == host->defaultInputDevice,
                           .host_default_output = index == host->defaultOutputDevice};
    thock_copy_printable(device.name, sizeof device.name, info->name);
    thock_copy_printable(device.host_api, sizeof device.host_api,
                         host->type == paJACK ? "JACK" : host->name);
    endpoint_describe(&device);
    return device;
}

thock_status portaudio_start_and_list(audio_devices *devices, thock_error *error)
{
    memset(devices, 0, sizeof *devices);
    if (!sound_system_is_installed()) {
        sound_server_add_devices(devices); /* to learn whether one runs, out of reach */
        catalogue_finish(devices);
        return THOCK_OK;
    }
    PaError failure = Pa_Initialize();
    if (failure != paNoError)
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "PortAudio could not start: %s. Check the sound server.",
                          Pa_GetErrorText(failure));
    for (PaDeviceIndex i = 0; i < Pa_GetDeviceCount(); i++)
        catalogue_add(devices, describe(i));
    sound_server_add_devices(devices);
    catalogue_finish(devices);
    return THOCK_OK;
}

static void list_and_end(void *data)
{
    listing *job = data;
    job->status = portaudio_start_and_list(&job->devices, &job->error);
    if (job->status == THOCK_OK)
        (void)Pa_Terminate();
}

thock_status audio_list_all_devices(audio_devices *devices, thock_error *error)
{
    listing *job = calloc(1, sizeof *job);
    if (!job)
        return THOCK_OUT_OF_MEMORY(error);
    thock_status status = portaudio_call(list_and_end, job, PORTAUDIO_OPEN_LIMIT_MS, error);
    if (status != THOCK_OK)
        return status;
    status = job->status;
    if (status == THOCK_OK)
        *devices = job->devices;
    else if (error)
        *error = job->error;
    free(job);
    return status;
}

thock_status audio_list_devices(audio_devices *devices, thock_error *error)
{
    thock_status status = audio_list_all_devices(devices, error);
    size_t shown = 0;
    for (size_t i = 0; status == THOCK_OK && i < devices->count; i++)
        if (!devices->items[i].is_hidden)
            devices->items[shown++] = devices->items[i];
    devices->count = shown;
    return status;
}

const char *audio_library_version(void)
{
    return Pa_GetVersionText();
}
