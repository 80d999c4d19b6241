/* `thock trace --json` on a queue that grows thousands deep, beside Jansson's bare parse. */
#include "calib/support/units.h"
#include "tests/support/process.h"
#include "tests/support/queue_history.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <thock/time.h>

static double parse_seconds(const char *path)
{
    char line[1024];
    FILE *file = fopen(path, "r");
    require(file, "cannot read %s", path);
    int64_t start_ns = thock_now_ns();
    while (fgets(line, sizeof line, file))
        json_decref(json_loads(line, 0, NULL));
    double seconds = s_from_ns(thock_now_ns() - start_ns);
    (void)fclose(file);
    return seconds;
}

/* A child's peak memory starts from its parent's size, so the parent holds no result. */
static void measure(size_t lines, bool shuffled)
{
    const char *path = scratch_path("history.jsonl");
    history_config config = {1, lines / HISTORY_LINES_PER_JOB, 1, 73, shuffled};
    free(write_queue_history(path, &config));
    double jansson_s = parse_seconds(path);
    process_result run = RUN_THOCK("trace", path, "--json");
    json_t *answer = answer_of(run, 0);
    printf("%9zu %-9s %7.0f %9.2f %9.2f %6.2f %8.0f\n", lines, shuffled ? "shuffled" : "in order",
           number_at(answer, "slowest.0.queue_depth"), run.seconds, jansson_s,
           run.seconds / jansson_s, run.peak_megabytes);
    json_object_clear(answer);
}

int main(void)
{
    printf("The target for a million lines: 5 s at most, and under 300 MB.\n");
    printf("%9s %-9s %7s %9s %9s %6s %8s\n", "lines", "", "depth", "thock s", "Jansson s", "ratio",
           "peak MB");
    measure(100000, false);
    measure(300000, false);
    measure(1000000, false);
    measure(1000000, true);
    return 0;
}
