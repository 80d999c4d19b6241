#include "sound.h"

#include <math.h>
#include <string.h>

enum { CHANNELS = 2, WARM_CALLBACKS = 50, WARM_POLLS = 500, POLL_MS = 10, TAIL_MS = 200 };

static int mix(const void *input, void *output, unsigned long block_frames,
               const PaStreamCallbackTimeInfo *time_info, PaStreamCallbackFlags flags, void *user)
{
    (void)input, (void)time_info, (void)flags;
    sound *self = user;
    float *out = output;
    memset(out, 0, block_frames * CHANNELS * sizeof *out);
    for (int index = 0; index < VOICE_COUNT; index++) {
        voice *step = &self->voices[index];
        if (!atomic_load(&step->playing))
            continue;
        if (step->played_frames == 0)
            thock_trace_audio_start(self->trace, index);
        for (size_t frame = 0; frame < block_frames && step->played_frames < STEP_FRAMES; frame++) {
            float sample = step->samples[step->played_frames++];
            for (size_t channel = 0; channel < CHANNELS; channel++)
                out[frame * CHANNELS + channel] += sample;
        }
        if (step->played_frames == STEP_FRAMES) {
            step->played_frames = 0;
            atomic_store(&step->playing, false);
        }
    }
    atomic_fetch_add(&self->callbacks, 1);
    return paContinue;
}

const char *sound_choose_device(sound *self, const char *device_name)
{
    PaError error = Pa_Initialize();
    if (error != paNoError)
        return Pa_GetErrorText(error);
    self->device = device_name ? paNoDevice : Pa_GetDefaultOutputDevice();
    for (PaDeviceIndex i = 0; device_name && i < Pa_GetDeviceCount(); i++) {
        const PaDeviceInfo *info = Pa_GetDeviceInfo(i);
        if (self->device == paNoDevice && info->maxOutputChannels >= CHANNELS &&
            strstr(info->name, device_name))
            self->device = i;
    }
    if (self->device == paNoDevice)
        return "No such stereo output. Give --device one that `thock devices` lists.";
    self->driver = Pa_GetHostApiInfo(Pa_GetDeviceInfo(self->device)->hostApi)->name;
    return NULL;
}

const char *sound_start(sound *self, thock_trace *trace)
{
    const PaDeviceInfo *info = Pa_GetDeviceInfo(self->device);
    PaStreamParameters output = {.device = self->device,
                                 .channelCount = CHANNELS,
                                 .sampleFormat = paFloat32,
                                 .suggestedLatency = info->defaultLowOutputLatency};
    self->trace = trace;
    PaError error = Pa_OpenStream(&self->stream, NULL, &output, info->defaultSampleRate,
                                  paFramesPerBufferUnspecified, paNoFlag, mix, self);
    if (error == paNoError)
        error = Pa_StartStream(self->stream);
    if (error != paNoError)
        return Pa_GetErrorText(error);

    /* Some drivers stall just after the start, which is not the delay on show here. */
    for (int poll = 0; atomic_load(&self->callbacks) < WARM_CALLBACKS; poll++) {
        if (poll == WARM_POLLS)
            return "The output does not ask for sound. Try another with --device.";
        Pa_Sleep(POLL_MS);
    }
    return NULL;
}

void sound_close(sound *self)
{
    if (self->stream) {
        Pa_Sleep(TAIL_MS);
        Pa_CloseStream(self->stream);
    }
    Pa_Terminate();
}

/* A thud: a low tone that dies away. */
void sound_play_step(sound *self, size_t voice_index)
{
    static const double GAIN = 0.12, RADIANS_PER_FRAME = 0.025, DECAY_FRAMES = 600;
    voice *step = &self->voices[voice_index];
    if (atomic_load(&step->playing))
        return;
    for (int frame = 0; frame < STEP_FRAMES; frame++)
        step->samples[frame] =
            (float)(GAIN * sin(RADIANS_PER_FRAME * frame) * exp(-frame / DECAY_FRAMES));
    atomic_store(&step->playing, true);
}
