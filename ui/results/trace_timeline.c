/* Each slow sound drawn from plan to callback, above the jobs that held its thread. */
#include "ui/results/trace.h"

#include "calib/support/number.h"
#include "calib/support/units.h"
#include "ui/cli/terminal.h"

#include <inttypes.h>
#include <string.h>

enum { LABEL_COLUMNS = 30, WALL_COLUMNS = 9, CPU_COLUMNS = 8, BAR_COLUMNS = 30 };

static const char QUEUED = '.', ON_THREAD = '#', NESTED_WAIT = '~';

typedef struct {
    char cells[BAR_COLUMNS + 1];
    const thock_log_job *sound; /* whose delay the bar spans */
} bar;

static bar empty_bar(const thock_log_job *sound)
{
    bar empty = {.sound = sound};
    memset(empty.cells, ' ', BAR_COLUMNS);
    return empty;
}

static double column_at(const bar *row, double at_ms)
{
    const thock_log_job *sound = row->sound;
    return BAR_COLUMNS * (at_ms - sound->planned_ms) / (sound->started_ms - sound->planned_ms);
}

/* However short, a stage within the delay gets one cell. */
static void draw_stage(bar *row, const thock_log_stage *stage)
{
    double from = column_at(row, stage->start_ms), to = column_at(row, stage->end_ms);
    if (to < 0 || from > BAR_COLUMNS)
        return;
    size_t first = (size_t)clamp(round(from), 0, BAR_COLUMNS - 1);
    size_t end = (size_t)clamp(round(to), (double)first + 1, BAR_COLUMNS);
    memset(row->cells + first,
           stage->within   ? NESTED_WAIT
           : stage->thread ? ON_THREAD
                           : QUEUED,
           end - first);
}

/* After a label that is too long, the row goes on below it. `row` may be NULL. */
static void print_row(int indent, prose label, double wall_ms, double cpu_ms, const bar *row)
{
    int blanks = LABEL_COLUMNS - indent - cli_columns(label.text);
    cli_print("%*s%s%s%*s %*s", indent, "", label.text, blanks < 0 ? "\n" : "",
              blanks < 0 ? LABEL_COLUMNS : blanks, "", WALL_COLUMNS - 1,
              thock_format_number(wall_ms, 2).text);
    if (!isnan(cpu_ms))
        cli_print(" %*s", CPU_COLUMNS - 1, thock_format_number(cpu_ms, 2).text);
    if (row)
        cli_print("%*s |%s|", isnan(cpu_ms) ? CPU_COLUMNS : 0, "", row->cells);
    cli_print("\n");
}

static void print_own_stages(const thock_slow_sound *slow)
{
    cli_print("%-*s%*s%*s %-*s%s\n", LABEL_COLUMNS, "  Its stages", WALL_COLUMNS, "wall ms",
              CPU_COLUMNS, "CPU ms", BAR_COLUMNS + 2 - (int)strlen("callback"), "plan", "callback");
    for (size_t i = 0; i < slow->timeline.count; i++) {
        const thock_log_stage *stage = slow->timeline.stages[i];
        bool names_thread = stage->thread && !stage->within;
        bar row = empty_bar(slow->job);
        draw_stage(&row, stage);
        print_row(4 + 2 * stage->depth,
                  prose_of("%s%s%s", stage->name->label, names_thread ? " on " : "",
                           names_thread ? stage->thread->label : ""),
                  thock_log_wall_ms(stage), stage->cpu_ms, &row);
    }
    if (slow->timeline.count < slow->job->stage_count)
        cli_print("    and %zu more, which --perfetto shows\n",
                  slow->job->stage_count - slow->timeline.count);
    print_row(4, prose_of("unaccounted"), slow->unaccounted_ms, NAN, NULL);
}

/* The blocker's time on its thread; with `wait`, only its waits of that name. */
static bar draw_blocker(const thock_slow_sound *slow, size_t index, const thock_log_name *wait)
{
    bar row = empty_bar(slow->job);
    const thock_timeline *timeline = &slow->details[index].timeline;
    for (size_t i = 0; i < timeline->count; i++) {
        const thock_log_stage *stage = timeline->stages[i];
        if (stage->thread == slow->blockers[index].thread &&
            (wait ? stage->within && stage->name == wait : !stage->within))
            draw_stage(&row, stage);
    }
    return row;
}

static void print_blocker(const thock_slow_sound *slow, size_t index)
{
    const thock_blocker *blocker = &slow->blockers[index];
    const thock_log_name *wait = blocker->waiting_on.name;
    bool drawn = index < slow->detail_count, elsewhere = blocker->thread != slow->thread;
    bar held = drawn ? draw_blocker(slow, index, NULL) : empty_bar(slow->job);
    print_row(4,
              prose_of("%s job %" PRId64 "%s%s", thock_log_kind_label(blocker->job),
                       blocker->job->id, elsewhere ? " on " : "",
                       elsewhere ? blocker->thread->label : ""),
              blocker->overlap_ms, NAN, drawn ? &held : NULL);
    if (wait) {
        bar waited = drawn ? draw_blocker(slow, index, wait) : held;
        print_row(6, prose_of("waiting on %s", wait->label), blocker->waiting_on.ms, NAN,
                  drawn ? &waited : NULL);
    }
    if (index == 0) {
        print_row(6, prose_of("all its time there"), slow->details[0].hold.wall_ms,
                  slow->details[0].hold.cpu_ms, NULL);
    }
}

static void print_queue(const thock_slow_sound *slow)
{
    if (!slow->thread)
        return;
    size_t shown = slow->listed_blockers;
    if (shown)
        cli_print("  Held %s while it waited\n", slow->thread->label);
    for (size_t i = 0; i < shown; i++)
        print_blocker(slow, i);
    if (shown < slow->blocker_count) {
        print_row(4, prose_of("with %zu more, in all", slow->blocker_count - shown),
                  slow->blocked_ms, NAN, NULL);
    }

    const thock_hold *lead = &slow->preceding;
    if (lead->job)
        cli_paragraph(2, "Queue depth %zu. Preceded by %s job %" PRId64 " (wall %s ms, CPU %s%s).",
                      slow->queue_depth, thock_log_kind_label(lead->job), lead->job->id,
                      thock_format_number(lead->wall_ms, 2).text,
                      isnan(lead->cpu_ms) ? "unknown" : thock_format_number(lead->cpu_ms, 2).text,
                      isnan(lead->cpu_ms) ? "" : " ms");
    else
        cli_paragraph(2, "Queue depth %zu. No job held %s before it.", slow->queue_depth,
                      slow->thread->label);
}

void print_slow_sounds(const thock_trace_result *result)
{
    for (size_t i = 0; i < result->slow_count; i++) {
        cli_print("\n");
        cli_paragraph(0, "%s", slow_sound_in_words(&result->slowest[i]).text);
        print_own_stages(&result->slowest[i]);
        print_queue(&result->slowest[i]);
    }
    if (result->slow_count)
        cli_print("\nBars: %c on a thread, %c waiting inside a stage, %c on no thread.\n",
                  ON_THREAD, NESTED_WAIT, QUEUED);
    if (result->slow_count < result->late)
        cli_print("%zu more late, beyond --top %zu.\n", result->late - result->slow_count,
                  result->slow_count);
}
