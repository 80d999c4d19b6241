/* The default output is asked for, rather than announced: that also outlives the audio service. */
#include "measure/follow/system_output.h"

#include "calib/os/clock.h"
#include "calib/support/units.h"
#include "measure/device/devices.h"

#define COBJMACROS
#include "calib/os/wide_windows.h"

#include <mmdeviceapi.h>
#include <stdlib.h>
#include <string.h>

static const int64_t ASK_EVERY_NS = 400 * NS_PER_MS;
static const PROPERTYKEY FRIENDLY_NAME = {
    {0xa45c254e, 0xdf1c, 0x4efd, {0x80, 0x20, 0x67, 0xd1, 0x46, 0xa8, 0x50, 0xe0}}, 14};

struct system_output {
    bool has_com;
    IMMDeviceEnumerator *enumerator;
    int64_t next_ask_ns;
    char name[AUDIO_MAX_NAME_BYTES];
};

static bool make_enumerator(system_output *output)
{
    CLSID class;
    IID face;
    return SUCCEEDED(CLSIDFromString(L"{BCDE0395-E52F-467C-8E3D-C4579291692E}", &class)) &&
           SUCCEEDED(IIDFromString(L"{A95664D2-9614-4F35-A746-DE8DB63617E6}", &face)) &&
           SUCCEEDED(
               CoCreateInstance(&class, NULL, CLSCTX_ALL, &face, (void **)&output->enumerator));
}

static void ask(system_output *output)
{
    IMMDevice *device = NULL;
    IPropertyStore *properties = NULL;
    PROPVARIANT name = {0};
    if (!(output->enumerator || make_enumerator(output)) ||
        FAILED(IMMDeviceEnumerator_GetDefaultAudioEndpoint(output->enumerator, eRender, eMultimedia,
                                                           &device)) ||
        FAILED(IMMDevice_OpenPropertyStore(device, STGM_READ, &properties)) ||
        FAILED(IPropertyStore_GetValue(properties, &FRIENDLY_NAME, &name)) ||
        name.vt != VT_LPWSTR ||
        thock_os_narrow(name.pwszVal, output->name, sizeof output->name) != 0)
        output->name[0] = '\0';
    (void)PropVariantClear(&name);
    if (properties)
        IPropertyStore_Release(properties);
    if (device)
        IMMDevice_Release(device);
}

bool system_output_wait(system_output *output, double limit_ms)
{
    thock_os_sleep_ms(limit_ms);
    if (thock_now_ns() < output->next_ask_ns)
        return false;
    output->next_ask_ns = thock_now_ns() + ASK_EVERY_NS;
    char before[AUDIO_MAX_NAME_BYTES];
    memcpy(before, output->name, sizeof before);
    ask(output);
    return strcmp(before, output->name) != 0;
}

system_output *system_output_open(void)
{
    system_output *output = calloc(1, sizeof *output);
    if (!output)
        return NULL;
    output->has_com = SUCCEEDED(CoInitializeEx(NULL, COINIT_APARTMENTTHREADED));
    (void)system_output_wait(output, 0);
    return output;
}

void system_output_close(system_output *output)
{
    if (output && output->enumerator)
        IMMDeviceEnumerator_Release(output->enumerator);
    if (output && output->has_com)
        CoUninitialize();
    free(output);
}

const char *system_output_name(const system_output *output)
{
    return output->name;
}
