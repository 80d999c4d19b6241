/* The machine's sound devices. */
#ifndef MEASURE_DEVICE_DEVICES_H
#define MEASURE_DEVICE_DEVICES_H

#include "calib/support/error.h"

enum { AUDIO_MAX_NAME_BYTES = 256, AUDIO_MAX_DEVICES = 128 };

#define AUDIO_VIRTUAL_DEVICE "virtual"

typedef enum { AUDIO_OUTPUT, AUDIO_INPUT } audio_direction;

typedef enum { AUDIO_BUS_UNKNOWN, AUDIO_BUS_WIRED, AUDIO_BUS_BLUETOOTH } audio_bus;

typedef struct {
    char name[AUDIO_MAX_NAME_BYTES];
    char host_api[64];
    int inputs, outputs; /* channels */
    double sample_rate;
    /* Of two devices, the one with the higher rank is nearer to the path that games play on. */
    int rank;
    bool host_default_input, host_default_output;
    bool is_monitor; /* its input is a copy of an output, which never leaves the computer */
    audio_bus bus;
    bool is_headset;     /* an input on Bluetooth: using it switches the headset to call mode */
    bool may_be_headset; /* its bus is not known, and its name is a headset's */
    bool has_raw_mode;   /* its input can bypass Windows' noise suppression */
    bool is_plug_in;     /* one of ALSA's, which converts and mixes for what lies behind it */
    bool lacks_plug_in;  /* a monitor that none of the installed plug-ins reaches */
    bool is_hidden;      /* another way to a device that is listed already; it can still be named */
    bool is_muted[2];    /* by audio_direction: the sound server has it muted, or at no volume */
    bool simulated;
    int portaudio_index;
    char hardware[16]; /* ALSA's name for the card and device behind it, as "hw:0,0"; or empty */
    /* The sound server's own names, by audio_direction; empty for a device that is not its. */
    char server_ids[2][AUDIO_MAX_NAME_BYTES];
} audio_device;

/* The virtual device comes last. */
typedef struct {
    audio_device items[AUDIO_MAX_DEVICES];
    size_t count;
    bool default_is_busy;       /* another program holds the card that ALSA plays on by default */
    bool server_is_unreachable; /* one runs, but ALSA has no plug-in for it */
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

/* Warns `default_busy` or `no_plug_in` if `output`, chosen for want of a name, is not the one that
 * the system plays on. */
void audio_warn_of_default(const audio_devices *devices, const audio_device *output,
                           thock_notices *notices);

const char *audio_library_version(void);

#endif
