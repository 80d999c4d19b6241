/* Chooses a device by name or by default, and a format that it takes. */
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "measure/device/catalogue.h"
#include "measure/device/stream.h"

enum { MAX_NAMES_LISTED = 8 };

#define PLUG_IN_PACKAGE \
    "libasound2-plugins (on Fedora alsa-plugins-pulseaudio, on Arch alsa-plugins)"

typedef enum { MATCH_NONE, MATCH_PART, MATCH_WHOLE } name_match;

typedef struct {
    const char *name; /* NULL: the default */
    audio_direction direction;
    const audio_device *partner;
} device_query;

static const char *noun(audio_direction direction)
{
    return direction == AUDIO_OUTPUT ? "output" : "input";
}

static bool shares_host(const audio_device *device, const audio_device *partner)
{
    return !partner || strcmp(device->host_api, partner->host_api) == 0;
}

static bool is_host_default(const audio_device *device, audio_direction direction)
{
    return direction == AUDIO_OUTPUT ? device->host_default_output : device->host_default_input;
}

static name_match match_name(const char *name, const char *typed)
{
    if (thock_same_ignoring_case(name, typed))
        return MATCH_WHOLE;
    return thock_contains_ignoring_case(name, typed) ? MATCH_PART : MATCH_NONE;
}

static name_match match_without_host(const audio_device *device, const char *typed,
                                     audio_direction direction)
{
    if (device->is_plug_in && device->rank == RANK_DEFAULT_ROUTE &&
        is_host_default(device, direction) && thock_same_ignoring_case(typed, "default"))
        return MATCH_WHOLE;
    if (!audio_is_on_server(device))
        return match_name(device->name, typed);
    if (catalogue_is_server_alias(typed))
        return is_host_default(device, direction) ? MATCH_WHOLE : MATCH_NONE;
    return strcmp(device->server_ids[direction], typed) == 0 ? MATCH_WHOLE
                                                             : match_name(device->name, typed);
}

/* The name may be HOST:NAME. */
static name_match match_device(const audio_device *device, device_query wanted)
{
    name_match match = match_without_host(device, wanted.name, wanted.direction);
    const char *colon = strchr(wanted.name, ':');
    if (match != MATCH_NONE || !colon)
        return match;
    char host[sizeof device->host_api];
    thock_print_to(host, sizeof host, "%.*s", (int)(colon - wanted.name), wanted.name);
    bool on_host = thock_contains_ignoring_case(device->host_api, host) ||
                   (audio_is_on_server(device) && catalogue_is_server_alias(colon + 1));
    return on_host ? match_without_host(device, colon + 1, wanted.direction) : MATCH_NONE;
}

/* Higher is better, and 0 will not do. Each test outweighs all that follow it. */
static int score(const audio_device *device, device_query wanted)
{
    if (audio_channels(device, wanted.direction) == 0)
        return 0;
    if (wanted.name) {
        int match = (int)match_device(device, wanted);
        bool is_real = wanted.direction == AUDIO_OUTPUT || !device->is_monitor;
        int points = (match * 2 + shares_host(device, wanted.partner)) * 2 + !device->is_hidden;
        points = points * RANK_COUNT + device->rank;
        return match ? points * 2 + is_real : 0;
    }
    if (!shares_host(device, wanted.partner) || (!wanted.partner && device->rank == RANK_NEVER))
        return 0;
    /* On a server the user has chosen a microphone, which need not be the output's own. */
    bool is_partner = device == wanted.partner && !audio_is_on_server(device);
    return 1 + ((is_partner * 2 + !device->is_hidden) * RANK_COUNT + device->rank) * 2 +
           is_host_default(device, wanted.direction);
}

static thock_status fail_unmatched(const audio_devices *devices, device_query wanted,
                                   thock_error *error)
{
    char names[512] = "";
    size_t listed = 0;
    for (size_t i = 0; i < devices->count && listed < MAX_NAMES_LISTED; i++)
        if (audio_channels(&devices->items[i], wanted.direction) && !devices->items[i].is_hidden)
            thock_append_to(names, sizeof names, "%s\"%s\"", listed++ ? ", " : "",
                            devices->items[i].name);
    return THOCK_FAIL(error, THOCK_NO_DEVICE,
                      "No %s is named \"%s\". It may be unplugged, or held by another program. "
                      "These are available: %s.",
                      noun(wanted.direction), wanted.name, names);
}

