#include "measure/device/portaudio_thread.h"

#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "calib/support/units.h"
#include "measure/os/console.h"
#include "measure/os/system.h"

#include <stdatomic.h>

static const double POLL_MS = 0.5;
static const int64_t AFTER_INTERRUPT_NS = 150 * NS_PER_MS;

/* A call passes from its caller to the thread, and is freed by whichever is done with it last. */
typedef enum { SLOT_FREE, SLOT_FILLING, SLOT_POSTED, SLOT_DONE, SLOT_LEFT_BEHIND } slot_state;

static struct {
    _Atomic slot_state state;
    void (*call)(void *data);
    void *data;
    thock_semaphore *posted;
    bool has_thread;
} slot;

static atomic_bool abandoned;

static bool pass(slot_state from, slot_state to)
{
    return atomic_compare_exchange_strong(&slot.state, &from, to);
}

static void serve(void *unused)
{
    (void)unused;
    for (;;) {
        thock_os_wait(slot.posted);
        slot.call(slot.data);
        if (!pass(SLOT_POSTED, SLOT_DONE))
            slot.state = SLOT_FREE;
    }
}

static bool start_thread(void)
{
    if (!slot.posted)
        slot.posted = thock_os_create_semaphore();
    thock_thread *thread = slot.posted ? thock_os_start_thread(serve, NULL) : NULL;
    if (thread)
        thock_os_detach_thread(thread);
    slot.has_thread = thread != NULL;
    return slot.has_thread;
}

void portaudio_abandon(void)
{
    abandoned = true;
}

static bool wait_to_pass(slot_state from, slot_state to, int64_t deadline_ns)
{
    while (!pass(from, to)) {
        int64_t now_ns = thock_now_ns();
        if (thock_os_interrupted() && deadline_ns > now_ns + AFTER_INTERRUPT_NS)
            deadline_ns = now_ns + AFTER_INTERRUPT_NS;
        if (now_ns >= deadline_ns || slot.state == SLOT_LEFT_BEHIND)
            return false;
        thock_os_sleep_ms(POLL_MS);
    }
    return true;
}

static thock_status fail_unanswered(thock_error *error)
{
    if (thock_os_interrupted())
        return THOCK_FAIL(error, THOCK_CANCELLED, "Stopped before anything was measured.");
    return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                      "The sound system does not answer. Restart the sound server or plug the "
                      "device in again. If that does not help, restart thock.");
}

thock_status portaudio_call(void (*call)(void *data), void *data, double limit_ms,
                            thock_error *error)
{
    if (abandoned)
        return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                          "The JACK server stopped, and PortAudio cannot connect to one again. "
                          "Start the server, and then restart thock.");
    int64_t deadline_ns = thock_now_ns() + ns_from_ms(limit_ms);
    if (!wait_to_pass(SLOT_FREE, SLOT_FILLING, deadline_ns))
        return fail_unanswered(error);
    if (!slot.has_thread && !start_thread()) {
        slot.state = SLOT_FREE;
        return THOCK_OUT_OF_MEMORY(error);
    }
    slot.call = call;
    slot.data = data;
    slot.state = SLOT_POSTED;
    thock_os_post(slot.posted);
    if (wait_to_pass(SLOT_DONE, SLOT_FREE, deadline_ns))
        return THOCK_OK;
    if (pass(SLOT_POSTED, SLOT_LEFT_BEHIND))
        return fail_unanswered(error);
    slot.state = SLOT_FREE; /* it returned at the last moment */
    return THOCK_OK;
}
