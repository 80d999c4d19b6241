#include "measure/device/portaudio_guard.h"

#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "calib/support/units.h"

#include <stdatomic.h>
#include <stdlib.h>

static const double POLL_MS = 1;

typedef struct {
    void (*call)(void *data);
    void *data;
    atomic_bool done;
} guarded_call;

static atomic_bool abandoned;

static void run_call(void *user)
{
    guarded_call *guarded = user;
    guarded->call(guarded->data);
    guarded->done = true;
}

void portaudio_abandon(void)
{
    abandoned = true;
}

thock_status portaudio_call(void (*call)(void *data), void *data, double limit_ms,
                            thock_error *error)
{
    if (abandoned)
        return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                          "The sound system stopped answering. Restart it, and then thock.");
    guarded_call *guarded = malloc(sizeof *guarded);
    if (!guarded)
        return THOCK_OUT_OF_MEMORY(error);
    *guarded = (guarded_call){.call = call, .data = data};
    thock_thread *thread = thock_os_start_thread(run_call, guarded);
    if (!thread) {
        free(guarded);
        return THOCK_OUT_OF_MEMORY(error);
    }

    int64_t deadline_ns = thock_now_ns() + ns_from_ms(limit_ms);
    while (!guarded->done && thock_now_ns() < deadline_ns)
        thock_os_sleep_ms(POLL_MS);
    if (!guarded->done) {
        thock_os_detach_thread(thread);
        portaudio_abandon();
        return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                          "The sound system did not answer in %.0f s. Restart the sound server or "
                          "plug the device in again.",
                          limit_ms / 1000);
    }
    thock_os_join_thread(thread);
    free(guarded);
    return THOCK_OK;
}
