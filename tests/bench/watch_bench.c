/* How often thock watch answers, refuses and is wrong, on simulated games.
 *
 *     watch_bench FIRST_SEED RUNS [--music FILE]... [--sound FILE]...
 *
 * Each row has RUNS games, which differ in their music, frame rate, block and delay. Files take
 * the place of the built-in music and sounds. */
#include "calib/os/clock.h"
#include "calib/support/random.h"
#include "measure/dsp/resample.h"
#include "measure/source/sound_file.h"
#include "measure/watch/result.h"
#include "tests/support/test.h"
#include "tests/support/watched_game.h"

#include <stdio.h>

enum { RATE = 48000, MOST_FILES = 16, LONGEST_S = 20, LOUDEST_MS = 100 };

typedef struct {
    thock_signal items[MOST_FILES];
    const char *names[MOST_FILES];
    size_t count;
} sound_list;

typedef struct {
    int untimed;                 /* presses, in the games that were answered */
    int answered, wrong, hidden; /* hidden: right only by the allowance for a hidden beginning */
    double worst_error_ms, worst_press_ms, worst_uncertainty_ms, worst_cpu_s;
} tally;

static void load(const char *path, sound_list *list)
{
    sound_file *file;
    sound_format format;
    thock_error error;
    require(list->count < MOST_FILES, "too many files");
    require(sound_open(path, &file, &format, &error) == THOCK_OK, "%s", error.message);
    thock_signal sound = thock_signal_new(
        (thock_span){0, (int64_t)fmin((double)format.frames, LONGEST_S * format.sample_rate)});
    sound_read_channel(file, 0, sound);
    sound_close(file);
    if (format.sample_rate != RATE)
        thock_signal_replace(&sound, thock_resample(sound, RATE / format.sample_rate));
    list->names[list->count] = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    list->items[list->count++] = sound;
}

/* Of its loudest stretch, if it is to be a short one. */
static double rms_of(thock_signal signal, int64_t frames)
{
    double most = 0;
    for (int64_t first = 0; first < (int64_t)signal.count; first += frames / 4)
        most = fmax(most, thock_signal_energy(
                              thock_signal_view(signal, (thock_span){first, first + frames})));
    return sqrt(most / (double)frames);
}

static void try_game(watched_game game, bool gives_file, tally *sums)
{
    static game_capture capture;
    static watched_truth truth;
    static watch_result result;
    thock_random random = {~game.seed};
    game.sample_rate = RATE;
    game.frame_ms = 1000 / thock_random_between(&random, 30, 144);
    game.block_ms = ms_from_frames(256 << thock_random_below(&random, 4), RATE);
    game.hidden_ms = thock_random_between(&random, 5, 250);
    game.drift_ppm = thock_random_between(&random, -700, 700);
    capture_watched_game(&game, &capture, &truth);

    int64_t began_ns = thock_os_thread_cpu_ns();
    effect_asset asset = {game.sounds[0], RATE};
    thock_status status = watch_analyze(&capture, gives_file ? &asset : NULL, &result, NULL, NULL);
    sums->worst_cpu_s = fmax(sums->worst_cpu_s, s_from_ns(thock_os_thread_cpu_ns() - began_ns));
    capture_free(&capture);
    if (status != THOCK_OK)
        return;
    double errors_ms[MAX_CUES];
    size_t count = 0;
    for (size_t i = 0; i < result.press_count; i++)
        if (!isnan(result.presses[i].sound_ms))
            errors_ms[count++] = result.presses[i].sound_ms - truth.sound_ms[i];
    thock_summary errors = thock_summarize(errors_ms, count);
    sums->answered++;
    sums->untimed += (int)(result.press_count - count);
    sums->wrong += !game.sounds[0].samples || fabs(errors.median) > result.uncertainty_ms;
    double heard_ms = result.uncertainty_ms - result.hidden_start_ms;
    sums->hidden += errors.median > heard_ms && errors.median <= result.uncertainty_ms;
    sums->worst_error_ms = fmax(sums->worst_error_ms, fabs(errors.median));
    sums->worst_press_ms =
        fmax(sums->worst_press_ms, fmax(errors.max - errors.median, errors.median - errors.min));
    sums->worst_uncertainty_ms = fmax(sums->worst_uncertainty_ms, heard_ms);
}

static void print_row(const char *name, thock_signal sound, double music_db, bool gives_file,
                      const sound_list *music, uint64_t *seed, long runs)
{
    tally sums = {0};
    for (long run = 0; run < runs; run++) {
        watched_game game = {.seed = (*seed)++, .sounds = {sound}};
        game.music = music->items[game.seed % music->count];
        double level = sound.samples ? rms_of(sound, RATE * LOUDEST_MS / 1000) : 0.05;
        game.music_gain =
            level * gain_from_db(music_db) / rms_of(game.music, (int64_t)game.music.count);
        try_game(game, gives_file, &sums);
    }
    printf("%-18s %+5.0f %5s %5d/%-3ld %5d %6d %7d %9.2f %9.2f %7.2f %6.2f\n", name, music_db,
           gives_file ? "yes" : "no", sums.answered, runs, sums.wrong, sums.hidden, sums.untimed,
           sums.worst_error_ms, sums.worst_press_ms, sums.worst_uncertainty_ms, sums.worst_cpu_s);
    (void)fflush(stdout);
}

int main(int argument_count, char **arguments)
{
    uint64_t seed = argument_count > 1 ? strtoull(arguments[1], NULL, 10) : 1;
    long runs = argument_count > 2 ? strtol(arguments[2], NULL, 10) : 4;
    sound_list music = {0}, sounds = {0};
    for (int i = 3; i + 1 < argument_count; i += 2)
        load(arguments[i + 1], strcmp(arguments[i], "--music") == 0 ? &music : &sounds);
    static const char *const names[] = {"hit",   "two notes",         "thump",
                                        "swell", "whisper, then hit", "hum, then hit"};
    for (size_t wanted = sounds.count ? 0 : EFFECT_KINDS; sounds.count < wanted; sounds.count++) {
        sounds.names[sounds.count] = names[sounds.count];
        sounds.items[sounds.count] = make_effect((effect_kind)sounds.count, RATE, seed);
    }
    for (size_t wanted = music.count ? 0 : 4; music.count < wanted; music.count++)
        music.items[music.count] =
            make_music(music.count ? MUSIC_BAND : MUSIC_TICKS, RATE, seed + music.count);

    printf("sound           music dB  file  answered wrong hidden untimed  error ms  press ms    ± "
           "ms  CPU "
           "s\n");
    print_row("none", (thock_signal){0}, 0, false, &music, &seed, 3 * runs);
    for (size_t i = 0; i < sounds.count; i++) {
        /* A game cuts its sound off when it plays it again. */
        thock_signal sound = thock_signal_view(sounds.items[i], (thock_span){0, RATE * 55 / 100});
        print_row(sounds.names[i], sound, 0, false, &music, &seed, runs);
        print_row(sounds.names[i], sound, 10, false, &music, &seed, runs);
        print_row(sounds.names[i], sound, 15, true, &music, &seed, runs);
    }
    return 0;
}
