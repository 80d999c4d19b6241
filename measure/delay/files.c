#include "measure/delay/files.h"

#include "calib/os/files.h"
#include "measure/delay/probe.h"
#include "measure/source/sound_file.h"

/* What 16 bits and a lossy codec may change, against the probe's own energy. At 192 kHz,
 * Vorbis keeps only a quarter of the band. */
static const double EXACT_ERROR_DB = -60, LOSSY_ERROR_DB = -0.5;
enum { MAX_PROBE_BYTES = 4 << 20 }; /* at the highest rate */

static void read_channel(void *file, size_t channel, thock_signal to)
{
    sound_read_channel(file, channel, to);
}

static thock_status open_source(const char *path, delay_source *source, sound_format *format,
                                thock_error *error)
{
    sound_file *file;
    thock_status status = sound_open(path, &file, format, error);
    if (status == THOCK_OK)
        *source = (delay_source){read_channel,
                                 file,
                                 format->channels,
                                 {0, format->frames},
                                 .sample_rate = format->sample_rate};
    return status;
}

thock_status delay_analyze_files(const char *reference_path, const char *recording_path,
                                 size_t channel, delay_analysis *analysis, thock_notices *notices,
                                 thock_error *error)
{
    delay_source files[2] = {{0}};
    sound_format format;
    thock_status status = open_source(reference_path, &files[0], &format, error);
    if (status == THOCK_OK)
        status = open_source(recording_path, &files[1], &format, error);
    if (status == THOCK_OK && channel > format.channels) {
        THOCK_NOTIFY(notices, NOTICE_SEARCH_ALL_CHANNELS);
        status = THOCK_FAIL(error, THOCK_BAD_ARGUMENT, "There is no channel %zu: %s has %zu.",
                            channel, recording_path, format.channels);
    }
    delay_source recording = channel ? delay_one_channel(&files[1], channel - 1) : files[1];
    if (status == THOCK_OK)
        status = delay_analyze(&files[0], &recording, analysis, notices, error);
    for (size_t i = 0; i < 2 && files[i].user; i++) {
        /* What a file leaves open about its own times goes into the ±, or there is no figure. */
        double doubt_ms = 0;
        if (status == THOCK_OK &&
            (status = sound_file_uncertainty(files[i].user, &doubt_ms, error)) == THOCK_OK)
            analysis->reading.uncertainty_ms += doubt_ms;
        sound_warn_of_damage(files[i].user, notices);
        sound_close(files[i].user);
    }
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

bool is_probe_file(const char *path)
{
    delay_source file = {0};
    sound_format format;
    if (thock_os_file_bytes(path) > MAX_PROBE_BYTES ||
        open_source(path, &file, &format, NULL) != THOCK_OK)
        return false;
    thock_signal probe = probe_for_file(format.sample_rate), difference = {0};
    if (format.channels == 1 && format.frames == (int64_t)probe.count)
        difference = delay_read(&file, file.span);
    thock_signal_add(difference, probe, -1);
    bool is_probe =
        difference.count && db_from_gain(thock_signal_rms(difference) / thock_signal_rms(probe)) <
                                (format.sample_bytes ? EXACT_ERROR_DB : LOSSY_ERROR_DB);
    thock_signal_free(&difference);
    thock_signal_free(&probe);
    sound_close(file.user);
    return is_probe;
}
