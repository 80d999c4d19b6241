/* Footsteps through PortAudio. The callback stamps the start of each. */
#ifndef PLANNER_SOUND_H
#define PLANNER_SOUND_H

#include <portaudio.h>
#include <stdatomic.h>
#include <thock/trace.h>

enum { VOICE_COUNT = 16, STEP_FRAMES = 4096 };

typedef struct {
    float samples[STEP_FRAMES];
    size_t played_frames; /* the callback's own */
    atomic_bool playing;  /* hands `samples` to the callback, and back */
} voice;

typedef struct {
    thock_trace *trace;
    PaDeviceIndex device;
    const char *driver;
    PaStream *stream;
    atomic_uint callbacks;
    voice voices[VOICE_COUNT];
} sound;

/* Each returns NULL, or what went wrong. `device_name` is part of a name, or NULL for the default
 * output. Call sound_close in any case. */
const char *sound_choose_device(sound *self, const char *device_name);
const char *sound_start(sound *self, thock_trace *trace);
void sound_close(sound *self);

/* Computes a footstep and hands it to the callback. Does nothing if the voice is still playing. */
void sound_play_step(sound *self, size_t voice_index);

#endif
