#include "measure/os/console.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_bool interrupted;
static atomic_int kept_stderr;
static const char *_Atomic abort_words = "";

static void on_interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = true;
}

void thock_os_prepare_console(int *argument_count, char ***arguments)
{
    (void)argument_count;
    (void)arguments;
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    struct sigaction action = {.sa_handler = on_interrupt,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
}

bool thock_os_interrupted(void)
{
    return interrupted;
}

bool thock_os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

/* A library's failed assertion says why on the stderr that is being discarded. */
static void on_abort(int signal_number)
{
    (void)signal_number;
    (void)!write(kept_stderr, abort_words, strlen(abort_words));
    _exit(EXIT_FAILURE);
}

void thock_os_say_on_abort(const char *words)
{
    abort_words = words;
}

FILE *thock_os_divert_stderr(void)
{
    int kept = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    FILE *stream = kept < 0 ? NULL : fdopen(kept, "w");
    if (!stream)
        return stderr;
    (void)setvbuf(stream, NULL, _IONBF, 0);
    kept_stderr = kept;
    (void)sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort}, NULL);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        (void)dup2(nowhere, STDERR_FILENO);
        (void)close(nowhere);
    }
    return stream;
}
