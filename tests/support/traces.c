#include "tests/support/traces.h"

#include "tests/support/scratch.h"
#include "tests/support/test.h"

/* clang-format off */
const char TRACE_OF_A_BLOCKED_STEP[] =
    TRACE_SESSION
    TRACE_JOB(22, "hearing", 0)
    TRACE_STAGE(22, "flood", 0, 1165.3, ON_PLANNER ",'cpu_ms':0.4")
    TRACE_STAGE(22, "path_wait", 27.4, 1165, ON_PLANNER ",'within':'flood'")
    TRACE_JOB(23, "hearing", 1)
    TRACE_STAGE(23, "flood", 1165.3, 1165.8, ON_PLANNER ",'cpu_ms':0.5")
    TRACE_SOUND(248, 7, 46.5)
    TRACE_STAGE(248, "queue", 46.5, 1165.8, "")
    TRACE_STAGE(248, "acoustic", 1165.8, 1166.2, ON_PLANNER ",'cpu_ms':0.4")
    TRACE_START(7, 1166.5)
    TRACE_END;
/* clang-format on */

const char *save_trace(const char *text)
{
    char *quoted = strdup(text);
    require(quoted, "out of memory");
    for (char *quote = quoted; (quote = strchr(quote, '\''));)
        *quote = '"';
    const char *path = scratch_write_text("trace.jsonl", quoted);
    free(quoted);
    return path;
}

static void release_log(void *log)
{
    thock_log_free(log);
    free(log);
}

static void release_result(void *result)
{
    thock_free_trace_result(result);
    free(result);
}

const thock_trace_result *analyze_trace_file(const char *path, double late_ms)
{
    thock_log *log = calloc(1, sizeof *log);
    thock_trace_result *result = calloc(1, sizeof *result);
    require(log && result, "out of memory");
    keep_until_exit(log, release_log);
    keep_until_exit(result, release_result);

    thock_trace_question question = {late_ms, THOCK_TRACE_MAX_TOP};
    thock_error error;
    require(thock_log_read_file(path, log, &error) == THOCK_OK &&
                thock_analyze_trace(log, &question, result, &error) == THOCK_OK,
            "%s", error.message);
    return result;
}
