#include "measure/follow/system_output.h"

#include "calib/os/clock.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/device/devices.h"
#include "measure/device/pulse_linux.h"

#include <stdlib.h>
#include <string.h>

static const int64_t RECONNECT_NS = NS_PER_S;
static const char NO_SINK[] = "auto_null"; /* what a server has while it has no output */

struct system_output {
    pulse_link link;
    bool is_stale;
    int64_t next_try_ns;
    char name[AUDIO_MAX_NAME_BYTES];
};

/* Outputs with one description are numbered in the server's order, as in the list of devices. */
typedef struct {
    char id[AUDIO_MAX_NAME_BYTES], name[AUDIO_MAX_NAME_BYTES];
    int namesakes;
    bool is_past;
} sink_search;

static void on_server(pa_context *context, const pa_server_info *info, void *user)
{
    (void)context;
    sink_search *search = user;
    if (info && info->default_sink_name && strcmp(info->default_sink_name, NO_SINK) != 0)
        thock_copy_text(search->id, sizeof search->id, info->default_sink_name);
}

static void describe(const pa_sink_info *info, char name[AUDIO_MAX_NAME_BYTES])
{
    thock_copy_printable(name, AUDIO_MAX_NAME_BYTES,
                         info->description && *info->description ? info->description : info->name);
}

static void on_default(pa_context *context, const pa_sink_info *info, int is_last, void *user)
{
    (void)context;
    if (!is_last)
        describe(info, ((sink_search *)user)->name);
}

static void on_sink(pa_context *context, const pa_sink_info *info, int is_last, void *user)
{
    (void)context;
    sink_search *search = user;
    if (is_last || search->is_past)
        return;
    char name[AUDIO_MAX_NAME_BYTES];
    describe(info, name);
    search->namesakes += strcmp(name, search->name) == 0;
    search->is_past = strcmp(info->name, search->id) == 0;
}

/* A sink changes with every step of its volume, which is of no interest. */
static void on_event(pa_context *context, pa_subscription_event_type_t event, uint32_t index,
                     void *user)
{
    (void)context;
    (void)index;
    ((system_output *)user)->is_stale |=
        (event & PA_SUBSCRIPTION_EVENT_FACILITY_MASK) == PA_SUBSCRIPTION_EVENT_SERVER ||
        (event & PA_SUBSCRIPTION_EVENT_TYPE_MASK) != PA_SUBSCRIPTION_EVENT_CHANGE;
}

static bool refresh(system_output *output)
{
    pulse_link *link = &output->link;
    sink_search search = {0};
    output->is_stale = false;
    if (!pulse_wait(link, pa_context_get_server_info(link->context, on_server, &search)))
        return false;
    if (search.id[0] &&
        !(pulse_wait(link, pa_context_get_sink_info_by_name(link->context, search.id, on_default,
                                                            &search)) &&
          pulse_wait(link, pa_context_get_sink_info_list(link->context, on_sink, &search))))
        return false;
    if (search.namesakes > 1)
        thock_append_to(search.name, sizeof search.name, " (%d)", search.namesakes);
    memcpy(output->name, search.name, sizeof output->name);
    return true;
}

static bool subscribe(system_output *output)
{
    pulse_link *link = &output->link;
    output->next_try_ns = thock_now_ns() + RECONNECT_NS;
    output->is_stale = true;
    if (!pulse_connect(link))
        return false;
    pa_context_set_subscribe_callback(link->context, on_event, output);
    return pulse_wait(link,
                      pa_context_subscribe(link->context,
                                           PA_SUBSCRIPTION_MASK_SERVER | PA_SUBSCRIPTION_MASK_SINK,
                                           NULL, NULL));
}

bool system_output_wait(system_output *output, double limit_ms)
{
    char before[AUDIO_MAX_NAME_BYTES];
    memcpy(before, output->name, sizeof before);
    bool is_linked = output->link.context
                         ? pulse_pump(&output->link, output->is_stale ? 0 : limit_ms)
                         : thock_now_ns() >= output->next_try_ns && subscribe(output);
    if (!is_linked || (output->is_stale && !refresh(output))) {
        pulse_disconnect(&output->link);
        output->name[0] = '\0';
        thock_os_sleep_ms(limit_ms);
    }
    return strcmp(before, output->name) != 0;
}

system_output *system_output_open(void)
{
    system_output *output = calloc(1, sizeof *output);
    if (output)
        (void)system_output_wait(output, 0);
    return output;
}

void system_output_close(system_output *output)
{
    if (output)
        pulse_disconnect(&output->link);
    free(output);
}

const char *system_output_name(const system_output *output)
{
    return output->name;
}
