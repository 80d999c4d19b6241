/* Makes one list of what PortAudio and the sound server each know, and chooses from it. For this
 * folder alone. */
#ifndef MEASURE_DEVICE_CATALOGUE_H
#define MEASURE_DEVICE_CATALOGUE_H

#include "measure/device/devices.h"

#include <string.h>

/* How near a device is to the path that games play on, from the furthest. */
enum {
    RANK_NEVER,
    RANK_EXCLUSIVE,
    RANK_EMULATED,
    RANK_PRO_SERVER,
    RANK_DEFAULT_ROUTE,
    RANK_GAMES_PATH,
    RANK_COUNT
};

/* Adds one of PortAudio's devices. Its rank, and whether it is a monitor, are taken from its names.
 * Past AUDIO_MAX_DEVICES - 1, the device of the lowest rank is left out. */
void catalogue_add(audio_devices *devices, audio_device device);

/* Adds one of the sound server's outputs or inputs. An output and an input of one name become one
 * device, and two outputs of one name are told apart by a number. */
void catalogue_add_from_server(audio_devices *devices, audio_device device);

/* With no sound server: gives ALSA's "default" the name of the card that it leads to. */
void catalogue_name_default(audio_devices *devices, audio_direction direction, const char *name,
                            const char *hardware);

/* Hides the other routes to a listed device, and adds the virtual one. */
void catalogue_finish(audio_devices *devices);

/* Whether the name stands for the sound server's default device, as "pulse" does. */
bool catalogue_is_server_alias(const char *name);

static inline bool audio_is_on_server(const audio_device *device)
{
    return device->server_ids[AUDIO_OUTPUT][0] || device->server_ids[AUDIO_INPUT][0];
}

/* `device` may be NULL. */
static inline bool audio_is_on(const audio_device *device, const char *host_api)
{
    return device && strstr(device->host_api, host_api);
}

static inline int audio_channels(const audio_device *device, audio_direction direction)
{
    return direction == AUDIO_OUTPUT ? device->outputs : device->inputs;
}

typedef struct {
    double sample_rate;
    int channels;
} audio_format;

/* Whether the device takes it. */
typedef bool audio_format_test(void *user, audio_format format);

/* Tries `wanted` first. Then it gives way on the channels, since a 5.1 device may refuse stereo
 * and a microphone array its own count, and last on the rate, starting with the device's own. False
 * if it takes none. */
bool audio_choose_format(const audio_device *device, audio_direction direction, audio_format wanted,
                         audio_format_test *takes, void *user, audio_format *format);

/* THOCK_DEVICE_LOST. */
thock_status audio_fail_unplugged(const char *name, thock_error *error);

#endif
