#define COBJMACROS
#include "godot/native/output.h"

#include "calib/os/wide_windows.h"
#include "calib/support/text.h"

#include <initguid.h> /* before the headers whose ids it defines */

#include <mmdeviceapi.h>

#include <functiondiscoverykeys_devpkey.h>

static void read_name(IMMDevice *device, char name[THOCK_PROFILE_TEXT_BYTES])
{
    IPropertyStore *properties;
    if (FAILED(IMMDevice_OpenPropertyStore(device, STGM_READ, &properties)))
        return;
    PROPVARIANT value = {0};
    char text[4 * THOCK_PROFILE_TEXT_BYTES];
    if (SUCCEEDED(IPropertyStore_GetValue(properties, &PKEY_Device_FriendlyName, &value)) &&
        value.vt == VT_LPWSTR && thock_os_narrow(value.pwszVal, text, sizeof text) == 0)
        thock_copy_printable(name, THOCK_PROFILE_TEXT_BYTES, text);
    PropVariantClear(&value);
    IPropertyStore_Release(properties);
}

void native_output_name(const char *device, char name[THOCK_PROFILE_TEXT_BYTES])
{
    if (device) { /* Godot lists the same names */
        thock_copy_printable(name, THOCK_PROFILE_TEXT_BYTES, device);
        return;
    }
    HRESULT joined = CoInitializeEx(NULL, COINIT_MULTITHREADED);
    IMMDeviceEnumerator *devices;
    IMMDevice *output;
    if (SUCCEEDED(CoCreateInstance(&CLSID_MMDeviceEnumerator, NULL, CLSCTX_ALL,
                                   &IID_IMMDeviceEnumerator, (void **)&devices))) {
        if (SUCCEEDED(
                IMMDeviceEnumerator_GetDefaultAudioEndpoint(devices, eRender, eConsole, &output))) {
            read_name(output, name);
            IMMDevice_Release(output);
        }
        IMMDeviceEnumerator_Release(devices);
    }
    if (SUCCEEDED(joined))
        CoUninitialize();
}
