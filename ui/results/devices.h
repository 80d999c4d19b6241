/* The list of devices, which `devices` and `doctor` show. */
#ifndef UI_RESULTS_DEVICES_H
#define UI_RESULTS_DEVICES_H

#include "measure/device/devices.h"
#include "ui/fields/fields.h"

typedef struct {
    audio_devices all;
    const audio_device *output, *input; /* the defaults; NULL where there is none */
} device_listing;

/* Warns `no_sound_card`, and as audio_warn_of_default. */
thock_status list_devices(device_listing *listing, bool with_hidden, thock_notices *notices,
                          thock_error *error);

#define DEVICE_ROWS(X)                                           \
    X(name, TEXT, device->name, "Name")                          \
    X(host_api, TEXT, device->host_api, "Through")               \
    X(inputs, COUNT, device->inputs, "In")                       \
    X(outputs, COUNT, device->outputs, "Out")                    \
    X(sample_rate, NUMBER, device->sample_rate, "Rate", UNIT_HZ) \
    X(default_output, FLAG, device == listing->output, NULL)     \
    X(default_input, FLAG, device == listing->input, NULL)       \
    X(monitor, FLAG, device->is_monitor, NULL)                   \
    X(headset, FLAG, device->is_headset, NULL)                   \
    X(simulated, FLAG, device->simulated, NULL)
DECLARE_FIELDS(DEVICE, DEVICE_ROWS);

#define DEVICES_ROWS(X)                                                                  \
    X(devices, LIST, (listing->all.count, device_json(listing, &listing->all.items[i])), \
      "Devices", .inner = DEVICE.rows)
DECLARE_FIELDS(DEVICES, DEVICES_ROWS);
json_t *devices_json(const device_listing *listing);

void print_devices(const json_t *result, bool details);

#endif
