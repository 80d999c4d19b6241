/* Recall and false alarms on seeded faults: glitch_recall_bench [TRIALS [FILE...]].
 * With files, the first channel of each takes the place of the made-up sounds. */
#include "calib/support/array.h"
#include "tests/support/spoilt.h"
#include "tests/support/test.h"

#include <stdio.h>

enum { CLEAN = GLITCH_KIND_COUNT, MAX_FILE_FRAMES = 10 * SPOILT_RATE };

static const double made_up_s = 3;

typedef enum { WITH_REFERENCE, ALONE, TONE } method;

static const struct {
    const char *name;
    method how;
    capture_path path;
} rows[] = {
    {"reference, digital", WITH_REFERENCE, {.noise_rms = 1e-5}},
    {"reference, drifting",
     WITH_REFERENCE,
     {.late_frames = 0.37, .drift_ppm = 100, .noise_rms = 1e-3}},
    {"reference, analogue",
     WITH_REFERENCE,
     {.late_frames = 0.37, .drift_ppm = -50, .noise_rms = 2e-4, .is_analogue = true}},
    {"no reference", ALONE, {.noise_rms = 0}},
    {"tone, analogue",
     TONE,
     {.late_frames = 0.37, .drift_ppm = 100, .noise_rms = 1e-3, .is_analogue = true}},
};

typedef struct {
    int found[GLITCH_KIND_COUNT], tried[GLITCH_KIND_COUNT];
    size_t false_alarms, wrong_entries;
    double clean_s;
} tally;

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

static bool is_sought(method how, int kind)
{
    if (how == ALONE)
        return kind == GLITCH_DROPOUT || kind == GLITCH_STUTTER || kind == GLITCH_CLIPPING ||
               kind == CLEAN;
    return how == WITH_REFERENCE || (kind != GLITCH_DOUBLE_TRIGGER && kind != GLITCH_CLIPPING);
}

static void try_fault(size_t row, thock_signal sound, int kind, thock_random *random, tally *sum)
{
    thock_signal heard = thock_signal_copy(sound, thock_signal_span(sound));
    fault made = random_fault(kind == CLEAN ? GLITCH_POP : (glitch_kind)kind, sound, random);
    if (kind != CLEAN)
        spoil(&heard, made);
    capture(&heard, rows[row].path, random);
    glitch_audio recording = audio_of(&heard, 1), reference = audio_of(&sound, 1);
    glitch_config config = {.reference = rows[row].how == WITH_REFERENCE ? &reference : NULL};
    glitch_result result;
    size_t right = 0, count = 0;
    if (glitch_find(&recording, &config, &result, NULL, NULL) == THOCK_OK) {
        count = result.log.count;
        for (size_t i = 0; i < result.log.listed; i++)
            right += is_fault(&result.log.items[i], made, rows[row].path);
        glitch_result_free(&result);
    }
    if (kind == CLEAN) {
        sum->false_alarms += count;
        sum->clean_s += (double)sound.count / SPOILT_RATE;
    } else {
        sum->tried[kind]++;
        sum->found[kind] += right > 0;
        sum->wrong_entries += count - right;
    }
    thock_signal_free(&heard);
}

static void print_row(size_t row, const tally *sum)
{
    printf("%-20s", rows[row].name);
    for (int kind = 0; kind < GLITCH_KIND_COUNT; kind++)
        if (sum->tried[kind])
            printf(" %4d/%-4d", sum->found[kind], sum->tried[kind]);
        else
            printf(" %9s", "-    ");
    printf(" %6zu %6zu in %.0f s\n", sum->wrong_entries, sum->false_alarms, sum->clean_s);
    (void)fflush(stdout);
}

int main(int argc, char **argv)
{
    long trials = argc > 1 ? strtol(argv[1], NULL, 10) : 4;
    int sound_count = argc > 2 ? argc - 2 : MATERIAL_COUNT;
    printf("Faults named, placed to 6 ms and measured to 4 frames, of those tried; wrong entries\n"
           "beside those; false alarms in clean sound.\n%-20s",
           "");
    for (int kind = 0; kind < GLITCH_KIND_COUNT; kind++)
        printf(" %9.8s", glitch_kind_name((glitch_kind)kind));
    printf(" %6s %6s\n", "wrong", "false");
    for (size_t row = 0; row < THOCK_COUNT(rows); row++) {
        tally sum = {0};
        for (long trial = 0; trial < trials * sound_count; trial++) {
            thock_random random = {(uint64_t)trial};
            int which = (int)(trial % sound_count);
            thock_signal sound =
                rows[row].how == TONE
                    ? make_tone(exp(thock_random_between(&random, log(100), log(10000))), made_up_s)
                : argc > 2 ? load(argv[2 + which])
                           : make_material((material)which, made_up_s, (uint64_t)trial);
            for (int kind = 0; kind <= CLEAN; kind++)
                if (is_sought(rows[row].how, kind))
                    try_fault(row, sound, kind, &random, &sum);
            thock_signal_free(&sound);
        }
        print_row(row, &sum);
    }
    return 0;
}
