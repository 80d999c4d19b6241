#include "tests/support/process.h"

#include "calib/os/clock.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "tests/support/scratch.h"
#include "tests/support/stalls.h"
#include "tests/support/test.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127, STOP_LIMIT_S = 3 };

static double now_s(void)
{
    return s_from_ns(thock_now_ns());
}

static void redirect(int descriptor, const char *path, int flags)
{
    int opened = open(path, flags | O_CLOEXEC, 0600);
    if (opened < 0 || dup2(opened, descriptor) < 0)
        _exit(CANNOT_RUN);
}

static const char *new_output_file(void)
{
    static int count;
    char name[32];
    thock_print_to(name, sizeof name, ".output/%d", count++);
    return scratch_write_text(name, "");
}

process process_start(const char *const *arguments)
{
    process child = {.out_path = new_output_file(), .err_path = new_output_file()};
    child.started_s = now_s();
    child.id = fork();
    require(child.id >= 0, "cannot fork");
    if (child.id == 0) {
        (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
        redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
        redirect(STDOUT_FILENO, child.out_path, O_WRONLY);
        redirect(STDERR_FILENO, child.err_path, O_WRONLY);
        execvp(arguments[0], (char *const *)arguments);
        perror(arguments[0]);
        _exit(CANNOT_RUN);
    }
    return child;
}

bool process_is_running(const process *child)
{
    siginfo_t info = {0};
    return child->id > 0 &&
           waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           info.si_pid == 0;
}

static bool ends_within(const process *child, double limit_s)
{
    for (double end_s = now_s() + limit_s; process_is_running(child); thock_os_sleep_ms(2))
        if (now_s() > end_s)
            return false;
    return true;
}

void process_stop(process *child)
{
    if (child->id <= 0)
        return;
    (void)kill(child->id, SIGTERM);
    (void)kill(child->id, SIGCONT);
    if (!ends_within(child, STOP_LIMIT_S))
        (void)kill(child->id, SIGKILL);
    (void)waitpid(child->id, NULL, 0);
    child->id = 0;
}

static void release_json(void *value)
{
    json_decref(value);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

process_result process_wait(process *child, double limit_s)
{
    bool ended = ends_within(child, limit_s);
    if (!ended)
        process_stop(child);
    require(ended, "still running after %g s:\n%s", limit_s,
            read_whole_file(child->err_path, NULL));

    int status;
    struct rusage usage;
    require(wait4(child->id, &status, 0, &usage) == child->id, "lost the process");
    child->id = 0;
    process_result result = {.exit_code =
                                 WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                             .seconds = now_s() - child->started_s,
                             .cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
                             .peak_megabytes = (double)usage.ru_maxrss / 1000};
    result.out = read_whole_file(child->out_path, NULL);
    result.err = read_whole_file(child->err_path, NULL);
    int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    require(signal_number != SIGSEGV && signal_number != SIGBUS && signal_number != SIGABRT &&
                signal_number != SIGFPE && signal_number != SIGILL,
            "The program crashed:\n%s", result.err);
    result.json = json_loads(result.out, 0, NULL);
    if (result.json)
        keep_until_exit(result.json, release_json);
    tell_of_stalls_in_json(result.json);
    return result;
}

process_result process_run(const char *const *arguments, double limit_s)
{
    process child = process_start(arguments);
    return process_wait(&child, limit_s);
}

json_t *answer_of(process_result result, int exit_code)
{
    require(!strstr(result.err, "A library gave up"), "The program crashed:\n%s", result.err);
    require(result.exit_code == exit_code && result.json, "exit %d, not %d with JSON:\n%.600s\n%s",
            result.exit_code, exit_code, result.out, result.err);
    return result.json;
}

json_t *json_at(json_t *root, const char *path)
{
    while (root && *path) {
        size_t length = strcspn(path, ".");
        root = json_is_array(root) ? json_array_get(root, strtoul(path, NULL, 10))
                                   : json_object_getn(root, path, length);
        path += length + (path[length] == '.');
    }
    return root;
}

double number_at(json_t *root, const char *path)
{
    json_t *value = json_at(root, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *text_at(json_t *root, const char *path)
{
    const char *text = json_string_value(json_at(root, path));
    return text ? text : "";
}

bool has_warning(json_t *answer, const char *code)
{
    json_t *notices = json_object_get(answer, "warnings");
    for (size_t i = 0; i < json_array_size(notices); i++)
        if (strcmp(text_at(json_array_get(notices, i), "code"), code) == 0)
            return true;
    return false;
}
