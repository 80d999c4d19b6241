/* thock sync's accuracy on simulated films, or its cost on video files.
 *
 *     sync_bench FIRST_SEED RUNS
 *     sync_bench --cost VIDEO...    CPU time against ffmpeg's decoding alone, and thock's own
 * memory
 */
#include "calib/support/array.h"
#include "calib/support/random.h"
#include "tests/support/filmed_game.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <sys/resource.h>

static double cpu_s_of(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/* The peak memory is that of all the videos so far, so give the short ones first. */
static void print_cost(const char *path)
{
    static sync_result result;
    thock_error error;
    double decoding_s = process_run((const char *const[]){"ffmpeg", "-v", "error", "-i", path, "-f",
                                                          "null", "-", NULL},
                                    3600)
                            .cpu_seconds;
    double began_s = cpu_s_of(RUSAGE_SELF) + cpu_s_of(RUSAGE_CHILDREN);
    require(sync_video(path, NULL, NULL, &result, NULL, &error) == THOCK_OK, "%s", error.message);
    double took_s = cpu_s_of(RUSAGE_SELF) + cpu_s_of(RUSAGE_CHILDREN) - began_s;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%s: %.0f s, %zu hits; %.2f s of CPU, %.2f times decoding's %.2f; %ld MB\n", path,
           result.seconds, result.summary.n, took_s, took_s / decoding_s, decoding_s,
           usage.ru_maxrss / 1024);
    (void)fflush(stdout);
    sync_free(&result);
}

static void print_accuracy(const char *name, filmed_game game, thock_random *random, long runs)
{
    static sync_result result;
    int answered = 0, wrong = 0, warned = 0;
    double worst_ms = 0, widest_ms = 0;
    for (long run = 0; run < runs; run++) {
        thock_notices notices = {0};
        double truth_ms;
        game.seed = thock_random_bits(random);
        game.sample_rate = 48000;
        game.late_ms = thock_random_between(random, -300, 600);
        if (sync_filmed_game(&game, &result, &truth_ms, &notices, NULL) == THOCK_OK) {
            double error_ms = fabs(result.summary.median - truth_ms);
            answered++;
            wrong += game.is_unrelated || error_ms > result.uncertainty_ms;
            warned += notices.count > 0;
            worst_ms = fmax(worst_ms, error_ms);
            widest_ms = fmax(widest_ms, result.uncertainty_ms);
        }
        sync_free(&result);
    }
    printf("%-30s %4d/%-4ld %5d %6d %9.2f %7.2f\n", name, answered, runs, wrong, warned, worst_ms,
           widest_ms);
}

int main(int argument_count, char **arguments)
{
    static const struct {
        const char *name;
        filmed_game game;
    } rows[] = {
        {"a hit, in silence", {0}},
        {"a hit, music as loud", {.music_rms = 0.05}},
        {"a hit, music 10 dB louder", {.music_rms = 0.16}},
        {"two notes, music 10 dB softer", {.sound = EFFECT_COIN, .music_rms = 0.045}},
        {"a whisper, then a hit; music", {.sound = EFFECT_WHISPER_HIT, .music_rms = 0.05}},
        {"falling notes, 3 a second", {.scene = FILM_NOTES, .gap_s = 0.22, .music_rms = 0.03}},
        {"a camera at 29.97", {.fps = 29.97, .music_rms = 0.03}},
        {"another game's sound", {.is_unrelated = true, .music_rms = 0.03}},
    };
    if (argument_count > 1 && strcmp(arguments[1], "--cost") == 0) {
        for (int i = 2; i < argument_count; i++)
            print_cost(arguments[i]);
        return 0;
    }
    thock_random random = {argument_count > 1 ? strtoull(arguments[1], NULL, 10) : 1};
    printf("film                           answered  wrong warned  error ms    ± ms\n");
    for (size_t row = 0; row < THOCK_COUNT(rows); row++)
        print_accuracy(rows[row].name, rows[row].game, &random,
                       argument_count > 2 ? strtol(arguments[2], NULL, 10) : 10);
    return 0;
}
