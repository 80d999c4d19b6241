#include "measure/os/process.h"

#include "calib/os/files.h"
#include "calib/support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { EXIT_NO_PROGRAM = 127, EXIT_BY_SIGNAL = 128 };

/* Closes the descriptor if it fails. Takes -1. */
static FILE *stream_of(int descriptor, const char *mode)
{
    FILE *file = descriptor >= 0 ? fdopen(descriptor, mode) : NULL;
    if (descriptor >= 0 && !file)
        (void)close(descriptor);
    return file;
}

static void become_program(const char *const *arguments, int input, int output, int errors,
                           pid_t parent)
{
#ifdef __linux__ /* elsewhere, the child ends at its next write to the pipe that nobody reads */
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    if (input < 0)
        input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        dup2(errors, STDERR_FILENO) >= 0)
        execvp(arguments[0], (char *const *)arguments);
    _exit(EXIT_NO_PROGRAM);
}

int thock_os_start_program(const char *const *arguments, FILE *input, FILE *errors,
                           thock_program *program)
{
    int ends[2], input_descriptor = input ? fileno(input) : -1, error_descriptor = fileno(errors);
    if (pipe(ends) != 0)
        return errno;
    (void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    (void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    FILE *output = stream_of(ends[0], "rb");
    pid_t parent = getpid(), child = output ? fork() : -1;
    if (child == 0)
        become_program(arguments, input_descriptor, ends[1], error_descriptor, parent);
    int failure = child < 0 ? errno : 0;
    (void)close(ends[1]);
    if (failure && output)
        (void)fclose(output);
    *program = (thock_program){.process = child, .output = output};
    return failure;
}

int thock_os_end_program(thock_program *program, bool at_once, int *exit_code)
{
    if (at_once)
        (void)kill((pid_t)program->process, SIGKILL);
    (void)fclose(program->output);
    int status = 0;
    while (waitpid((pid_t)program->process, &status, 0) < 0 && errno == EINTR)
        continue;
    *exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_BY_SIGNAL + WTERMSIG(status);
    return *exit_code == EXIT_NO_PROGRAM ? ENOENT : 0;
}

static int open_nameless(const char *folder)
{
#ifdef O_TMPFILE
    int unnamed = open(folder, O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600);
    if (unnamed >= 0)
        return unnamed;
#endif
    char path[THOCK_MAX_PATH_BYTES];
    thock_print_to(path, sizeof path, "%s/thock-XXXXXX", folder);
    int descriptor = mkstemp(path);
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
    return stream_of(descriptor, "w+b");
}
