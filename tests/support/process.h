/* Runs thock, or another program, as a user would. What these return stays valid until the test
 * program ends, and a process that is still running then is killed. */
#ifndef TESTS_SUPPORT_PROCESS_H
#define TESTS_SUPPORT_PROCESS_H

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

#define THOCK_PROGRAM (BUILD_FOLDER "/thock")

typedef struct {
    pid_t id;
    const char *out_path, *err_path;
    double started_s;
} process;

typedef struct {
    int exit_code; /* 128 + the signal, if one ended it */
    const char *out, *err;
    json_t *json; /* NULL if stdout is not one JSON object */
    double seconds, cpu_seconds, peak_megabytes;
} process_result;

/* `arguments` ends with NULL; the first is looked for in PATH. */
process process_start(const char *const *arguments);
bool process_is_running(const process *child);

/* Fails the test if the process outlasts `limit_s`. */
process_result process_wait(process *child, double limit_s);

/* Ends it, if it was started and still runs. */
void process_stop(process *child);

process_result process_run(const char *const *arguments, double limit_s);

#define START(...) process_start((const char *const[]){__VA_ARGS__, NULL})
#define RUN(...) process_run((const char *const[]){__VA_ARGS__, NULL}, 300)
#define START_THOCK(...) START(THOCK_PROGRAM, __VA_ARGS__)
#define RUN_THOCK(...) RUN(THOCK_PROGRAM, __VA_ARGS__)

/* Runs thock with --json, and fails the test on any other exit code. */
#define ASK_THOCK(exit_code, ...) answer_of(RUN_THOCK(__VA_ARGS__, "--json"), exit_code)
json_t *answer_of(process_result result, int exit_code);

/* By a path such as "clocks.0.game_ms.median". Where it is absent: NULL, NaN and "". */
json_t *json_at(json_t *root, const char *path);
double number_at(json_t *root, const char *path);
const char *text_at(json_t *root, const char *path);

bool has_warning(json_t *answer, const char *code);

#endif
