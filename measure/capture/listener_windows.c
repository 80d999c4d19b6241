/* WASAPI's loopback of the default output. */
#include "measure/capture/desktop.h"

#include "calib/support/text.h"
#include "calib/support/units.h"

#define COBJMACROS
#include <initguid.h> /* makes the headers that follow define their GUIDs */

#include <audioclient.h>
#include <mmdeviceapi.h>
#include <stdlib.h>

enum { TICKS_PER_MS = 10000, BUFFER_MS = 500, PIECE_FRAMES = 512 };

struct capture_listener {
    bool has_com;
    IMMDeviceEnumerator *enumerator;
    IMMDevice *device;
    WAVEFORMATEX *format;
    IAudioClient *loopback, *silence;
    IAudioCaptureClient *recorder;
    IAudioRenderClient *player;
    UINT32 silence_frames;
    game_capture *capture;
};

thock_status capture_listener_open(capture_listener **opened, thock_error *error)
{
    capture_listener *listener = *opened = calloc(1, sizeof *listener);
    if (!listener)
        return THOCK_OUT_OF_MEMORY(error);
    listener->has_com = SUCCEEDED(CoInitializeEx(NULL, COINIT_MULTITHREADED));
    if (FAILED(CoCreateInstance(&CLSID_MMDeviceEnumerator, NULL, CLSCTX_ALL,
                                &IID_IMMDeviceEnumerator, (void **)&listener->enumerator)) ||
        FAILED(IMMDeviceEnumerator_GetDefaultAudioEndpoint(listener->enumerator, eRender, eConsole,
                                                           &listener->device)))
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "Windows has no sound output to record. Connect speakers or headphones, "
                          "start the game again, and try again.");
    return THOCK_OK;
}

static void release(void *object)
{
    if (object)
        IUnknown_Release((IUnknown *)object);
}

void capture_listener_close(capture_listener *listener)
{
    if (!listener)
        return;
    release(listener->recorder);
    release(listener->player);
    release(listener->loopback);
    release(listener->silence);
    release(listener->device);
    release(listener->enumerator);
    CoTaskMemFree(listener->format);
    if (listener->has_com)
        CoUninitialize();
    free(listener);
}

bool capture_listener_hears(capture_listener *listener, long process_id)
{
    (void)listener;
    (void)process_id;
    return false;
}

static HRESULT start_client(capture_listener *listener, DWORD flags, IAudioClient **client,
                            const GUID *interface_id, void **service)
{
    HRESULT outcome =
        IMMDevice_Activate(listener->device, &IID_IAudioClient, CLSCTX_ALL, NULL, (void **)client);
    if (SUCCEEDED(outcome) && !listener->format)
        outcome = IAudioClient_GetMixFormat(*client, &listener->format);
    if (SUCCEEDED(outcome))
        outcome = IAudioClient_Initialize(*client, AUDCLNT_SHAREMODE_SHARED, flags,
                                          BUFFER_MS * TICKS_PER_MS, 0, listener->format, NULL);
    if (SUCCEEDED(outcome))
        outcome = IAudioClient_GetService(*client, interface_id, service);
    return SUCCEEDED(outcome) ? IAudioClient_Start(*client) : outcome;
}

thock_status capture_listener_start(capture_listener *listener, long process_id,
                                    game_capture *capture, thock_error *error)
{
    (void)process_id;
    listener->capture = capture;
    REFERENCE_TIME period = 0;
    HRESULT outcome = start_client(listener, AUDCLNT_STREAMFLAGS_LOOPBACK, &listener->loopback,
                                   &IID_IAudioCaptureClient, (void **)&listener->recorder);
    /* A loopback stands still while nothing is played, so thock plays silence. */
    if (SUCCEEDED(outcome))
        outcome = start_client(listener, 0, &listener->silence, &IID_IAudioRenderClient,
                               (void **)&listener->player);
    if (SUCCEEDED(outcome))
        outcome = IAudioClient_GetBufferSize(listener->silence, &listener->silence_frames);
    if (SUCCEEDED(outcome))
        outcome = IAudioClient_GetDevicePeriod(listener->loopback, &period, NULL);
    if (SUCCEEDED(outcome) && listener->format->wBitsPerSample != 8 * sizeof(float))
        outcome = AUDCLNT_E_UNSUPPORTED_FORMAT;
    if (FAILED(outcome))
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "Windows would not let thock record the default output (error %08lx). "
                          "If the game has it in exclusive mode or uses ASIO, set it to shared "
                          "mode. Under Wine, use thock's Linux build instead.",
                          (unsigned long)outcome);
    thock_copy_text(capture->server, sizeof capture->server, "WASAPI");
    thock_copy_text(capture->output, sizeof capture->output, "Default output");
    capture->sample_rate = listener->format->nSamplesPerSec;
    /* Windows does not say whether a packet is dated when it is mixed or when it is due to play. */
    capture->stamp_error_ms = 2.0 * (double)period / TICKS_PER_MS;
    return THOCK_OK;
}

static void add_as_mono(game_capture *capture, const float *samples, size_t frames, size_t channels)
{
    for (size_t done = 0; done < frames; done += PIECE_FRAMES) {
        float mono[PIECE_FRAMES] = {0};
        size_t count = min_size(PIECE_FRAMES, frames - done);
        for (size_t i = 0; samples && i < count * channels; i++)
            mono[i / channels] += samples[done * channels + i] / (float)channels;
        capture_add_sound(capture, mono, count);
    }
}

static HRESULT take_packet(capture_listener *listener)
{
    BYTE *data;
    UINT32 frames;
    DWORD flags;
    UINT64 ticks; /* on the performance counter, which is thock's clock too */
    HRESULT outcome =
        IAudioCaptureClient_GetBuffer(listener->recorder, &data, &frames, &flags, NULL, &ticks);
    if (outcome != S_OK)
        return outcome;
    game_capture *capture = listener->capture;
    if (!(flags & AUDCLNT_BUFFERFLAGS_TIMESTAMP_ERROR))
        capture_add_stamp(capture, (capture_stamp){(double)capture->sound.count,
                                                   (double)ticks / TICKS_PER_MS / 1000});
    add_as_mono(capture, flags & AUDCLNT_BUFFERFLAGS_SILENT ? NULL : (const void *)data, frames,
                listener->format->nChannels);
    return IAudioCaptureClient_ReleaseBuffer(listener->recorder, frames);
}

static HRESULT play_silence(capture_listener *listener)
{
    UINT32 queued = 0;
    BYTE *data;
    HRESULT outcome = IAudioClient_GetCurrentPadding(listener->silence, &queued);
    UINT32 room = listener->silence_frames - queued;
    if (SUCCEEDED(outcome))
        outcome = IAudioRenderClient_GetBuffer(listener->player, room, &data);
    return SUCCEEDED(outcome) ? IAudioRenderClient_ReleaseBuffer(listener->player, room,
                                                                 AUDCLNT_BUFFERFLAGS_SILENT)
                              : outcome;
}

thock_status capture_listener_poll(capture_listener *listener, thock_error *error)
{
    HRESULT outcome = play_silence(listener);
    while (outcome == S_OK)
        outcome = take_packet(listener);
    if (FAILED(outcome))
        return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                          "The output went away during the run. Check that it is connected, then "
                          "try again.");
    return THOCK_OK;
}
