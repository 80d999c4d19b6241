#include "ui/cli/replacing.h"

#include "calib/os/files.h"
#include "calib/support/array.h"

#include <string.h>

enum { HEAD_BYTES = 4096 };

const cli_option cli_force_options[] = {
    {.name = "force", .kind = CLI_SWITCH, .help = "replace a file that thock did not write"},
    {0},
};

const cli_file_kind cli_report_file = {
    .name = "a report", .opening = "<!DOCTYPE html>", .marks = {"<title>thock report"}};

const cli_file_kind cli_perfetto_file = {
    .name = "a timeline",
    .opening = "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
               "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"game"};

/* A game's trace has the same form, and cannot be made again. */
const cli_file_kind cli_clocks_trace_file = {
    .name = "a trace of the clocks test",
    .opening = "{\"type\":\"session\"",
    .marks = {"\"args\":[\"clocks\"", "\"args\":[\"screen\""}};

static bool has_text_of(const char *path, const cli_file_kind *kind)
{
    char head[HEAD_BYTES + 1];
    FILE *file = thock_os_open(path, "rb");
    if (!file)
        return false;
    head[fread(head, 1, HEAD_BYTES, file)] = '\0';
    (void)fclose(file);

    bool is_marked = !kind->marks[0];
    for (size_t i = 0; i < THOCK_COUNT(kind->marks); i++)
        is_marked |= kind->marks[i] && strstr(head, kind->marks[i]);
    return is_marked && strncmp(head, kind->opening, strlen(kind->opening)) == 0;
}

thock_status cli_check_replacing(const cli_call *call, const char *path, const cli_file_kind *kind,
                                 thock_error *error)
{
    if (cli_has(call, "force") || thock_os_file_bytes(path) == 0 ||
        (kind->is_own ? kind->is_own(path) : has_text_of(path, kind)))
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_BAD_FILE,
                      "%s already exists and is not %s that thock wrote, so it was left as it is. "
                      "Choose another name, or add --force to replace it.",
                      path, kind->name);
}
