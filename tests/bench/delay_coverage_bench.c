/* How often the estimator's uncertainty holds, on simulated paths: delay_coverage_bench [PATHS] */
#include "calib/support/summary.h"
#include "tests/support/simulated_path.h"
#include "tests/support/test.h"

#include <stdio.h>

enum { RATE = 8000, USUAL_PATHS = 2000, PATHS_PER_LIVE_PATH = 10 };

static bool read_path(const simulated_path *path, bool live, delay_reading *reading)
{
    if (live) {
        live_outcome outcome = measure_through(path, (meter_config){0}, false);
        *reading = outcome.take.reading;
        return outcome.status == THOCK_OK;
    }
    thock_signal probe = new_probe(1.5, RATE, path->seed);
    offline_outcome outcome = analyze_through(path, probe);
    thock_signal_free(&probe);
    *reading = outcome.analysis.reading;
    return outcome.status == THOCK_OK;
}

static void try_paths(const char *name, simulated_path (*draw)(thock_random *), size_t paths,
                      bool live)
{
    thock_random random = {1};
    double *errors = calloc(paths + 1, sizeof *errors), *widths = calloc(paths + 1, sizeof *widths);
    require(errors && widths, "out of memory");
    size_t answered = 0, covered = 0, drift_covered = 0;
    for (size_t i = 0; i < paths; i++) {
        simulated_path path = draw(&random);
        delay_reading reading;
        if (!read_path(&path, live, &reading))
            continue;
        double error_ms = fabs(reading.delay_ms - path.delay_ms);
        covered += error_ms <= reading.uncertainty_ms;
        drift_covered +=
            !(fabs(reading.drift.ppm - path.drift_ppm) > reading.drift.uncertainty_ppm);
        if (error_ms > reading.uncertainty_ms)
            printf("  missed path %zu: off by %.4f ms, against ± %.4f\n", i, error_ms,
                   reading.uncertainty_ms);
        errors[answered] = frames_from_ms(error_ms, RATE);
        widths[answered++] = frames_from_ms(reading.uncertainty_ms, RATE);
    }
    printf("%-14s %6zu %9zu %8zu %14zu %13.4f %9.4f\n", name, paths, answered, covered,
           drift_covered, thock_median(errors, answered), thock_median(widths, answered));
    free(widths);
    free(errors);
}

int main(int argc, char **argv)
{
    size_t paths = argc > 1 ? strtoul(argv[1], NULL, 10) : USUAL_PATHS;
    printf("Simulated, at %d Hz; the medians are in frames.\n", RATE);
    printf("                paths  answered  covered  drift covered  median error  median ±\n");
    try_paths("plain, file", random_plain_path, paths, false);
    try_paths("room, file", random_room_path, paths / 2, false);
    try_paths("plain, live", random_plain_path, paths / PATHS_PER_LIVE_PATH, true);
    try_paths("room, live", random_room_path, paths / PATHS_PER_LIVE_PATH / 2, true);
    return 0;
}
