/* `thock glitch` on an hour of 16-bit stereo: glitch_hour_bench [MINUTES]. Needs 1.4 GB of disk. */
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/spoilt.h"
#include "tests/support/test.h"

#include <sndfile.h>
#include <stdio.h>

enum { PIECE_S = 20, CHANNELS = 2 };

static SNDFILE *create(const char *path)
{
    SF_INFO info = {.samplerate = SPOILT_RATE,
                    .channels = CHANNELS,
                    .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    require(file, "cannot write %s", path);
    return file;
}

static void append(SNDFILE *file, thock_signal sound)
{
    enum { FRAMES = 4000 };
    for (size_t done = 0; done < sound.count; done += FRAMES) {
        float frames[FRAMES][CHANNELS];
        for (size_t i = 0; i < FRAMES; i++) {
            frames[i][0] = sound.samples[done + i];
            frames[i][1] = 0.6F * sound.samples[done + i];
        }
        require(sf_writef_float(file, frames[0], FRAMES) == FRAMES, "the disk is full");
    }
}

typedef enum { TONE, MUSIC, COPY, FILTERED, WRONG, CASE_COUNT } bench_case;

/* The recording has a dropout in each piece. */
static void write_files(long pieces, bench_case chosen, const char *recording_path,
                        const char *reference_path)
{
    SNDFILE *recording = create(recording_path), *reference = create(reference_path);
    float low = 0;
    for (long piece = 0; piece < pieces; piece++) {
        thock_signal sound = chosen == TONE ? make_tone(997, PIECE_S)
                                            : make_material(STRINGS, PIECE_S, (uint64_t)piece);
        if (chosen >= COPY)
            append(reference, sound);
        if (chosen == WRONG)
            thock_signal_replace(&sound, make_material(SPEECH, PIECE_S, (uint64_t)piece));
        spoil(&sound,
              (fault){.kind = GLITCH_DROPOUT, .at = 100000 + 1000 * (piece % 7), .frames = 512});
        for (size_t i = 0; chosen == FILTERED && i < sound.count; i++)
            sound.samples[i] = low += 0.6F * (sound.samples[i] - low);
        append(recording, sound);
        thock_signal_free(&sound);
    }
    sf_close(recording);
    sf_close(reference);
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"tone", "music", "exact copy", "low-passed",
                                        "wrong reference"};
    long pieces = (argc > 1 ? strtol(argv[1], NULL, 10) : 60) * 60 / PIECE_S;
    const char *recording = scratch_path("recording.wav"),
               *reference = scratch_path("reference.wav");
    printf("Targets: 200 times real time, under 100 MB; the last two within 4 times the exact "
           "copy.\n");
    printf("%-18s %8s %12s %8s %s\n", "", "CPU s", "x real time", "peak MB", "glitches");
    for (int chosen = 0; chosen < CASE_COUNT; chosen++) {
        write_files(pieces, (bench_case)chosen, recording, reference);
        process_result run =
            chosen < COPY ? RUN_THOCK("glitch", recording, "--json")
                          : RUN_THOCK("glitch", recording, "--reference", reference, "--json");
        json_t *answer = answer_of(run, chosen == WRONG ? 3 : 0);
        printf("%-18s %8.2f %12.0f %8.0f %6.0f of %ld\n", names[chosen], run.cpu_seconds,
               (double)pieces * PIECE_S / run.cpu_seconds, run.peak_megabytes,
               chosen == WRONG ? 0 : number_at(answer, "glitch_count"),
               chosen == WRONG ? 0 : pieces);
        (void)fflush(stdout);
    }
    return 0;
}
