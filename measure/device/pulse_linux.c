#include "measure/device/pulse_linux.h"

#include "calib/support/units.h"

#include <stdlib.h>
#include <thock/time.h>

static const int64_t ANSWER_LIMIT_NS = 1500 * NS_PER_MS;

bool pulse_pump(pulse_link *link, double limit_ms)
{
    return pa_mainloop_prepare(link->loop, (int)ceil(1000 * fmax(limit_ms, 0))) >= 0 &&
           pa_mainloop_poll(link->loop) >= 0 && pa_mainloop_dispatch(link->loop) >= 0 &&
           PA_CONTEXT_IS_GOOD(pa_context_get_state(link->context));
}

static bool pump_until(pulse_link *link, int64_t deadline_ns)
{
    int64_t left_ns = deadline_ns - thock_now_ns();
    return left_ns > 0 && pulse_pump(link, ms_from_ns(left_ns));
}

bool pulse_connect(pulse_link *link)
{
    link->loop = pa_mainloop_new();
    link->context = link->loop ? pa_context_new(pa_mainloop_get_api(link->loop), "thock") : NULL;
    if (!link->context || pa_context_connect(link->context, NULL, PA_CONTEXT_NOAUTOSPAWN, NULL) < 0)
        return false;
    int64_t deadline_ns = thock_now_ns() + ANSWER_LIMIT_NS;
    while (pa_context_get_state(link->context) != PA_CONTEXT_READY)
        if (!pump_until(link, deadline_ns))
            return false;
    return true;
}

void pulse_disconnect(pulse_link *link)
{
    if (link->context) {
        pa_context_disconnect(link->context);
        pa_context_unref(link->context);
    }
    if (link->loop)
        pa_mainloop_free(link->loop);
    *link = (pulse_link){0};
}

bool pulse_wait(pulse_link *link, pa_operation *operation)
{
    if (!operation)
        return false;
    int64_t deadline_ns = thock_now_ns() + ANSWER_LIMIT_NS;
    while (pa_operation_get_state(operation) == PA_OPERATION_RUNNING)
        if (!pump_until(link, deadline_ns))
            pa_operation_cancel(operation);
    bool done = pa_operation_get_state(operation) == PA_OPERATION_DONE;
    pa_operation_unref(operation);
    return done;
}

void pulse_detach(pa_operation *operation)
{
    if (operation)
        pa_operation_unref(operation);
}

long pulse_process_id(const pa_proplist *properties)
{
    const char *id = pa_proplist_gets(properties, PA_PROP_APPLICATION_PROCESS_ID);
    return id ? strtol(id, NULL, 10) : 0;
}
