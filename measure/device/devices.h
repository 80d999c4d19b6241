/* The machine's sound devices. */
#ifndef MEASURE_DEVICE_DEVICES_H
#define MEASURE_DEVICE_DEVICES_H

#include "calib/support/error.h"

enum { AUDIO_MAX_NAME_BYTES = 256, AUDIO_MAX_DEVICES = 128 };

#define AUDIO_VIRTUAL_DEVICE "virtual"

typedef enum { AUDIO_OUTPUT, AUDIO_INPUT } audio_direction;

typedef struct {
    char name[AUDIO_MAX_NAME_BYTES];
    char host_api[64];
    int inputs, outputs; /* channels */
    double sample_rate;
    /* Of two devices, the one with the higher rank is nearer to the path that games play on. */
    int rank;
    bool host_default_input, host_default_output;
    bool is_monitor; /* its input is a copy of an output, which never leaves the computer */
    bool is_headset; /* using its input switches a Bluetooth headset to call mode */
    bool is_hidden;  /* another way to a device that is listed already; it can still be named */
    bool simulated;
    int portaudio_index;
    /* The sound server's own names, by audio_direction; empty for a device that is not its. */
    char server_ids[2][AUDIO_MAX_NAME_BYTES];
} audio_device;

/* The virtual device comes last. */
typedef struct {
    audio_device items[AUDIO_MAX_DEVICES];
    size_t count;
} audio_devices;

/* Each device once. Takes some 0.2 s. A sound server's list is always fresh; other devices that
 * were plugged in since are seen only while no stream is open. */
thock_status audio_list_devices(audio_devices *devices, thock_error *error);

/* With the hidden ones too. */
thock_status audio_list_all_devices(audio_devices *devices, thock_error *error);

/* Finds a device by its name or a unique part of it, or with NULL the real device that games
 * would use. `partner`, if given, is the device at the stream's other end. */
thock_status audio_choose_device(const audio_devices *devices, const char *name,
                                 audio_direction direction, const audio_device *partner,
                                 const audio_device **device, thock_error *error);

/* Likewise for an output. With no name and no sound card it gives the virtual device, and warns
 * `no_sound_card`. */
thock_status audio_choose_output_or_virtual(const audio_devices *devices, const char *name,
                                            const audio_device **device, thock_notices *notices,
                                            thock_error *error);

const char *audio_library_version(void);

#endif
