#include "ui/results/trace.h"
#include "calib/file/file.h"
#include "calib/os/files.h"
#include "ui/cli/flags.h"
#include "ui/cli/outcome.h"
#include "ui/results/gate.h"

static const cli_option options[] = {
    {"late-ms", CLI_NUMBER, "MS", "a sound is late past this delay from its plan (default 50)", 0,
     3600000},
    {"top", CLI_WHOLE, "N", "explain the N latest sounds (default 20)", 0, THOCK_TRACE_MAX_TOP},
    {"perfetto", CLI_TEXT, "FILE", .help = "write the whole timeline, for ui.perfetto.dev"},
    {"max-late", CLI_WHOLE, "N", "exit 4 if more than N sounds are late or missing", 0,
     THOCK_LOG_MAX_LINES},
    {0}};

static const cli_file_kind PERFETTO_FILE = {
    .name = "a timeline",
    .opening = "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
               "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"game"};

static thock_status save_perfetto(const char *path, const thock_trace_result *result,
                                  thock_error *error)
{
    FILE *file;
    thock_status status = thock_open_to_write(path, &file, error);
    if (status != THOCK_OK)
        return status;
    write_perfetto(file, result);
    return thock_close_written(file, path, error);
}

static void print_kind(const json_t *kind)
{
    cli_print("\n");
    print_fields(kind, JOB_KIND.rows, true);
    json_t *stages = stages_of_kind(kind);
    print_table((field_list){.array = stages, .count = json_array_size(stages)}, STAGE_TIMES.rows);
    json_decref(stages);
    field_list waits = field_items(kind, &JOB_KIND.dominant_waits, SIZE_MAX);
    for (size_t i = 0; i < waits.count; i++)
        cli_paragraph(0, "The main wait is %s in %.0f of %.0f.",
                      item_text(waits, i, &MAIN_WAIT.name), item_number(waits, i, &MAIN_WAIT.jobs),
                      field_number(kind, &JOB_KIND.silent));
}

static void print_trace(const json_t *json, const thock_trace_result *result, bool details)
{
    enum { KINDS_IN_BRIEF = 8 };
    field_list kinds = field_items(json, &TRACE.kinds, details ? SIZE_MAX : KINDS_IN_BRIEF);
    cli_paragraph(0, "%s", field_text(json, &TRACE.verdict, ""));
    if (!details) {
        cli_print("\n");
        print_table(kinds, JOB_KIND.rows);
        return;
    }
    for (size_t i = 0; i < kinds.count; i++)
        print_kind(item_at(kinds, i));
    print_slow_sounds(result);
    cli_print("\n");
    print_fields(json, TRACE.rows, true);
}

static cli_exit show(cli_call *call, const thock_trace_result *result)
{
    const char *path = call->operands[0], *perfetto_path = cli_text(call, "perfetto", NULL);
    thock_error error;
    thock_add_notices(&call->notices, &result->notices);
    if (perfetto_path && save_perfetto(perfetto_path, result, &error) != THOCK_OK)
        return cli_fail(call, &error);

    json_t *json = trace_json(result, path);
    print_trace(json, result, cli_has(call, "details"));
    if (perfetto_path)
        cli_print("Wrote %s; open it at ui.perfetto.dev.\n", perfetto_path);

    static const cli_gate gate = {"max-late", "The number of late or missing sounds", UNIT_NONE};
    gate_evidence evidence = thock_trace_evidence(result);
    return finish_checked(call, json, &gate, &evidence);
}

static cli_exit run(cli_call *call)
{
    const char *perfetto_path = cli_text(call, "perfetto", NULL);
    if (perfetto_path && thock_os_same_file(call->operands[0], perfetto_path))
        return cli_fail_usage(call, "--perfetto would overwrite the trace. Name another file.");

    thock_trace_question question = {
        .late_ms = cli_number(call, "late-ms", THOCK_TRACE_DEFAULT_LATE_MS),
        .top = (size_t)cli_number(call, "top", THOCK_TRACE_DEFAULT_TOP)};
    thock_log log;
    thock_trace_result result;
    thock_error error;
    if (cli_check_replacing(call, perfetto_path, &PERFETTO_FILE, &error) != THOCK_OK ||
        thock_log_read_file(call->operands[0], &log, &error) != THOCK_OK)
        return cli_fail(call, &error);
    cli_exit code = thock_analyze_trace(&log, &question, &result, &error) == THOCK_OK
                        ? show(call, &result)
                        : cli_fail(call, &error);
    thock_free_trace_result(&result);
    thock_log_free(&log);
    return code;
}

const cli_command trace_command = {
    .name = "trace",
    .audience = CLI_FOR_DEVELOPERS,
    .summary = "name the job that held up a late sound",
    .operands = "FILE",
    .description = "Reads a trace that a game saved with <thock/trace.h> or the GDScript "
                   "recorder, or that thock clocks --trace wrote. It joins each planned sound to "
                   "its audio callback and sums up each kind's stages. For the latest sounds it "
                   "shows which jobs held their thread, and what those were waiting on.\n"
                   "A trace covers only the way from the plan to the mixer. To learn how late the "
                   "sound is after the key, with no change to the game, use thock watch.",
    .examples = "thock trace run.jsonl\n"
                "thock trace run.jsonl --perfetto timeline.json\n"
                "thock trace run.jsonl --late-ms 30 --max-late 0",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, cli_force_options},
    .run = run,
};
