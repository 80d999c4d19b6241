#include "measure/os/process_posix.h"
#include "calib/os/files.h"
#include "calib/support/text.h"
#include "measure/os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COPY_BYTES = 1 << 16, EXIT_NO_PROGRAM = 127, EXIT_BY_SIGNAL = 128 };

static void become_program(const char *const *arguments, int output, int errors, pid_t parent)
{
    thock_os_end_with_parent(parent);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (dup2(nothing, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        dup2(errors, STDERR_FILENO) >= 0)
        execvp(arguments[0], (char *const *)arguments);
    _exit(EXIT_NO_PROGRAM);
}

static int copy_all(int from, FILE *to, long long max_bytes)
{
    char bytes[COPY_BYTES];
    for (ssize_t count; (count = read(from, bytes, sizeof bytes)) != 0;) {
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0 || fwrite(bytes, 1, (size_t)count, to) != (size_t)count)
            return errno;
        max_bytes -= count;
        if (max_bytes < 0)
            return EFBIG;
    }
    return fflush(to) == 0 ? 0 : errno;
}

int thock_os_run_program(const char *const *arguments, FILE *output, long long max_bytes,
                         FILE *errors, int *exit_code)
{
    int ends[2], error_descriptor = fileno(errors);
    if (pipe(ends) != 0)
        return errno;
    (void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    (void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        become_program(arguments, ends[1], error_descriptor, parent);
    int failure = child < 0 ? errno : 0;
    (void)close(ends[1]);
    if (!failure)
        failure = copy_all(ends[0], output, max_bytes);
    (void)close(ends[0]);
    if (child < 0)
        return failure;

    if (failure)
        (void)kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    *exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_BY_SIGNAL + WTERMSIG(status);
    return !failure && *exit_code == EXIT_NO_PROGRAM ? ENOENT : failure;
}

static int open_nameless(const char *folder)
{
    int descriptor = thock_os_open_unnamed(folder);
    if (descriptor >= 0)
        return descriptor;
    char path[THOCK_MAX_PATH_BYTES];
    thock_print_to(path, sizeof path, "%s/thock-XXXXXX", folder);
    descriptor = mkstemp(path);
    if (descriptor >= 0)
        (void)unlink(path);
    return descriptor;
}

FILE *thock_os_nameless_file(void)
{
    /* /tmp comes last, since it is often kept in memory. */
    char folder[THOCK_MAX_PATH_BYTES];
    bool is_chosen = thock_os_environment("TMPDIR", folder, sizeof folder);
    int descriptor = open_nameless(is_chosen ? folder : "/var/tmp");
    if (descriptor < 0 && !is_chosen)
        descriptor = open_nameless("/tmp");
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w+b") : NULL;
    if (descriptor >= 0 && !file)
        (void)close(descriptor);
    return file;
}
