#include "measure/device/sound_server.h"

#include "calib/support/text.h"
#include "measure/device/catalogue.h"
#include "measure/device/pulse_linux.h"

#include <alsa/asoundlib.h>
#include <pa_linux_alsa.h>
#include <stdlib.h>
#include <unistd.h>

/* One call of pulse_pump takes one message, and other programs' streams send some too. */
enum { MESSAGES_PER_CHECK = 16 };
enum { PORTAUDIO_OWN_BLOCKS = 4 };

typedef struct {
    audio_devices *devices;
    bool is_pipewire;
    char defaults[2][AUDIO_MAX_NAME_BYTES];
} listing;

typedef struct {
    char name[AUDIO_MAX_NAME_BYTES], alsa_name[2 * AUDIO_MAX_NAME_BYTES];
    PaAlsaStreamInfo alsa;
    uint32_t index; /* the server's */
    bool has_gone, was_moved;
} server_end;

struct sound_server {
    pulse_link link;
    server_end ends[2];
};

static bool has_plug_in(const audio_devices *devices, const char *name)
{
    for (size_t i = 0; i < devices->count; i++)
        if (strcmp(devices->items[i].host_api, "ALSA") == 0 &&
            strcmp(devices->items[i].name, name) == 0)
            return true;
    return false;
}

static void on_server(pa_context *context, const pa_server_info *info, void *user)
{
    (void)context;
    listing *list = user;
    if (!info)
        return;
    list->is_pipewire = info->server_name && strstr(info->server_name, "PipeWire");
    const char *defaults[2] = {info->default_sink_name, info->default_source_name};
    for (size_t end = 0; end < 2; end++)
        thock_copy_text(list->defaults[end], AUDIO_MAX_NAME_BYTES,
                        defaults[end] ? defaults[end] : "");
}

static audio_device describe(const listing *list, audio_direction direction, const char *id,
                             const char *description, const pa_sample_spec *format)
{
    audio_device device = {.sample_rate = format->rate, .portaudio_index = paNoDevice};
    thock_copy_printable(device.name, sizeof device.name,
                         description && *description ? description : id);
    thock_copy_text(device.host_api, sizeof device.host_api,
                    list->is_pipewire ? "PipeWire" : "PulseAudio");
    thock_copy_text(device.server_ids[direction], AUDIO_MAX_NAME_BYTES, id);
    return device;
}

static void on_sink(pa_context *context, const pa_sink_info *info, int is_last, void *user)
{
    (void)context;
    listing *list = user;
    if (is_last)
        return;
    audio_device device =
        describe(list, AUDIO_OUTPUT, info->name, info->description, &info->sample_spec);
    device.outputs = info->sample_spec.channels;
    device.is_muted[AUDIO_OUTPUT] = info->mute || pa_cvolume_is_muted(&info->volume);
    device.host_default_output = strcmp(info->name, list->defaults[AUDIO_OUTPUT]) == 0;
    catalogue_add_from_server(list->devices, device);
}

static bool is_bluetooth(const pa_source_info *info)
{
    const char *bus = pa_proplist_gets(info->proplist, PA_PROP_DEVICE_BUS);
    return strncmp(info->name, "bluez", strlen("bluez")) == 0 ||
           (bus && strcmp(bus, "bluetooth") == 0);
}

static void on_source(pa_context *context, const pa_source_info *info, int is_last, void *user)
{
    (void)context;
    listing *list = user;
    if (is_last)
        return;
    audio_device device =
        describe(list, AUDIO_INPUT, info->name, info->description, &info->sample_spec);
    device.inputs = info->sample_spec.channels;
    device.is_muted[AUDIO_INPUT] = info->mute || pa_cvolume_is_muted(&info->volume);
    device.host_default_input = strcmp(info->name, list->defaults[AUDIO_INPUT]) == 0;
    device.is_monitor = info->monitor_of_sink != PA_INVALID_INDEX;
    device.lacks_plug_in = device.is_monitor && !has_plug_in(list->devices, "pulse");
    device.is_headset = !device.is_monitor && is_bluetooth(info);
    catalogue_add_from_server(list->devices, device);
}

bool sound_system_is_installed(void)
{
    snd_config_t *devices;
    return snd_config_update() >= 0 && snd_config_search(snd_config, "pcm", &devices) == 0;
}

static int open_alsa(snd_pcm_t **pcm, const char *name, audio_direction direction)
{
    return snd_pcm_open(
        pcm, name, direction == AUDIO_OUTPUT ? SND_PCM_STREAM_PLAYBACK : SND_PCM_STREAM_CAPTURE,
        SND_PCM_NONBLOCK);
}

