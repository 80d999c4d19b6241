/* How well a plain `thock measure` on PipeWire speaks for the next one, and how well two of them
 * give the difference between two outputs. */
#include "calib/support/array.h"
#include "tests/support/lab.h"
#include "tests/support/test.h"

enum { PAIRS = 4 };

typedef struct {
    double ms, within_ms, seconds;
} answer;

static answer measure(const char *output)
{
    process_result run = RUN_THOCK("measure", "--output", output, "--json");
    json_t *json = answer_of(run, 0);
    return (answer){number_at(json, "round_trip_ms"), number_at(json, "uncertainty_ms"),
                    run.seconds};
}

static void compare_outputs(int block_frames)
{
    lab_start_pipewire(block_frames);
    lab_connect_earbuds();
    double lowest_ms = INFINITY, highest_ms = 0, worst_ms = 0, widest_ms = 0, slowest_s = 0;
    int covered = 0;
    for (int pair = 0; pair < PAIRS; pair++) {
        answer near = measure("speakers"), far = measure("earbuds");
        double error_ms = fabs(far.ms - near.ms - LAB_EARBUDS_LATER_MS);
        covered += error_ms <= hypot(near.within_ms, far.within_ms);
        worst_ms = fmax(worst_ms, error_ms);
        lowest_ms = fmin(lowest_ms, near.ms);
        highest_ms = fmax(highest_ms, near.ms);
        widest_ms = fmax(widest_ms, fmax(near.within_ms, far.within_ms));
        slowest_s = fmax(slowest_s, fmax(near.seconds, far.seconds));
    }
    printf("%5d %11.2f %10.2f %17.2f %5d of %d %9.1f\n", block_frames, highest_ms - lowest_ms,
           widest_ms, worst_ms, covered, PAIRS, slowest_s);
    (void)lab_stop(NULL);
}

int main(void)
{
    static const int blocks[] = {256, 1024, 2048};
    printf("block  spread, ms  widest ±  difference off by  within ±  slowest, s\n");
    for (size_t i = 0; i < THOCK_COUNT(blocks); i++)
        compare_outputs(blocks[i]);
    return 0;
}
