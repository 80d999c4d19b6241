/* Windows and macOS show their real devices to PortAudio. */
#include "measure/device/sound_server.h"

#ifndef __linux__

bool sound_system_is_installed(void)
{
    return true;
}

void sound_server_add_devices(audio_devices *devices)
{
    (void)devices;
}

sound_server *sound_server_route(const audio_devices *devices, const audio_device *const chosen[2],
                                 const char *plug_in, PaStreamParameters ends[2])
{
    (void)devices, (void)chosen, (void)plug_in, (void)ends;
    return NULL;
}

void sound_server_release(sound_server *server)
{
    (void)server;
}

bool sound_server_answers(sound_server *server)
{
    (void)server;
    return false;
}

thock_status sound_server_check(sound_server *server, thock_error *error)
{
    (void)server, (void)error;
    return THOCK_OK;
}

#endif
