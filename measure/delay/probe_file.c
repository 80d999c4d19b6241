#include "measure/delay/probe_file.h"

#include "calib/os/files.h"
#include "calib/support/units.h"
#include "measure/delay/probe.h"
#include "measure/source/sound_file.h"

/* What 16 bits and a lossy codec may change, against the probe's own energy. At 192 kHz,
 * Vorbis keeps only a quarter of the band. */
static const double EXACT_ERROR_DB = -60, LOSSY_ERROR_DB = -0.5;

enum { MAX_PROBE_BYTES = 4 << 20 }; /* at the highest rate */

static bool holds(sound_file *file, const sound_format *format, thock_signal probe)
{
    if (format->channels != 1 || format->frames != (int64_t)probe.count)
        return false;
    thock_signal difference = thock_signal_new(thock_signal_span(probe));
    if (!difference.samples)
        return false;
    sound_read_channel(file, 0, difference);
    thock_signal_add(difference, probe, -1);
    double error_db =
        db_from_gain(sqrt(thock_signal_energy(difference) / thock_signal_energy(probe)));
    thock_signal_free(&difference);
    return error_db < (format->sample_bytes ? EXACT_ERROR_DB : LOSSY_ERROR_DB);
}

bool is_probe_file(const char *path)
{
    sound_file *file;
    sound_format format;
    if (thock_os_file_bytes(path) > MAX_PROBE_BYTES ||
        sound_open(path, &file, &format, NULL) != THOCK_OK)
        return false;
    thock_signal probe = probe_for_file(format.sample_rate);
    bool is_probe = holds(file, &format, probe);
    thock_signal_free(&probe);
    sound_close(file);
    return is_probe;
}
