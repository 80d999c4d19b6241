#include "measure/device/catalogue.h"

#include "calib/profile/catalogue.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "measure/device/backend.h"

#include <string.h>

static bool holds_any(const char *name, const char *const *signs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (thock_contains_ignoring_case(name, signs[i]))
            return true;
    return false;
}

static int rank_of(const char *host_api, const char *name)
{
    if (strstr(host_api, "MME"))
        return RANK_NEVER;
    if (strstr(host_api, "WASAPI") || strstr(host_api, "Core Audio"))
        return RANK_GAMES_PATH;
    if (strstr(host_api, "JACK"))
        return RANK_PRO_SERVER;
    if (catalogue_is_server_alias(name) || strstr(host_api, "PulseAudio"))
        return RANK_DEFAULT_ROUTE;
    return strstr(host_api, "DirectSound") || thock_output_is_generic(name) ? RANK_EMULATED
                                                                            : RANK_EXCLUSIVE;
}

bool catalogue_is_server_alias(const char *name)
{
    return thock_same_ignoring_case(name, "default") || thock_same_ignoring_case(name, "pulse") ||
           thock_same_ignoring_case(name, "pipewire");
}

static void append(audio_devices *devices, const audio_device *device)
{
    if (devices->count < AUDIO_MAX_DEVICES - 1)
        devices->items[devices->count++] = *device;
}

void catalogue_add(audio_devices *devices, audio_device device)
{
    static const char *const headsets[] = {"headset", "hands-free", "handsfree", "bluetooth",
                                           "bluez",   "bluealsa",   "airpods",   "buds"};
    static const char *const monitors[] = {"monitor of", "stereo mix", "stereomix", "what u hear",
                                           "[loopback]"};
    device.rank = rank_of(device.host_api, device.name);
    device.is_headset = device.inputs && holds_any(device.name, headsets, THOCK_COUNT(headsets));
    device.is_monitor = device.inputs && holds_any(device.name, monitors, THOCK_COUNT(monitors));
    append(devices, &device);
}

static audio_device *server_device_named(audio_devices *devices, const char *name)
{
    for (size_t i = 0; i < devices->count; i++)
        if (audio_is_on_server(&devices->items[i]) && strcmp(devices->items[i].name, name) == 0)
            return &devices->items[i];
    return NULL;
}

void catalogue_add_from_server(audio_devices *devices, audio_device device)
{
    char plain_name[AUDIO_MAX_NAME_BYTES - 8];
    thock_copy_text(plain_name, sizeof plain_name, device.name);
    audio_device *namesake;
    for (int number = 2; (namesake = server_device_named(devices, device.name)); number++) {
        if (device.inputs && !namesake->inputs) {
            namesake->inputs = device.inputs;
            namesake->host_default_input = device.host_default_input;
            namesake->is_headset = device.is_headset;
            namesake->is_monitor = device.is_monitor;
            memcpy(namesake->server_ids[AUDIO_INPUT], device.server_ids[AUDIO_INPUT],
                   AUDIO_MAX_NAME_BYTES);
            return;
        }
        thock_print_to(device.name, sizeof device.name, "%s (%d)", plain_name, number);
    }
    device.rank = RANK_GAMES_PATH;
    append(devices, &device);
}

/* A JACK server has devices of its own, unless it is PipeWire under another name. */
static bool is_second_way(audio_devices *devices, const audio_device *device)
{
    return device->rank == RANK_PRO_SERVER ? server_device_named(devices, device->name) != NULL
                                           : device->rank != RANK_GAMES_PATH;
}

void catalogue_finish(audio_devices *devices)
{
    bool has_games_path = false;
    for (size_t i = 0; i < devices->count; i++)
        has_games_path |= devices->items[i].rank == RANK_GAMES_PATH && devices->items[i].outputs;
    for (size_t i = 0; has_games_path && i < devices->count; i++)
        devices->items[i].is_hidden = is_second_way(devices, &devices->items[i]);
    devices->items[devices->count++] = audio_virtual_device();
}
