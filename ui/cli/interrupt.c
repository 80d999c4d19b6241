#include "ui/cli/interrupt.h"

#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "measure/os/console.h"

#include <stdatomic.h>
#include <stdlib.h>

static const double POLL_MS = 25, GRACE_MS = 250, PRINTING_MS = 100;

typedef enum { BY_NOBODY, BY_COMMAND, BY_WATCHER } ending;

static _Atomic ending ended;
static _Thread_local bool is_watcher;
static cli_exit (*report_interruption)(void *user);

static ending claim(ending by)
{
    ending found = BY_NOBODY;
    return atomic_compare_exchange_strong(&ended, &found, by) ? by : found;
}

static void watch(void *user)
{
    is_watcher = true;
    while (!thock_os_interrupted())
        thock_os_sleep_ms(POLL_MS);
    thock_os_sleep_ms(GRACE_MS);
    if (claim(BY_WATCHER) == BY_COMMAND) {
        thock_os_sleep_ms(PRINTING_MS);
        _Exit(CLI_EXIT_NO_ANSWER);
    }
    cli_exit code = report_interruption(user);
    (void)fflush(stdout);
    _Exit((int)code);
}

void cli_end_when_interrupted(cli_exit (*report)(void *user), void *user)
{
    report_interruption = report;
    thock_thread *thread = thock_os_start_thread(watch, user);
    if (thread)
        thock_os_detach_thread(thread);
}

void cli_begin_ending(void)
{
    while (!is_watcher && claim(BY_COMMAND) == BY_WATCHER)
        thock_os_sleep_ms(POLL_MS);
}