/* PortAudio leaves a busy card out without a word, and takes the next for the default. */
static void follow_alsa_default(audio_devices *devices, audio_direction direction)
{
    snd_pcm_t *pcm;
    int failure = open_alsa(&pcm, "default", direction);
    /* Where it leads to a server that is not running, the first card stands in. */
    if (failure < 0 && failure != -EBUSY)
        failure = open_alsa(&pcm, "sysdefault", direction);
    devices->default_is_busy |= direction == AUDIO_OUTPUT && failure == -EBUSY;
    if (failure < 0)
        return;
    snd_pcm_info_t *info = NULL;
    char *card = NULL;
    if (snd_pcm_info_malloc(&info) == 0 && snd_pcm_info(pcm, info) == 0 &&
        snd_pcm_info_get_card(info) >= 0 &&
        snd_card_get_name(snd_pcm_info_get_card(info), &card) == 0) {
        char name[AUDIO_MAX_NAME_BYTES], hardware[32];
        thock_print_to(name, sizeof name, "%s: %s", card, snd_pcm_info_get_name(info));
        thock_print_to(hardware, sizeof hardware, "hw:%d,%u", snd_pcm_info_get_card(info),
                       snd_pcm_info_get_device(info));
        catalogue_name_default(devices, direction, name, hardware);
    }
    free(card);
    snd_pcm_info_free(info);
    (void)snd_pcm_close(pcm);
}

void sound_server_add_devices(audio_devices *devices)
{
    listing list = {.devices = devices};
    pulse_link link;
    bool answers = pulse_connect(&link) &&
                   pulse_wait(&link, pa_context_get_server_info(link.context, on_server, &list));
    devices->server_is_unreachable = answers && !has_plug_in(devices, "pulse") &&
                                     !(list.is_pipewire && has_plug_in(devices, "pipewire"));
    if (answers && !devices->server_is_unreachable &&
        pulse_wait(&link, pa_context_get_sink_info_list(link.context, on_sink, &list)))
        (void)pulse_wait(&link, pa_context_get_source_info_list(link.context, on_source, &list));
    pulse_disconnect(&link);
    for (audio_direction end = AUDIO_OUTPUT; !answers && end <= AUDIO_INPUT; end++)
        follow_alsa_default(devices, end);
}

static void note_sink(pa_context *context, const pa_sink_info *info, int is_last, void *user)
{
    (void)context;
    if (!is_last)
        ((server_end *)user)->index = info->index;
}

static void note_source(pa_context *context, const pa_source_info *info, int is_last, void *user)
{
    (void)context;
    if (!is_last)
        ((server_end *)user)->index = info->index;
}

static void on_owner_elsewhere(pa_context *context, const pa_client_info *info, int is_last,
                               void *user)
{
    (void)context;
    ((server_end *)user)->was_moved |= !is_last && pulse_process_id(info->proplist) == getpid();
}

/* On PipeWire, only a stream's client tells which process it belongs to. */
static void note_place(pa_context *context, server_end *end, uint32_t client, uint32_t device)
{
    if (end->index != PA_INVALID_INDEX && device != PA_INVALID_INDEX && device != end->index)
        pulse_detach(pa_context_get_client_info(context, client, on_owner_elsewhere, end));
}

static void on_playback(pa_context *context, const pa_sink_input_info *info, int is_last,
                        void *user)
{
    if (!is_last)
        note_place(context, user, info->client, info->sink);
}

static void on_recording(pa_context *context, const pa_source_output_info *info, int is_last,
                         void *user)
{
    if (!is_last)
        note_place(context, user, info->client, info->source);
}

static void on_change(pa_context *context, pa_subscription_event_type_t event, uint32_t index,
                      void *user)
{
    server_end *output = &((sound_server *)user)->ends[AUDIO_OUTPUT];
    server_end *input = &((sound_server *)user)->ends[AUDIO_INPUT];
    unsigned subject = event & PA_SUBSCRIPTION_EVENT_FACILITY_MASK;
    if ((event & PA_SUBSCRIPTION_EVENT_TYPE_MASK) == PA_SUBSCRIPTION_EVENT_REMOVE) {
        output->has_gone |= subject == PA_SUBSCRIPTION_EVENT_SINK && index == output->index;
        input->has_gone |= subject == PA_SUBSCRIPTION_EVENT_SOURCE && index == input->index;
    } else if (subject == PA_SUBSCRIPTION_EVENT_SINK_INPUT) {
        pulse_detach(pa_context_get_sink_input_info(context, index, on_playback, output));
    } else if (subject == PA_SUBSCRIPTION_EVENT_SOURCE_OUTPUT) {
        pulse_detach(pa_context_get_source_output_info(context, index, on_recording, input));
    }
}

