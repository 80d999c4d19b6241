/* The machine's sound devices. */
#ifndef MEASURE_DEVICE_DEVICES_H
#define MEASURE_DEVICE_DEVICES_H

#include "calib/support/error.h"

enum { AUDIO_MAX_NAME_BYTES = 256, AUDIO_MAX_DEVICES = 128 };

#define AUDIO_VIRTUAL_DEVICE "virtual"

typedef struct {
    char name[AUDIO_MAX_NAME_BYTES];
    char host_api[64];
    int inputs, outputs; /* channels */
    double sample_rate;
    /* Of two devices, the one with the higher rank is nearer to the path that games play on. */
    int rank;
    bool host_default_input, host_default_output;
    bool simulated;
} audio_device;

/* The virtual device comes last. */
typedef struct {
    audio_device items[AUDIO_MAX_DEVICES];
    size_t count;
} audio_devices;

typedef enum { AUDIO_OUTPUT, AUDIO_INPUT } audio_direction;

/* Takes some 0.2 s. Devices plugged in since are seen only while no stream is open. */
thock_status audio_list_devices(audio_devices *devices, thock_error *error);

/* Finds a device by its name or a unique part of it, or with NULL the real device that games
 * would use. `partner`, if given, is the device at the stream's other end. */
thock_status audio_choose_device(const audio_devices *devices, const char *name,
                                 audio_direction direction, const audio_device *partner,
                                 const audio_device **device, thock_error *error);

/* A device's `rank`; 0 for one that is never the default. */
int audio_rank_device(const char *host_api, const char *name);

/* Whether the name is that of a headset's own microphone, whose use switches it to call mode. */
bool audio_is_headset_microphone(const char *name);

const char *audio_library_version(void);

#endif
