#include "measure/glitch/audio.h"

#include "calib/support/units.h"
#include "measure/source/sound_file.h"

#include <string.h>

enum { MIX_FRAMES = 512 };

static void read_from_file(void *user, int channel, thock_signal to)
{
    sound_read_channel(user, (size_t)channel, to);
}

static void mix_down(const glitch_audio *audio, thock_signal to)
{
    float samples[MIX_FRAMES];
    memset(to.samples, 0, to.count * sizeof *to.samples);
    for (size_t done = 0; done < to.count; done += MIX_FRAMES) {
        thock_signal part = {samples, to.first + (int64_t)done,
                             min_size(MIX_FRAMES, to.count - done)};
        for (int channel = 0; channel < audio->channels; channel++) {
            audio->read(audio->user, channel, part);
            thock_signal_add(to, part, 1.0 / audio->channels);
        }
    }
}

thock_signal glitch_read(const glitch_audio *audio, int channel, thock_span span, float *samples)
{
    thock_signal signal = {samples, span.first, thock_span_frames(span)};
    if (channel == GLITCH_MIXED_DOWN)
        mix_down(audio, signal);
    else
        audio->read(audio->user, channel, signal);
    return signal;
}

thock_status glitch_open_file(const char *path, glitch_audio *audio, thock_error *error)
{
    sound_file *file = NULL;
    sound_format format;
    thock_status status = sound_open(path, &file, &format, error);
    if (status != THOCK_OK)
        return status;
    if (format.channels > GLITCH_MAX_CHANNELS) {
        sound_close(file);
        return THOCK_FAIL(error, THOCK_TOO_LARGE,
                          "%s has %zu channels, and thock checks %d at most. Split the file.", path,
                          format.channels, GLITCH_MAX_CHANNELS);
    }
    *audio = (glitch_audio){.name = path,
                            .sample_rate = format.sample_rate,
                            .channels = (int)format.channels,
                            .sample_bytes = format.sample_bytes,
                            .frames = format.frames,
                            .read = read_from_file,
                            .user = file};
    return THOCK_OK;
}

void glitch_close_file(glitch_audio *audio, thock_notices *notices)
{
    if (!audio->user)
        return;
    sound_warn_of_damage(audio->user, notices);
    sound_close(audio->user);
    *audio = (glitch_audio){0};
}

bool glitch_has_holes(const glitch_audio *audio)
{
    thock_notices notices = {0};
    if (audio->read == read_from_file)
        sound_warn_of_damage(audio->user, &notices);
    return thock_has_notice(&notices, NOTICE_TIMESTAMPS_JUMP);
}
