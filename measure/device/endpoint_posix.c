#include "measure/device/endpoint.h"

#include "calib/support/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void endpoint_describe(audio_device *device)
{
    (void)device;
}

endpoint_presence endpoint_presence_of(const audio_device *device)
{
    if (!device->hardware[0])
        return ENDPOINT_UNKNOWN;
    char node[64];
    thock_print_to(node, sizeof node, "/dev/snd/controlC%ld",
                   strtol(device->hardware + strlen("hw:"), NULL, 10));
    return access(node, F_OK) == 0 ? ENDPOINT_PRESENT : ENDPOINT_GONE;
}

void *endpoint_raw_mode(void)
{
    return NULL;
}

endpoint_clock *endpoint_clock_of(PaStream *stream, const audio_device *output)
{
    (void)stream, (void)output;
    return NULL;
}

void endpoint_release_clock(endpoint_clock *clock)
{
    (void)clock;
}

double endpoint_output_latency_ms(endpoint_clock *clock, double written_ms, double queued_ms)
{
    (void)clock, (void)written_ms;
    return queued_ms;
}