/* Monitors are named by pipewire-pulse, and PipeWire's own ALSA plug-in cannot open them. */
static bool goes_through_pipewire(const audio_devices *devices, const audio_device *device,
                                  bool hears_monitor, const char *plug_in)
{
    if (!has_plug_in(devices, "pulse"))
        return true;
    if (strcmp(device->host_api, "PipeWire") != 0 || !has_plug_in(devices, "pipewire") ||
        hears_monitor)
        return false;
    return !plug_in || !thock_same_ignoring_case(plug_in, "pulse");
}

static void name_for_alsa(server_end *end, bool through_pipewire, const char *id)
{
    thock_print_to(end->alsa_name, sizeof end->alsa_name, "%s=\"",
                   through_pipewire ? "pipewire:NODE" : "pulse:DEVICE");
    for (; *id; id++)
        thock_append_to(end->alsa_name, sizeof end->alsa_name, "%s%c",
                        *id == '"' || *id == '\\' ? "\\" : "", *id);
    thock_append_to(end->alsa_name, sizeof end->alsa_name, "\"");
    end->alsa = (PaAlsaStreamInfo){sizeof end->alsa, paALSA, 1, end->alsa_name};
}

sound_server *sound_server_route(const audio_devices *devices, const audio_device *const chosen[2],
                                 const char *plug_in, PaStreamParameters ends[2])
{
    bool ours[2];
    for (size_t end = 0; end < 2; end++)
        ours[end] = chosen[end] && audio_is_on_server(chosen[end]);
    (void)PaAlsa_SetNumPeriods(ours[AUDIO_OUTPUT] ? SERVER_BUFFER_BLOCKS : PORTAUDIO_OWN_BLOCKS);
    sound_server *server = ours[0] || ours[1] ? calloc(1, sizeof *server) : NULL;
    if (!server)
        return NULL;
    pulse_link *link = &server->link;
    bool connected = pulse_connect(link);
    pa_subscription_mask_t subjects = PA_SUBSCRIPTION_MASK_SINK | PA_SUBSCRIPTION_MASK_SOURCE |
                                      PA_SUBSCRIPTION_MASK_SINK_INPUT |
                                      PA_SUBSCRIPTION_MASK_SOURCE_OUTPUT;
    if (connected) {
        pa_context_set_subscribe_callback(link->context, on_change, server);
        (void)pulse_wait(link, pa_context_subscribe(link->context, subjects, NULL, NULL));
    }
    bool hears_monitor = ours[AUDIO_INPUT] && chosen[AUDIO_INPUT]->is_monitor;
    for (audio_direction direction = AUDIO_OUTPUT; direction <= AUDIO_INPUT; direction++) {
        server_end *end = &server->ends[direction];
        end->index = PA_INVALID_INDEX;
        if (!ours[direction])
            continue;
        const char *id = chosen[direction]->server_ids[direction];
        thock_copy_text(end->name, sizeof end->name, chosen[direction]->name);
        name_for_alsa(
            end, goes_through_pipewire(devices, chosen[direction], hears_monitor, plug_in), id);
        ends[direction].device = paUseHostApiSpecificDeviceSpecification;
        ends[direction].hostApiSpecificStreamInfo = &end->alsa;
        if (connected)
            (void)pulse_wait(
                link,
                direction == AUDIO_OUTPUT
                    ? pa_context_get_sink_info_by_name(link->context, id, note_sink, end)
                    : pa_context_get_source_info_by_name(link->context, id, note_source, end));
    }
    return server;
}

void sound_server_release(sound_server *server)
{
    if (server)
        pulse_disconnect(&server->link);
    free(server);
}

bool sound_server_answers(sound_server *server)
{
    return server && server->link.context &&
           pulse_wait(&server->link, pa_context_get_server_info(server->link.context, NULL, NULL));
}

thock_status sound_server_check(sound_server *server, thock_error *error)
{
    if (!server)
        return THOCK_OK;
    for (int message = 0; message < MESSAGES_PER_CHECK; message++)
        if (!server->link.context || !pulse_pump(&server->link, 0))
            return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                              "The sound server has stopped. Start it again, and try once more.");
    for (size_t end = 0; end < 2; end++)
        if (server->ends[end].has_gone)
            return audio_fail_unplugged(server->ends[end].name, error);
    for (size_t end = 0; end < 2; end++)
        if (server->ends[end].was_moved)
            return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                              "The system moved thock from \"%s\" to another device, as it does "
                              "when one is connected or removed. Check which is in use, and try "
                              "once more.",
                              server->ends[end].name);
    return THOCK_OK;
}
