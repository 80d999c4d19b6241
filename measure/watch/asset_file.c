/* Apart from the search, which the window links: on Windows that must start with no decoder's DLL
 * beside it. */
#include "measure/watch/result.h"

#include "measure/source/sound_file.h"

#include <math.h>
#include <stdlib.h>

enum { READ_S = 3 };

static thock_signal mono_start_of(sound_file *file, const sound_format *format)
{
    int64_t frames = (int64_t)fmin((double)format->frames, READ_S * format->sample_rate);
    thock_signal mono = thock_signal_new((thock_span){0, frames});
    float *all = calloc(mono.count * format->channels + 1, sizeof *all);
    if (!all || !mono.samples) {
        thock_signal_free(&mono);
    } else {
        sound_read(file, 0, mono.count, all);
        for (size_t i = 0; i < mono.count * format->channels; i++)
            mono.samples[i / format->channels] += all[i] / (float)format->channels;
    }
    free(all);
    return mono;
}

thock_status watch_read_asset(const char *path, effect_asset *asset, thock_notices *notices,
                              thock_error *error)
{
    sound_file *file;
    sound_format format;
    *asset = (effect_asset){0};
    thock_status status = sound_open(path, &file, &format, error);
    if (status != THOCK_OK)
        return status;
    *asset = (effect_asset){mono_start_of(file, &format), format.sample_rate};
    sound_warn_of_damage(file, notices);
    sound_close(file);
    if (!asset->sound.samples)
        return THOCK_OUT_OF_MEMORY(error);
    if (thock_signal_peak(asset->sound) == 0)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s is silent for its first %d s. Give the file that the game "
                          "plays when the key is pressed.",
                          path, READ_S);
    return THOCK_OK;
}
