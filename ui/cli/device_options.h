/* The flags that choose a device, shared by every command that opens one. */
#ifndef UI_CLI_DEVICE_OPTIONS_H
#define UI_CLI_DEVICE_OPTIONS_H

#include "measure/device/stream.h"
#include "ui/cli/command.h"

extern const cli_option cli_device_options[];

/* Points into the call's arguments. */
audio_route cli_route(const cli_call *call);

/* If the route names no device and the machine has none, makes it `virtual` and warns so. */
void cli_fall_back_to_virtual(cli_call *call, audio_route *route);

#endif
