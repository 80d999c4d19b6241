#include "calib/mixer/voice.h"

#include "calib/support/units.h"

static float present_gain(const thock_voice *voice)
{
    return voice->gain - voice->glide_step * (float)voice->glide_frames;
}

void thock_voice_glide(thock_voice *voice, float gain, size_t frames)
{
    if (voice->is_fading_out)
        return;
    voice->glide_step = frames > 0 ? (gain - present_gain(voice)) / (float)frames : 0;
    voice->glide_frames = frames;
    voice->gain = gain;
}

void thock_voice_fade_out(thock_voice *voice, size_t frames)
{
    thock_voice_glide(voice, 0, frames);
    voice->is_fading_out = true;
    voice->sound.frames = min_size(voice->sound.frames, voice->played_frames + frames);
}

bool thock_voice_add_to(thock_voice *voice, float *output, size_t frames)
{
    size_t first = voice->played_frames, count = min_size(frames, voice->sound.frames - first);
    size_t i = 0;
    for (; i < count && voice->glide_frames > 0; i++) {
        voice->glide_frames--;
        output[i] += present_gain(voice) * voice->sound.samples[first + i];
    }
    for (float gain = voice->gain; i < count; i++)
        output[i] += gain * voice->sound.samples[first + i];
    voice->played_frames += count;
    return voice->played_frames < voice->sound.frames;
}
