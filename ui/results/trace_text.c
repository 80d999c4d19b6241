/* The verdict, the run, and a table for each kind. */
#include "ui/results/trace.h"

#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/cli/terminal.h"
#include "ui/results/trace_columns.h"

#include <inttypes.h>

enum {
    LABEL_COLUMNS = 22,
    WALL_COLUMNS = 9,
    CPU_COLUMNS = 8,
    SHOWN_VOICES = 20,
    LINE_BYTES = 2048
};

static void print_session(const thock_log_session *session)
{
    char line[LINE_BYTES] = "";
    thock_append_to(line, sizeof line, "%sdriver %s", session->simulated ? "simulated; " : "",
                    session->driver ? session->driver : "not given");
    if (!isnan(session->mix_block_ms))
        thock_append_to(line, sizeof line, "; mix block %s ms",
                        thock_format_number(session->mix_block_ms, 1).text);
    if (!isnan(session->output_latency_ms))
        thock_append_to(line, sizeof line, "; output latency %s ms",
                        thock_format_number(session->output_latency_ms, 1).text);
    if (!isnan(session->cores))
        thock_append_to(line, sizeof line, "; cores %s",
                        thock_format_number(session->cores, 0).text);
    if (!isnan(session->load_before))
        thock_append_to(line, sizeof line, "; load before %s",
                        thock_format_number(session->load_before, 2).text);
    if (!isnan(session->load_after))
        thock_append_to(line, sizeof line, "; load after %s",
                        thock_format_number(session->load_after, 2).text);
    for (size_t i = 0; i < session->arg_count; i++)
        thock_append_to(line, sizeof line, "%s %s", i ? "" : "; arguments:", session->args[i]);
    thock_copy_printable(line, sizeof line, line);
    cli_labelled("Run:", 5, "%s", line);
}

static void print_summary(int columns, const thock_summary *summary)
{
    print_ms_cell(columns, summary->median);
    print_ms_cell(columns, summary->p95);
    print_ms_cell(columns, summary->max);
}

static void print_table(const thock_kind_summary *kind)
{
    if (kind->row_count == 0 && kind->started == 0)
        return;
    cli_print("%-*s%7s%*s%*s%*s%*s%*s%*s\n", LABEL_COLUMNS, "  in ms", "n", WALL_COLUMNS, "median",
              WALL_COLUMNS, "p95", WALL_COLUMNS, "max", CPU_COLUMNS, "CPU med", CPU_COLUMNS, "p95",
              CPU_COLUMNS, "max");
    for (size_t i = 0; i < kind->row_count; i++) {
        const thock_stage_row *row = &kind->rows[i];
        print_row_label(LABEL_COLUMNS, 2 + 2 * row->depth, "%s", row->name->label);
        cli_print("%7zu", row->wall_ms.n);
        print_summary(WALL_COLUMNS, &row->wall_ms);
        if (row->cpu_ms.n)
            print_summary(CPU_COLUMNS, &row->cpu_ms);
        cli_print("\n");
    }
    if (kind->started) {
        print_row_label(LABEL_COLUMNS, 2, "callback delay%s", kind->estimated ? ", est." : "");
        cli_print("%7zu", kind->started);
        print_summary(WALL_COLUMNS, &kind->callback_delay_ms);
        cli_print("\n");
    }
}

static void print_missing(const thock_kind_summary *kind, bool details)
{
    size_t shown = details ? kind->missing : min_size(kind->missing, SHOWN_VOICES);
    for (size_t first = 0; first < shown; first += SHOWN_VOICES) {
        char line[LINE_BYTES] = "";
        for (size_t i = first; i < min_size(shown, first + SHOWN_VOICES); i++)
            thock_append_to(line, sizeof line, " %" PRId64, kind->missing_voices[i]);
        if (shown < kind->missing)
            thock_append_to(line, sizeof line, " and %zu more", kind->missing - shown);
        cli_paragraph(2, "Voices with no callback:%s", line);
    }
}

static void print_kind(const thock_kind_summary *kind, bool details)
{
    size_t sounds = kind->planned - kind->silent;
    cli_print("\n%s: ", kind->name->label);
    if (sounds)
        cli_print("%zu of %zu started, %zu late", kind->started, sounds, kind->late);
    if (kind->missing)
        cli_print(", %zu missing", kind->missing);
    if (kind->silent)
        cli_print("%s%zu job%s with no sound", sounds ? "; " : "", kind->silent,
                  kind->silent == 1 ? "" : "s");
    cli_print("\n");
    print_table(kind);
    print_missing(kind, details);
    for (size_t i = 0; i < kind->dominant_wait_count; i++)
        cli_paragraph(2, "The main wait is %s in %zu of %zu.", kind->dominant_waits[i].name->label,
                      kind->dominant_waits[i].jobs, kind->silent);
}

void print_trace(const thock_trace_result *result, bool details)
{
    cli_paragraph(0, "%s", result->verdict);
    for (size_t i = 0; i < result->kind_count; i++)
        print_kind(&result->kinds[i], details);
    print_slow_sounds(result, details);
    cli_print("\n");
    print_session(&result->log->session);
}
