#define COBJMACROS
#include "measure/device/endpoint.h"

#include "calib/os/wide_windows.h"
#include "measure/device/catalogue.h"

#include <initguid.h> /* makes the headers that follow define their GUIDs */

#include <audioclient.h>
#include <math.h>
#include <mmdeviceapi.h>
#include <pa_win_wasapi.h>

/* packaging/windows/libraries.sh adds these two to PortAudio. Neither gives a new reference. */
void *PaWasapi_OutputClient(PaStream *stream);
void *PaWasapi_Endpoint(int index_in_host);

/* mingw-w64 lacks these. */
static const PROPERTYKEY ENUMERATOR_NAME = {
    {0xa45c254e, 0xdf1c, 0x4efd, {0x80, 0x20, 0x67, 0xd1, 0x46, 0xa8, 0x50, 0xe0}}, 24};
static const PROPERTYKEY RAW_PROCESSING_SUPPORTED = {
    {0x8943b373, 0x388c, 0x4395, {0xb5, 0x57, 0xbc, 0x6d, 0xba, 0xff, 0xaf, 0xdb}}, 2};

void endpoint_describe(audio_device *device)
{
    if (!audio_is_on(device, "WASAPI"))
        return;
    PaHostApiIndex host = Pa_GetDeviceInfo(device->portaudio_index)->hostApi;
    IMMDevice *endpoint =
        PaWasapi_Endpoint(device->portaudio_index - Pa_HostApiDeviceIndexToDeviceIndex(host, 0));
    IPropertyStore *properties;
    if (!endpoint || FAILED(IMMDevice_OpenPropertyStore(endpoint, STGM_READ, &properties)))
        return;
    PROPVARIANT value = {0};
    char enumerator[64];
    if (SUCCEEDED(IPropertyStore_GetValue(properties, &ENUMERATOR_NAME, &value)) &&
        value.vt == VT_LPWSTR && thock_os_narrow(value.pwszVal, enumerator, sizeof enumerator) == 0)
        device->bus = wasapi_bus(enumerator);
    (void)PropVariantClear(&value);
    device->has_raw_mode =
        SUCCEEDED(IPropertyStore_GetValue(properties, &RAW_PROCESSING_SUPPORTED, &value)) &&
        value.vt == VT_BOOL && value.boolVal;
    (void)PropVariantClear(&value);
    IPropertyStore_Release(properties);
}

endpoint_presence endpoint_presence_of(const audio_device *device)
{
    (void)device;
    return ENDPOINT_UNKNOWN;
}

void *endpoint_raw_mode(void)
{
    static PaWasapiStreamInfo raw = {.size = sizeof raw,
                                     .hostApiType = paWASAPI,
                                     .version = 1,
                                     .streamOption = eStreamOptionRaw};
    return &raw;
}

endpoint_clock *endpoint_clock_of(PaStream *stream, const audio_device *output)
{
    IAudioClient *client = audio_is_on(output, "WASAPI") ? PaWasapi_OutputClient(stream) : NULL;
    void *clock;
    return client && SUCCEEDED(IAudioClient_GetService(client, &IID_IAudioClock, &clock)) ? clock
                                                                                          : NULL;
}

void endpoint_release_clock(endpoint_clock *clock)
{
    if (clock)
        IAudioClock_Release((IAudioClock *)clock);
}

double endpoint_output_latency_ms(endpoint_clock *clock, double written_ms, double queued_ms)
{
    wasapi_position read;
    UINT64 read_at; /* the performance counter, in units of 100 ns */
    LARGE_INTEGER now, ticks_per_s;
    if (IAudioClock_GetFrequency((IAudioClock *)clock, &read.frequency) != S_OK ||
        IAudioClock_GetPosition((IAudioClock *)clock, &read.position, &read_at) != S_OK)
        return NAN;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&ticks_per_s);
    read.age_ms =
        1000 * (double)now.QuadPart / (double)ticks_per_s.QuadPart - (double)read_at / 1e4;
    return wasapi_output_latency_ms(read, written_ms, queued_ms);
}
