/* Any bytes are refused, or analysed into figures that add up and output that is JSON. */
#include "measure/trace/fields.h"
#include "ui/results/trace.h"

#include <stdlib.h>
#include <string.h>

static void check(bool holds)
{
    if (!holds)
        abort();
}

/* Whatever the quick scanner takes, Jansson must take too, and read the same. */
static void check_scanner(const char *text, size_t length)
{
    thock_fields quick, full;
    if (!thock_scan_plain_line(text, length, &quick))
        return;
    json_error_t fault;
    json_t *object = json_loadb(text, length, 0, &fault);
    if (!object && json_error_code(&fault) == json_error_invalid_utf8)
        return; /* the reader decodes a line first */
    check(json_is_object(object));
    thock_take_fields(object, &full);
    for (size_t key = 0; key < THOCK_KEYS; key++) {
        const thock_field *a = &quick.of[key], *b = &full.of[key];
        check(a->type == b->type);
        check(a->type != JSON_INTEGER || a->integer == b->integer);
        check(a->type != JSON_REAL || a->real == b->real);
        check(a->type != JSON_STRING ||
              (a->length == b->length && memcmp(a->text, b->text, a->length) == 0));
    }
    json_decref(object);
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
    print_trace(result, true);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    check(freopen("/dev/null", "w", stdout) != NULL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t first = 0, end = 0; first < size; first = ++end) {
        while (end < size && data[end] != '\n')
            end++;
        check_scanner((const char *)data + first, end - first);
    }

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
