/* Recall and false alarms on seeded faults: glitch_recall_bench [TRIALS [FIRST_SEED [FILE...]]].
 * With files, the first channel of each takes the place of the made-up sounds.
 * RECALL_ROW=N runs one row, counted from 0, and RECALL_MISSES=1 lists each trial that failed. */
#include "tests/support/recall.h"
#include "tests/support/test.h"

#include <stdio.h>

enum { MAX_FILE_FRAMES = 6 * SPOILT_RATE, MAX_FILES = 16 };

static thock_signal load(const char *path)
{
    glitch_audio audio;
    thock_error error;
    require(glitch_open_file(path, &audio, &error) == THOCK_OK, "%s", error.message);
    thock_signal sound = thock_signal_new((thock_span){0, earlier(audio.frames, MAX_FILE_FRAMES)});
    require(sound.count > SPOILT_RATE, "%s is too short", path);
    glitch_read(&audio, 0, thock_signal_span(sound), sound.samples);
    glitch_close_file(&audio, NULL);
    float gain = (float)(0.5 / thock_signal_peak(sound));
    for (size_t i = 0; i < sound.count; i++)
        sound.samples[i] *= gain;
    return sound;
}

static void print_row(recall_row row, recall_tally sum)
{
    printf("| %s |", recall_row_name(row));
    for (int kind = 0; kind <= GLITCH_FAULT; kind++)
        if (sum.tried[kind])
            printf(" %d |", sum.found[kind]);
        else
            printf(" – |");
    printf(" %d of %d | %d | %d | %d in %.0f s | %.1f s |\n", sum.all_found, sum.all_tried,
           sum.unnoticed, sum.wrong_entries, sum.false_alarms, sum.clean_s, sum.unchecked_s);
    (void)fflush(stdout);
}

int main(int argc, char **argv)
{
    thock_signal sounds[MAX_FILES];
    const char *only_row = getenv("RECALL_ROW");
    recall_config config = {.trials = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 20,
                            .first_seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 0,
                            .seconds = 3,
                            .sounds = argc > 3 ? sounds : NULL,
                            .lists_misses = getenv("RECALL_MISSES") != NULL};
    for (int i = 3; i < argc && config.sound_count < MAX_FILES; i++)
        sounds[config.sound_count++] = load(argv[i]);
    printf("Faults named, placed and measured, of %d of each kind.\n\n| Method, path |",
           config.trials);
    for (int kind = 0; kind <= GLITCH_FAULT; kind++)
        printf(" %s |", glitch_kind_name((glitch_kind)kind));
    printf(" All | Unnoticed | Wrong entries | False alarms | Unchecked |\n");
    for (int row = 0; row < (config.sounds ? RECALL_ONE_TONE : RECALL_ROW_COUNT); row++)
        if (!only_row || strtol(only_row, NULL, 10) == row)
            print_row((recall_row)row, recall_run((recall_row)row, &config));
    for (int i = 0; i < config.sound_count; i++)
        thock_signal_free(&sounds[i]);
    return 0;
}
