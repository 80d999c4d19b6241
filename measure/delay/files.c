#include "measure/delay/files.h"

#include "measure/delay/probe.h"
#include "measure/source/sound_file.h"

#include <stdlib.h>

enum { BUFFER_SAMPLES = 1 << 16 };

typedef struct {
    sound_file *file;
    sound_format format;
    float *buffer;
    size_t buffer_frames;
    delay_source source;
} file_source;

static void read_channel(void *user, size_t channel, thock_signal to)
{
    file_source *from = user;
    for (size_t done = 0; done < to.count; done += from->buffer_frames) {
        size_t frames = min_size(from->buffer_frames, to.count - done);
        sound_read(from->file, to.first + (int64_t)done, frames, from->buffer);
        for (size_t frame = 0; frame < frames; frame++)
            to.samples[done + frame] = from->buffer[frame * from->format.channels + channel];
    }
}

static thock_status open_source(const char *path, file_source *from, thock_error *error)
{
    thock_status status = sound_open(path, &from->file, &from->format, error);
    if (status != THOCK_OK)
        return status;
    const sound_format *format = &from->format;
    from->buffer_frames = BUFFER_SAMPLES / format->channels + 1;
    from->buffer = malloc(from->buffer_frames * format->channels * sizeof *from->buffer);
    from->source = (delay_source){
        read_channel, from, format->channels, {0, format->frames}, format->sample_rate};
    return from->buffer ? THOCK_OK : THOCK_OUT_OF_MEMORY(error);
}

static void close_source(file_source *from, thock_warnings *warnings)
{
    if (from->file) {
        sound_warn_of_damage(from->file, warnings);
        sound_close(from->file);
    }
    free(from->buffer);
}

thock_status delay_analyze_files(const char *reference_path, const char *recording_path,
                                 delay_analysis *analysis, thock_warnings *warnings,
                                 thock_error *error)
{
    file_source reference = {0}, recording = {0};
    thock_status status = open_source(reference_path, &reference, error);
    if (status == THOCK_OK)
        status = open_source(recording_path, &recording, error);
    if (status == THOCK_OK)
        status = delay_analyze(&reference.source, &recording.source, analysis, warnings, error);
    close_source(&reference, warnings);
    close_source(&recording, warnings);
    return status;
}

thock_status delay_write_probe(const char *path, double sample_rate, delay_probe_file *written,
                               thock_error *error)
{
    thock_signal probe = probe_for_file(sample_rate);
    if (!probe.samples)
        return THOCK_OUT_OF_MEMORY(error);
    *written = (delay_probe_file){sample_rate, (double)probe.count / sample_rate,
                                  db_from_gain(thock_signal_peak(probe))};
    thock_status status = sound_write(path, probe.samples, probe.count, 1, sample_rate, error);
    thock_signal_free(&probe);
    return status;
}
