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

/* The recording has a dropout in each piece. With a reference, it lies between the frames. */
static void write_files(long pieces, bool is_tone, const char *recording_path,
                        const char *reference_path)
{
    SNDFILE *recording = create(recording_path),
            *reference = reference_path ? create(reference_path) : NULL;
    float last = 0;
    for (long piece = 0; piece < pieces; piece++) {
        thock_signal sound =
            is_tone ? make_tone(997, PIECE_S) : make_material(STRINGS, PIECE_S, (uint64_t)piece);
        if (reference)
            append(reference, sound);
        spoil(&sound,
              (fault){.kind = GLITCH_DROPOUT, .at = 100000 + 1000 * (piece % 7), .frames = 512});
        for (size_t i = 0; reference && i < sound.count; i++) {
            float next = sound.samples[i];
            sound.samples[i] = 0.5F * next + 0.2F * last;
            last = next;
        }
        append(recording, sound);
        thock_signal_free(&sound);
    }
    sf_close(recording);
    if (reference)
        sf_close(reference);
}

static void print_run(const char *name, long pieces, process_result run)
{
    json_t *answer = answer_of(run, 0);
    printf("%-18s %8.1f %12.0f %8.0f %6.0f of %ld\n", name, run.seconds,
           number_at(answer, "duration_s") / run.seconds, run.peak_megabytes,
           number_at(answer, "glitch_count"), pieces);
    (void)fflush(stdout);
}

int main(int argc, char **argv)
{
    long pieces = (argc > 1 ? strtol(argv[1], NULL, 10) : 60) * 60 / PIECE_S;
    const char *recording = scratch_path("recording.wav"),
               *reference = scratch_path("reference.wav");
    printf("The target: 100 times real time or better, in under 100 MB.\n");
    printf("%-18s %8s %12s %8s %s\n", "", "seconds", "x real time", "peak MB", "glitches");
    write_files(pieces, true, recording, NULL);
    print_run("tone", pieces, RUN_THOCK("glitch", recording, "--json"));
    write_files(pieces, false, recording, reference);
    print_run("music", pieces, RUN_THOCK("glitch", recording, "--json"));
    print_run("music, reference", pieces,
              RUN_THOCK("glitch", recording, "--reference", reference, "--json"));
    return 0;
}
