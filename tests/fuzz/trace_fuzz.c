/* Any bytes are refused, or analysed into figures that add up and output that is JSON. */
#include "ui/results/trace.h"

#include <stdlib.h>
#include <string.h>

static void check(bool holds)
{
    if (!holds)
        abort();
}

static void check_figures(const thock_trace_result *result)
{
    const double rounding_ms = 1;
    check(result->started + result->missing == result->sounds && result->late <= result->started);
    for (size_t i = 0; i < result->slow_count; i++) {
        const thock_slow_sound *slow = &result->slowest[i];
        check(slow->unaccounted_ms >= 0 && slow->waited_ms >= 0);
        check(slow->unaccounted_ms + slow->waited_ms <= slow->callback_delay_ms + rounding_ms);
        for (size_t at = 0; at < slow->listed_blockers; at++)
            check(slow->blockers[at].overlap_ms <= slow->waited_ms + rounding_ms);
    }
}

static void check_output(const thock_trace_result *result)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    check(file != NULL);
    write_perfetto(file, result);
    check(fclose(file) == 0);
    json_t *timeline = json_loadb(text, size, 0, NULL);
    check(timeline != NULL);
    json_decref(timeline);
    free(text);

    json_decref(trace_json(result, "fuzz"));
    print_slow_sounds(result);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    check(freopen("/dev/null", "w", stdout) != NULL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = size ? fmemopen((void *)data, size, "rb") : NULL;
    if (!file)
        return 0;
    thock_log log;
    thock_trace_result result;
    thock_trace_question question = {0, THOCK_TRACE_DEFAULT_TOP};
    if (thock_log_read(file, "fuzz", &log, NULL) == THOCK_OK &&
        thock_analyze_trace(&log, &question, &result, NULL) == THOCK_OK) {
        check_figures(&result);
        check_output(&result);
        thock_free_trace_result(&result);
    }
    thock_log_free(&log);
    (void)fclose(file);
    return 0;
}
