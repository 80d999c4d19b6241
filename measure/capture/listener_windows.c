/* WASAPI's loopback of the default output. */
#include "measure/capture/desktop.h"

#include "calib/support/text.h"
#include "calib/support/units.h"

#define COBJMACROS
#include <windows.h>

#include <audioclient.h>
#include <mmdeviceapi.h>
#include <stdlib.h>

/* Spelled out, so that no other file's definitions are needed or met. */
static const GUID ENUMERATOR_CLASS = {
    0xbcde0395, 0xe52f, 0x467c, {0x8e, 0x3d, 0xc4, 0x57, 0x92, 0x91, 0x69, 0x2e}};
static const GUID ENUMERATOR_FACE = {
    0xa95664d2, 0x9614, 0x4f35, {0xa7, 0x46, 0xde, 0x8d, 0xb6, 0x36, 0x17, 0xe6}};
static const GUID CLIENT_FACE = {
    0x1cb9ad4c, 0xdbfa, 0x4c32, {0xb1, 0x78, 0xc2, 0xf5, 0x68, 0xa7, 0x03, 0xb2}};
static const GUID RECORDER_FACE = {
    0xc8adbd64, 0xe71e, 0x48a0, {0xa4, 0xde, 0x18, 0x5c, 0x39, 0x5c, 0xd3, 0x17}};
static const GUID PLAYER_FACE = {
    0xf294acfc, 0x3146, 0x4483, {0xa7, 0xbf, 0xad, 0xdc, 0xa7, 0xc2, 0x60, 0xe2}};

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
    if (FAILED(CoCreateInstance(&ENUMERATOR_CLASS, NULL, CLSCTX_ALL, &ENUMERATOR_FACE,
                                (void **)&listener->enumerator)) ||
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
                            const GUID *face, void **service)
{
    HRESULT outcome =
        IMMDevice_Activate(listener->device, &CLIENT_FACE, CLSCTX_ALL, NULL, (void **)client);
    if (SUCCEEDED(outcome) && !listener->format)
        outcome = IAudioClient_GetMixFormat(*client, &listener->format);
    if (SUCCEEDED(outcome))
        outcome = IAudioClient_Initialize(*client, AUDCLNT_SHAREMODE_SHARED, flags,
                                          BUFFER_MS * TICKS_PER_MS, 0, listener->format, NULL);
    if (SUCCEEDED(outcome))
        outcome = IAudioClient_GetService(*client, face, service);
    return SUCCEEDED(outcome) ? IAudioClient_Start(*client) : outcome;
}

thock_status capture_listener_start(capture_listener *listener, long process_id,
                                    game_capture *capture, thock_error *error)
{
    (void)process_id;
    listener->capture = capture;
    REFERENCE_TIME period = 0;
    HRESULT outcome = start_client(listener, AUDCLNT_STREAMFLAGS_LOOPBACK, &listener->loopback,
                                   &RECORDER_FACE, (void **)&listener->recorder);
    /* A loopback stands still while nothing is played, so thock plays silence. */
    if (SUCCEEDED(outcome))
        outcome =
            start_client(listener, 0, &listener->silence, &PLAYER_FACE, (void **)&listener->player);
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
    /* Windows does not say whether a packet is dated as it is mixed or as it is due to be played.
     */
    capture->stamp_doubt_ms = 2.0 * (double)period / TICKS_PER_MS;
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
