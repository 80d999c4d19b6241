/* The time and memory that reading an hour of stereo takes. With a file's name, it reads that. */
#include "calib/support/array.h"
#include "measure/source/sound_file.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <stdio.h>

static int read_to_the_end(const char *path)
{
    sound_file *file;
    sound_format format;
    if (sound_open(path, &file, &format, NULL) != THOCK_OK)
        return 1;
    float samples[4096];
    for (int64_t frame = 0; frame < format.frames; frame += (int64_t)THOCK_COUNT(samples))
        for (size_t channel = 0; channel < format.channels; channel++)
            sound_read_channel(file, channel, (thock_signal){samples, frame, THOCK_COUNT(samples)});
    sound_close(file);
    printf("%.0f s of sound", (double)format.frames / format.sample_rate);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return read_to_the_end(argv[1]);
    static const char *const names[][2] = {
        {"short.mp3", "hour.mp3"}, {"short.ogg", "hour.ogg"}, {"short.m4a", "hour.m4a"}};
    for (size_t i = 0; i < THOCK_COUNT(names); i++) {
        const char *part = scratch_path(names[i][0]), *hour = scratch_path(names[i][1]);
        RUN("ffmpeg", "-f", "lavfi", "-i", "anoisesrc=d=10:c=pink", "-ac", "2", part);
        RUN("ffmpeg", "-stream_loop", "359", "-i", part, "-c", "copy", hour);
        process_result read = RUN(argv[0], hour);
        if (read.exit_code != 0)
            return 1;
        printf("%s: %s in %.1f s of CPU and %.0f MB\n", names[i][1], read.out, read.cpu_seconds,
               read.peak_megabytes);
    }
    return 0;
}