static thock_status fail_without_default(const audio_devices *devices, device_query wanted,
                                         thock_error *error)
{
    if (wanted.partner)
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "There is no %s to go with \"%s\". Plug one in and try again.",
                          noun(wanted.direction), wanted.partner->name);
    if (devices->server_is_unreachable)
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "The sound server cannot be reached without ALSA's plug-in for it. "
                          "Install " PLUG_IN_PACKAGE ".");
    if (devices->default_is_busy)
        return THOCK_FAIL(error, THOCK_DEVICE_BUSY,
                          "Another program holds the sound card. Close it, and try again.");
    return THOCK_FAIL(error, THOCK_NO_DEVICE,
                      "No sound card was found. Plug one in, or start the sound server.");
}

/* A system makes a headset's microphone the default as soon as it connects, and opening that would
 * put the headset into call mode. */
static const audio_device *microphone_instead(const audio_devices *devices,
                                              const audio_device *headset)
{
    for (const audio_device *device = devices->items; device < devices->items + devices->count;
         device++)
        if (device->inputs && shares_host(device, headset) && !device->is_headset &&
            !device->may_be_headset && !device->is_monitor)
            return device;
    return headset;
}

thock_status audio_choose_device(const audio_devices *devices, const char *name,
                                 audio_direction direction, const audio_device *partner,
                                 const audio_device **device, thock_error *error)
{
    device_query wanted = {name, direction, partner};
    const audio_device *best = NULL, *tied = NULL;
    int best_score = 0;
    *device = NULL;
    for (size_t i = 0; i < devices->count; i++) {
        int points = score(&devices->items[i], wanted);
        if (points > best_score) {
            best = &devices->items[i];
            best_score = points;
            tied = NULL;
        } else if (points == best_score && best) {
            tied = &devices->items[i];
        }
    }
    if (!best)
        return name ? fail_unmatched(devices, wanted, error)
                    : fail_without_default(devices, wanted, error);
    if (name && tied && match_device(best, wanted) == MATCH_PART)
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "\"%s\" fits both \"%s\" and \"%s\". Type more of the name.", name,
                          best->name, tied->name);
    if (direction == AUDIO_INPUT && best->lacks_plug_in)
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "\"%s\" is a monitor, which only ALSA's PulseAudio plug-in can record. "
                          "Install " PLUG_IN_PACKAGE ", or plug in a microphone.",
                          best->name);
    bool spares_headset = !name && direction == AUDIO_INPUT && best->is_headset;
    *device = spares_headset ? microphone_instead(devices, best) : best;
    return THOCK_OK;
}

void audio_warn_of_default(const audio_devices *devices, const audio_device *output,
                           thock_notices *notices)
{
    if (output->rank == RANK_PRO_SERVER)
        return;
    if (devices->server_is_unreachable)
        THOCK_NOTIFY(notices, NOTICE_NO_PLUG_IN);
    else if (devices->default_is_busy && output->simulated)
        THOCK_NOTIFY(notices, NOTICE_ONLY_CARD_BUSY);
    else if (devices->default_is_busy)
        THOCK_NOTIFY_WITH(notices, NOTICE_DEFAULT_BUSY, .text = {output->name});
}

thock_status audio_choose_output_or_virtual(const audio_devices *devices, const char *name,
                                            const audio_device **device, thock_notices *notices,
                                            thock_error *error)
{
    thock_status status =
        audio_choose_device(devices, name, AUDIO_OUTPUT, NULL, device, name ? error : NULL);
    if (name)
        return status;
    if (status != THOCK_OK) {
        *device = &devices->items[devices->count - 1];
        THOCK_NOTIFY(notices, NOTICE_NO_SOUND_CARD);
    }
    audio_warn_of_default(devices, *device, notices);
    return THOCK_OK;
}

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

static const char *keep_name(char kept[AUDIO_MAX_NAME_BYTES], const char *name)
{
    if (name && name != kept)
        thock_copy_text(kept, AUDIO_MAX_NAME_BYTES, name);
    return name ? kept : NULL;
}

void audio_keep_route(audio_kept_route *kept, const audio_route *route)
{
    kept->route = *route;
    kept->route.output = keep_name(kept->output, route->output);
    kept->route.input = keep_name(kept->input, route->input);
}

thock_status audio_fail_unplugged(const char *name, thock_error *error)
{
    return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                      "\"%s\" was unplugged or switched off. Connect it again, and try once more.",
                      name);
}
