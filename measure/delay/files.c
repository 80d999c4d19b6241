#include "measure/delay/files.h"

#include "measure/delay/probe.h"
#include "measure/source/sound_file.h"

static void read_channel(void *file, size_t channel, thock_signal to)
{
    sound_read_channel(file, channel, to);
}

static thock_status open_source(const char *path, delay_source *source, thock_error *error)
{
    sound_file *file;
    sound_format format;
    thock_status status = sound_open(path, &file, &format, error);
    if (status == THOCK_OK)
        *source = (delay_source){read_channel,       file, format.channels, {0, format.frames},
                                 format.sample_rate, 0};
    return status;
}

static void close_source(const delay_source *source, thock_notices *notices)
{
    if (source->user) {
        sound_warn_of_damage(source->user, notices);
        sound_close(source->user);
    }
}

/* What a file leaves open about its own times goes into the ±, or there is no figure. */
static thock_status add_file_doubt(const delay_source *source, delay_analysis *analysis,
                                   thock_error *error)
{
    double doubt_ms = 0;
    thock_status status = sound_file_uncertainty(source->user, &doubt_ms, error);
    analysis->reading.uncertainty_ms += doubt_ms;
    return status;
}

thock_status delay_analyze_files(const char *reference_path, const char *recording_path,
                                 size_t channel, delay_analysis *analysis, thock_notices *notices,
                                 thock_error *error)
{
    delay_source reference = {0}, recording = {0};
    thock_status status = open_source(reference_path, &reference, error);
    if (status == THOCK_OK)
        status = open_source(recording_path, &recording, error);
    if (status == THOCK_OK && channel > recording.channels) {
        THOCK_NOTIFY(notices, NOTICE_SEARCH_ALL_CHANNELS);
        status = THOCK_FAIL(error, THOCK_BAD_ARGUMENT, "There is no channel %zu: %s has %zu.",
                            channel, recording_path, recording.channels);
    }
    if (status == THOCK_OK) {
        if (channel)
            recording = delay_one_channel(&recording, channel - 1);
        status = delay_analyze(&reference, &recording, analysis, notices, error);
    }
    if (status == THOCK_OK)
        status = add_file_doubt(&reference, analysis, error);
    if (status == THOCK_OK)
        status = add_file_doubt(&recording, analysis, error);
    close_source(&reference, notices);
    close_source(&recording, notices);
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
