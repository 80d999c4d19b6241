/* How honest and how quick tapping is: taps_bench [PEOPLE.csv]
 * The file has the columns subject,trial,isi,asynch, as in Bååth and Madison's data. */
#include "calib/support/summary.h"
#include "tests/support/player.h"
#include "tests/support/test.h"

#include <stdio.h>

enum { RUNS = 1000, RANDOM_RUNS = 100000, TAPS = 24, MAX_SUBJECTS = 64, MAX_TRIALS = 32 };

typedef struct {
    double sum_ms;
    int tap_count;
    double taps_ms[MAX_TRIALS][TAPS];
    size_t counts[MAX_TRIALS];
} person;

static void read_people(const char *path, person *people)
{
    FILE *file = fopen(path, "r");
    require(file, "cannot read %s", path);
    for (char line[256]; fgets(line, sizeof line, file);) {
        int subject, trial, beat_ms;
        double ms;
        if (sscanf(line, "%d,%d,%d,%lf", &subject, &trial, &beat_ms, &ms) != 4 ||
            beat_ms != CALIBRATION_BEAT_MS)
            continue;
        require(subject >= 0 && subject < MAX_SUBJECTS && trial >= 0 && trial < MAX_TRIALS, "%s",
                line);
        person *tapper = &people[subject];
        tapper->sum_ms += ms;
        tapper->tap_count++;
        if (tapper->counts[trial] < TAPS)
            tapper->taps_ms[trial][tapper->counts[trial]++] = ms;
    }
    (void)fclose(file);
}

static void try_people(const char *path)
{
    static person people[MAX_SUBJECTS];
    static double margins_ms[MAX_SUBJECTS * MAX_TRIALS];
    read_people(path, people);
    size_t trials = 0, answered = 0, covered = 0;
    for (const person *tapper = people; tapper < people + MAX_SUBJECTS; tapper++)
        for (size_t trial = 0; trial < MAX_TRIALS; trial++) {
            thock_tap_result result;
            trials += tapper->counts[trial] > 0;
            if (thock_tap_estimate(tapper->taps_ms[trial], tapper->counts[trial], NULL, &result,
                                   NULL) != THOCK_OK)
                continue;
            margins_ms[answered++] = result.margin_ms;
            covered +=
                fabs(result.offset_ms - tapper->sum_ms / tapper->tap_count) <= result.margin_ms;
        }
    printf("people: answered %zu of %zu, covered %zu, median margin %.1f ms\n", answered, trials,
           covered, thock_median(margins_ms, answered));
}

static void try_random_taps(void)
{
    thock_random random = {1};
    int accepted = 0;
    for (int run = 0; run < RANDOM_RUNS; run++) {
        double taps_ms[TAPS];
        thock_tap_result result;
        for (size_t i = 0; i < TAPS; i++)
            taps_ms[i] = thock_random_between(&random, -300, 300);
        accepted += thock_tap_estimate(taps_ms, TAPS, NULL, &result, NULL) == THOCK_OK;
    }
    printf("%d random taps: accepted %d of %d\n", TAPS, accepted, RANDOM_RUNS);
}

static void try_player(const char *name, simulated_player player, double least_ms, double most_ms)
{
    calibration_flow *flow = &(calibration_flow){0};
    require(flow, "out of memory");
    thock_random random = {1};
    double seconds[RUNS];
    int answered = 0, wrong_beat = 0;
    for (int run = 0; run < RUNS; run++) {
        player.seed = thock_random_bits(&random);
        player.sound_ms = thock_random_between(&random, least_ms, most_ms);
        seconds[run] = play_step(flow, STEP_SOUND, &player);
        const step_result *result = &flow->result;
        if (result->error.status != THOCK_OK)
            continue;
        answered++;
        wrong_beat += fabs(result->figure.ms - player.sound_ms) > CALIBRATION_BEAT_MS / 2.0;
    }
    thock_summary time = thock_summarize(seconds, RUNS);
    printf("%s: answered %d of %d, wrong beat %d, median %.0f s, p95 %.0f s, longest %.0f s\n",
           name, answered, RUNS, wrong_beat, time.median, time.p95, time.max);
    flow_leave(flow);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        try_people(argv[1]);
    try_random_taps();
    simulated_player usual = {.bias_ms = -40,
                              .sd_ms = 27,
                              .correlation = 0.45,
                              .beats_before_joining = 3,
                              .taps_after_the_end = true};
    simulated_player sloppy = usual, restless = usual;
    sloppy.miss_share = sloppy.slip_share = 1.0 / 7;
    restless.taps_in_rests = true;
    restless.miss_share = 0.1;
    try_player("steady", (simulated_player){.sd_ms = 5}, -100, 1000);
    try_player("usual", usual, -100, 1000);
    try_player("sloppy", sloppy, -100, 1000);
    try_player("taps through the rests", restless, -100, 1000);
    try_player("usual, 2.2 to 4 s late", usual, 2200, 4000);
    return 0;
}
