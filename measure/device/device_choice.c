#include "measure/device/devices.h"

#include "calib/profile/catalogue.h"
#include "calib/support/array.h"
#include "calib/support/text.h"

#include <string.h>

enum { MAX_NAMES_LISTED = 8 };

typedef enum { MATCH_NONE, MATCH_PART, MATCH_WHOLE } name_match;

bool audio_is_headset_microphone(const char *name)
{
    static const char *const signs[] = {"headset",  "hands-free", "handsfree", "bluetooth", "bluez",
                                        "bluealsa", "airpods",    "buds",      "hfp",       "hsp"};
    for (size_t i = 0; i < THOCK_COUNT(signs); i++)
        if (thock_contains_ignoring_case(name, signs[i]))
            return true;
    return false;
}

int audio_rank_device(const char *host_api, const char *name)
{
    enum { NEVER, EXCLUSIVE, EMULATED, PRO_SERVER, DEFAULT_ROUTE, GAMES_PATH };
    if (strstr(host_api, "MME"))
        return NEVER;
    if (strstr(host_api, "WASAPI") || strstr(host_api, "Core Audio") ||
        strstr(host_api, "PulseAudio") || strcmp(name, "pulse") == 0 ||
        strcmp(name, "pipewire") == 0)
        return GAMES_PATH;
    if (strstr(host_api, "JACK"))
        return PRO_SERVER;
    if (strcmp(name, "default") == 0)
        return DEFAULT_ROUTE;
    return strstr(host_api, "DirectSound") || thock_output_is_generic(name) ? EMULATED : EXCLUSIVE;
}

static const char *noun(audio_direction direction)
{
    return direction == AUDIO_OUTPUT ? "output" : "input";
}

static bool serves(const audio_device *device, audio_direction direction)
{
    return (direction == AUDIO_OUTPUT ? device->outputs : device->inputs) > 0;
}

static bool shares_host(const audio_device *device, const audio_device *partner)
{
    return !partner || strcmp(device->host_api, partner->host_api) == 0;
}

static name_match match_name(const char *name, const char *typed)
{
    if (thock_same_ignoring_case(name, typed))
        return MATCH_WHOLE;
    return thock_contains_ignoring_case(name, typed) ? MATCH_PART : MATCH_NONE;
}

/* `typed` is a name, or HOST:NAME. */
static name_match match_device(const audio_device *device, const char *typed)
{
    name_match match = match_name(device->name, typed);
    const char *colon = strchr(typed, ':');
    if (match != MATCH_NONE || !colon)
        return match;
    char host[sizeof device->host_api];
    thock_print_to(host, sizeof host, "%.*s", (int)(colon - typed), typed);
    return thock_contains_ignoring_case(device->host_api, host)
               ? match_name(device->name, colon + 1)
               : MATCH_NONE;
}

/* Higher is better, and 0 will not do. Each test outweighs all that follow it. */
static int score(const audio_device *device, const char *name, audio_direction direction,
                 const audio_device *partner)
{
    enum { RANKS = 8 };
    if (!serves(device, direction))
        return 0;
    if (name) {
        int match = (int)match_device(device, name);
        return match ? (match * 2 + shares_host(device, partner)) * RANKS + device->rank : 0;
    }
    if (!shares_host(device, partner) || (!partner && device->rank == 0))
        return 0;
    bool host_default =
        direction == AUDIO_OUTPUT ? device->host_default_output : device->host_default_input;
    return ((device == partner) * RANKS + device->rank) * 2 + host_default;
}

static thock_status fail_unmatched(const audio_devices *devices, const char *name,
                                   audio_direction direction, thock_error *error)
{
    char names[512] = "";
    size_t listed = 0;
    for (size_t i = 0; i < devices->count && listed < MAX_NAMES_LISTED; i++)
        if (serves(&devices->items[i], direction))
            thock_append_to(names, sizeof names, "%s\"%s\"", listed++ ? ", " : "",
                            devices->items[i].name);
    return THOCK_FAIL(error, THOCK_NO_DEVICE,
                      "No %s is named \"%s\". It may be unplugged, or held by another program. "
                      "thock devices lists what there is: %s.",
                      noun(direction), name, names);
}

static thock_status fail_without_default(audio_direction direction, const audio_device *partner,
                                         thock_error *error)
{
    if (partner)
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "There is no %s to go with \"%s\". Plug one in; thock devices lists "
                          "what there is.",
                          noun(direction), partner->name);
    return THOCK_FAIL(error, THOCK_NO_DEVICE,
                      "No sound card was found. Plug one in or start the sound server, or try "
                      "thock on a simulated one with --device virtual.");
}

thock_status audio_choose_device(const audio_devices *devices, const char *name,
                                 audio_direction direction, const audio_device *partner,
                                 const audio_device **device, thock_error *error)
{
    const audio_device *best = NULL, *tied = NULL;
    int best_score = 0;
    *device = NULL;
    for (size_t i = 0; i < devices->count; i++) {
        const audio_device *candidate = &devices->items[i];
        int points = score(candidate, name, direction, partner);
        if (points > best_score) {
            best = candidate;
            best_score = points;
        }
    }
    if (!best)
        return name ? fail_unmatched(devices, name, direction, error)
                    : fail_without_default(direction, partner, error);

    /* One device seen through several host APIs is no rival to itself. */
    for (size_t i = 0; name && match_device(best, name) == MATCH_PART && i < devices->count; i++) {
        const audio_device *other = &devices->items[i];
        if (other != best && shares_host(other, best) && score(other, name, direction, partner))
            tied = other;
    }
    if (tied)
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "\"%s\" fits both \"%s\" and \"%s\". Type more of the name.", name,
                          best->name, tied->name);
    if (partner && !shares_host(best, partner))
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "\"%s\" is on %s and \"%s\" on %s, and one stream cannot span two host "
                          "APIs. Choose both from the same one in thock devices.",
                          partner->name, partner->host_api, best->name, best->host_api);
    *device = best;
    return THOCK_OK;
}
