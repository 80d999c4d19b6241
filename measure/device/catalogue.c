#include "measure/device/catalogue.h"

#include "calib/profile/store.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "measure/device/backend.h"

static bool holds_any(const char *name, const char *const *signs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (thock_contains_ignoring_case(name, signs[i]))
            return true;
    return false;
}

static int rank_of(const audio_device *device)
{
    if (audio_is_on(device, "MME"))
        return RANK_NEVER;
    if (audio_is_on(device, "WASAPI") || audio_is_on(device, "Core Audio"))
        return RANK_GAMES_PATH;
    if (audio_is_on(device, "JACK"))
        return RANK_PRO_SERVER;
    if (catalogue_is_server_alias(device->name) || audio_is_on(device, "PulseAudio"))
        return RANK_DEFAULT_ROUTE;
    bool is_emulated = audio_is_on(device, "DirectSound") || thock_output_is_generic(device->name);
    return is_emulated ? RANK_EMULATED : RANK_EXCLUSIVE;
}

bool catalogue_is_server_alias(const char *name)
{
    return thock_same_ignoring_case(name, "default") || thock_same_ignoring_case(name, "pulse") ||
           thock_same_ignoring_case(name, "pipewire");
}

/* A full list drops its lowest rank, since Windows lists each endpoint under MME and DirectSound
 * before it comes to WASAPI. */
static void append(audio_devices *devices, const audio_device *device)
{
    if (devices->count < AUDIO_MAX_DEVICES - 1) {
        devices->items[devices->count++] = *device;
        return;
    }
    audio_device *least = devices->items, *last = &devices->items[devices->count - 1];
    for (audio_device *item = devices->items; item <= last; item++)
        least = item->rank <= least->rank ? item : least;
    if (least->rank >= device->rank)
        return;
    memmove(least, least + 1, (size_t)(last - least) * sizeof *least);
    *last = *device;
}

void catalogue_add(audio_devices *devices, audio_device device)
{
    /* These are the names of Linux's Bluetooth back ends, and so tell the bus. */
    static const char *const bluetooth[] = {"bluez_", "bluealsa"};
    static const char *const headsets[] = {"headset",   "hands-free", "handsfree",
                                           "bluetooth", "airpods",    "buds"};
    static const char *const monitors[] = {"monitor of", "stereo mix", "stereomix", "what u hear",
                                           "[loopback]"};
    device.rank = rank_of(&device);
    bool on_alsa = strcmp(device.host_api, "ALSA") == 0;
    const char *hardware = on_alsa ? strstr(device.name, "hw:") : NULL;
    if (hardware)
        thock_print_to(device.hardware, sizeof device.hardware, "%.*s", (int)strcspn(hardware, ")"),
                       hardware);
    device.is_plug_in = on_alsa && !hardware;
    if (holds_any(device.name, bluetooth, THOCK_COUNT(bluetooth)))
        device.bus = AUDIO_BUS_BLUETOOTH;
    device.is_headset = device.inputs && device.bus == AUDIO_BUS_BLUETOOTH;
    device.may_be_headset = device.inputs && device.bus == AUDIO_BUS_UNKNOWN &&
                            holds_any(device.name, headsets, THOCK_COUNT(headsets));
    device.is_monitor = device.inputs && holds_any(device.name, monitors, THOCK_COUNT(monitors));
    append(devices, &device);
}

static audio_device *plug_in_named(audio_devices *devices, const char *name)
{
    for (size_t i = 0; i < devices->count; i++)
        if (devices->items[i].is_plug_in && strcmp(devices->items[i].name, name) == 0)
            return &devices->items[i];
    return NULL;
}

void catalogue_name_default(audio_devices *devices, audio_direction direction, const char *name,
                            const char *hardware)
{
    audio_device *alias = plug_in_named(devices, "default");
    if (!alias || audio_channels(alias, direction) == 0)
        return;
    audio_device made = {.sample_rate = alias->sample_rate,
                         .rank = alias->rank,
                         .is_plug_in = true,
                         .portaudio_index = alias->portaudio_index};
    thock_copy_printable(made.name, sizeof made.name, name);
    thock_copy_text(made.hardware, sizeof made.hardware, hardware);
    memcpy(made.host_api, alias->host_api, sizeof made.host_api);
    /* The plug-in offers 128 channels, whatever the card has. */
    int channels = 2;
    for (size_t i = 0; i < devices->count; i++)
        if (!devices->items[i].is_plug_in && strcmp(devices->items[i].hardware, hardware) == 0 &&
            audio_channels(&devices->items[i], direction)) {
            devices->items[i].is_hidden = true;
            channels = audio_channels(&devices->items[i], direction);
        }
    audio_device *named = plug_in_named(devices, made.name), *card = named ? named : &made;
    if (direction == AUDIO_OUTPUT) {
        card->outputs = channels;
        card->host_default_output = true;
        alias->outputs = 0;
    } else {
        card->inputs = channels;
        card->host_default_input = true;
        alias->inputs = 0;
    }
    if (!named)
        append(devices, card);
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
            namesake->is_muted[AUDIO_INPUT] = device.is_muted[AUDIO_INPUT];
            namesake->lacks_plug_in = device.lacks_plug_in;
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
static bool is_duplicate(audio_devices *devices, const audio_device *device)
{
    return device->rank == RANK_PRO_SERVER ? server_device_named(devices, device->name) != NULL
                                           : device->rank != RANK_GAMES_PATH;
}

void catalogue_finish(audio_devices *devices)
{
    bool has_games_path = false;
    for (size_t i = 0; i < devices->count; i++)
        has_games_path |= devices->items[i].rank == RANK_GAMES_PATH && devices->items[i].outputs;
    size_t kept = 0;
    for (size_t i = 0; i < devices->count; i++) {
        audio_device *device = &devices->items[i];
        /* ALSA's other plug-ins, such as "dmix", "front" and "upmix", lead to a listed card. */
        device->is_hidden |= has_games_path
                                 ? is_duplicate(devices, device)
                                 : device->is_plug_in && device->rank != RANK_DEFAULT_ROUTE &&
                                       device->bus == AUDIO_BUS_UNKNOWN;
        if (device->inputs || device->outputs)
            devices->items[kept++] = *device;
    }
    devices->count = kept;
    devices->items[devices->count++] = audio_virtual_device();
}
