#include "measure/trace/log.h"

#include "calib/support/text.h"
#include "measure/trace/events.h"
#include "measure/trace/join.h"
#include "measure/trace/lines.h"

#include <stdlib.h>

/* Whether the text opens an object and ends before that closes. */
static bool is_cut_short(const char *text, size_t length)
{
    size_t depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < length; i++) {
        if (in_string && text[i] == '\\')
            i++;
        else if (text[i] == '"')
            in_string = !in_string;
        else if (!in_string && text[i] == '{')
            depth++;
        else if (depth == 0 || (!in_string && text[i] == '}' && --depth == 0))
            return false;
    }
    return depth > 0;
}

static void read_event(thock_event_reader *reader, const char *text, size_t length)
{
    json_error_t fault;
    json_t *event = json_loadb(text, length, JSON_ALLOW_NUL, &fault);
    /* A field that thock does not read may hold an unsigned 64-bit number. */
    if (!event && json_error_code(&fault) == json_error_numeric_overflow)
        event = json_loadb(text, length, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &fault);

    if (json_is_object(event)) {
        reader->event = event;
        thock_add_event(reader);
    } else if (!event && json_error_code(&fault) == json_error_stack_overflow) {
        thock_reject_line(reader, THOCK_TOO_LARGE,
                          "nested more than 2048 deep, the limit. Check that this is a trace.");
    } else if (is_cut_short(text, length)) {
        reader->log->session.cut_line = reader->line;
    } else {
        thock_reject_line(reader, THOCK_BAD_FILE,
                          "not a JSON object (%s). A trace has one a line; mend or remove the "
                          "line, or check that this is a trace.",
                          event ? "it is a list" : fault.text);
    }
    json_decref(event);
}

static void read_line(thock_event_reader *reader, const thock_lines *lines)
{
    reader->line = lines->number;
    if (lines->number > THOCK_LOG_MAX_LINES)
        thock_reject_line(reader, THOCK_TOO_LARGE,
                          "past the limit of 20 million lines. Trace a shorter run.");

    const char *text = lines->text;
    size_t length = lines->length;
    while (length > 0 && text[length - 1] == '\0') /* what a power cut leaves at a file's end */
        length--;
    thock_trim(&text, &length);
    if (length == 0)
        return;
    if (reader->log->session.cut_line) {
        reader->line = reader->log->session.cut_line;
        thock_reject_line(reader, THOCK_BAD_FILE,
                          "the object does not close on its line. A trace has one whole event a "
                          "line, and only the last may be cut short. Mend or remove the line.");
    }
    if (reader->status == THOCK_OK)
        read_event(reader, text, length);
}

static thock_status read_lines(FILE *file, thock_event_reader *reader)
{
    thock_lines lines;
    reader->status = thock_lines_init(&lines, file, reader->path, reader->error);
    while (reader->status == THOCK_OK) {
        reader->status = thock_lines_next(&lines, reader->error);
        if (reader->status != THOCK_OK || !lines.text)
            break;
        read_line(reader, &lines);
    }
    thock_lines_free(&lines);
    if (reader->status == THOCK_OK && !reader->session_line)
        return THOCK_FAIL(reader->error, THOCK_BAD_FILE,
                          "%s has no session line, such as {\"type\":\"session\",\"format\":1}. "
                          "Check that it is a trace, and that its first line was kept.",
                          reader->path);
    return reader->status;
}

thock_status thock_log_read(FILE *file, const char *path, thock_log *log, thock_error *error)
{
    *log = (thock_log){.session = {.cores = NAN,
                                   .load_before = NAN,
                                   .load_after = NAN,
                                   .mix_block_ms = NAN,
                                   .output_latency_ms = NAN}};
    thock_event_reader reader = {
        .log = log, .path = path, .error = error, .name_indices = json_object()};
    if (!reader.name_indices)
        return THOCK_OUT_OF_MEMORY(error);
    thock_status status = read_lines(file, &reader);
    json_decref(reader.name_indices);
    if (status == THOCK_OK)
        status = thock_log_join(log, path, error);
    if (status != THOCK_OK)
        thock_log_free(log);
    return status;
}

thock_status thock_log_read_file(const char *path, thock_log *log, thock_error *error)
{
    FILE *file;
    *log = (thock_log){0};
    thock_status status = thock_open_to_read(path, &file, error);
    if (status != THOCK_OK)
        return status;
    status = thock_log_read(file, path, log, error);
    (void)fclose(file);
    return status;
}

void thock_log_free(thock_log *log)
{
    for (size_t i = 0; i < log->session.arg_count; i++)
        free(log->session.args[i]);
    for (size_t i = 0; i < log->name_count; i++)
        free(log->names[i]);
    free(log->session.args);
    free(log->session.driver);
    free(log->names);
    free(log->jobs);
    free(log->stages);
    free(log->callbacks);
    *log = (thock_log){0};
}
