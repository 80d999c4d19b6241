/* A Linux desktop's sound server, which PortAudio sees only as one ALSA plug-in. Other systems have
 * none, and there these calls do nothing. For this folder alone. */
#ifndef MEASURE_DEVICE_SOUND_SERVER_H
#define MEASURE_DEVICE_SOUND_SERVER_H

#include "measure/device/devices.h"

#include <portaudio.h>

/* False where ALSA has no settings, as on a machine without it. PortAudio would then abort. */
bool sound_system_is_installed(void);

/* Adds the server's devices, if one answers and `devices` holds a plug-in that leads to it. With
 * none, finds out where ALSA's default leads. */
void sound_server_add_devices(audio_devices *devices);

/* PortAudio's default buffer for a server is a constant that ignores the server. This one is six
 * blocks of 256 frames at 48 kHz. PipeWire's blocks are powers of two too, so the callbacks come
 * evenly. The live run doubles it for a server whose block it cannot hold. */
enum { SERVER_BUFFER_BLOCKS = 6, SERVER_BUFFER_MS = 32 };

/* Holds what a stream's parameters point to, and watches their devices. */
typedef struct sound_server sound_server;

/* Points `ends` at the two devices; either may be NULL, or not the server's. `plug_in` is the one
 * to go through if it is there, or NULL. The result is NULL if neither device is the server's, or
 * memory runs out. Releasing takes NULL. */
sound_server *sound_server_route(const audio_devices *devices, const audio_device *const chosen[2],
                                 const char *plug_in, PaStreamParameters ends[2]);
void sound_server_release(sound_server *server);

/* Asks it a question, and waits a moment. False for NULL. */
bool sound_server_answers(sound_server *server);

/* Does not wait. THOCK_DEVICE_LOST once the server or a device has gone, or the server has moved a
 * stream to another device, which it does without telling the stream. Takes NULL. */
thock_status sound_server_check(sound_server *server, thock_error *error);

#endif
