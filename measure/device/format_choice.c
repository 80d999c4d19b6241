#include "measure/device/format_choice.h"

#include "calib/support/array.h"
#include "measure/device/catalogue.h"

bool audio_choose_format(const audio_device *device, audio_direction direction, audio_format wanted,
                         audio_format_test *takes, void *user, audio_format *format)
{
    const double rates[] = {wanted.sample_rate,
                            device->sample_rate,
                            48000,
                            44100,
                            96000,
                            88200,
                            192000,
                            32000,
                            24000,
                            16000,
                            8000};
    const int channels[] = {wanted.channels, audio_channels(device, direction), 2, 1};
    for (size_t rate = 0; rate < THOCK_COUNT(rates); rate++)
        for (size_t count = 0; count < THOCK_COUNT(channels); count++) {
            *format = (audio_format){rates[rate], channels[count]};
            if (takes(user, *format))
                return true;
        }
    return false;
}
