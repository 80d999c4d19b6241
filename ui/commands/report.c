#include "calib/file/file.h"
#include "calib/os/files.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "ui/cli/anonymous.h"
#include "ui/cli/flags.h"
#include "ui/cli/outcome.h"
#include "ui/report/page.h"
#include "ui/report/saved_result.h"
#include "ui/results/loopback.h"
#include "ui/results/stream.h"
#include "ui/results/watch.h"

#include <stdlib.h>
#include <string.h>

static const cli_file_kind REPORT_FILE = {
    .name = "a report", .opening = "<!DOCTYPE html>", .marks = {"<title>thock report"}};

/* As after `--out *.json`, where the page would replace the first result. */
static bool would_replace_data(const cli_call *call, const char *out)
{
    const char *ending = strrchr(out, '.');
    bool is_data = ending && (thock_same_ignoring_case(ending, ".json") ||
                              thock_same_ignoring_case(ending, ".jsonl"));
    for (size_t i = 0; i < call->operand_count; i++)
        is_data |= thock_os_same_file(call->operands[i], out);
    return is_data;
}

/* A device's name also comes up in verdicts and warnings. */
static void hide_owner_in(json_t *value, const char *name)
{
    const char *key;
    size_t index;
    json_t *item;
    json_object_foreach(value, key, item) hide_owner_in(item, name);
    json_array_foreach(value, index, item) hide_owner_in(item, name);
    if (json_is_string(value) && strstr(json_string_value(value), name)) {
        char text[2 * HTML_MAX_TEXT_BYTES];
        thock_copy_text(text, sizeof text, json_string_value(value));
        hide_owner(text, sizeof text, name);
        (void)json_string_set(value, text);
    }
}

static void hide_owners(json_t *result)
{
    const json_t *stream = field_value(result, &LIVE.stream);
    const struct {
        const json_t *object;
        const field *row;
    } names[] = {{stream, &STREAM.output},
                 {stream, &STREAM.input},
                 {result, &WATCH.output},
                 {result, &LOOPBACK.profile}};
    for (size_t i = 0; i < THOCK_COUNT(names); i++) {
        char name[HTML_MAX_TEXT_BYTES];
        thock_copy_text(name, sizeof name, field_text(names[i].object, names[i].row, ""));
        if (name[0])
            hide_owner_in(result, name);
    }
}

static thock_status draw_results(const cli_call *call, report *draft, thock_error *error)
{
    for (size_t i = 0; i < call->operand_count; i++) {
        json_t *result;
        thock_status status = read_saved_result(call->operands[i], &result, error);
        if (status != THOCK_OK)
            return status;
        hide_owners(result);
        report_add(draft, result, call->operands[i]);
        json_decref(result);
    }
    return THOCK_OK;
}

static thock_status save_page(const report *draft, const char *out, thock_error *error)
{
    html page = report_page(draft);
    thock_status status = THOCK_NO_MEMORY;
    if (page.out_of_memory)
        (void)THOCK_OUT_OF_MEMORY(error);
    else
        status = thock_write_file(out, page.text, page.size, error);
    free(page.text);
    return status;
}

static cli_exit run(cli_call *call)
{
    const char *out = cli_text(call, "out", NULL);
    if (!out)
        return cli_fail_usage(call, "Name the page to write, as in --out report.html.");
    if (would_replace_data(call, out))
        return cli_fail_usage(call,
                              "--out names the page to write, and would overwrite %s. "
                              "Give it a name that ends in .html.",
                              out);

    report draft = {.result_count = call->operand_count};
    thock_error error;
    thock_status status = draw_results(call, &draft, &error);
    if (status == THOCK_OK)
        status = cli_check_replacing(call, out, &REPORT_FILE, &error);
    if (status == THOCK_OK)
        status = save_page(&draft, out, &error);
    report_free(&draft);
    if (status != THOCK_OK)
        return cli_fail(call, &error);

    cli_print("Wrote %s, with %zu result%s. Open it in a browser.\n", out, call->operand_count,
              call->operand_count > 1 ? "s" : "");
    return cli_finish(
        call, json_pack("{s:o, s:i}", "file", json_text(out), "results", (int)call->operand_count));
}

static const cli_option OPTIONS[] = {
    {.name = "out", .kind = CLI_TEXT, .value = "FILE.html", .help = "the page to write"},
    {0},
};

const cli_command report_command = {
    .name = "report",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "draw saved results as one web page",
    .operands = "RESULT.json...",
    .description = "Turns what other commands printed with --json into one HTML page to attach "
                   "to a bug: the verdicts first, then the charts, and the arguments, devices and "
                   "load of each run. The page needs no other file and no network. It shows the "
                   "file and device names that the results hold.",
    .examples = "thock measure --device virtual --json > loopback.json\n"
                "thock report loopback.json --out report.html",
    .min_operands = 1,
    .max_operands = CLI_MAX_OPERANDS,
    .options = {OPTIONS, cli_force_options},
    .run = run,
};
