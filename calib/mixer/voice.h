/* A sound as it plays: how far it has come, and its gain. All of it is real-time safe. */
#ifndef CALIB_MIXER_VOICE_H
#define CALIB_MIXER_VOICE_H

#include <thock/mixer.h>

/* Set `sound` and `gain`, and leave the rest zero. */
typedef struct {
    thock_sound sound;
    float gain; /* the one that a glide ends at */
    size_t played_frames;
    size_t glide_frames; /* still to go */
    float glide_step;    /* of the gain, per frame */
    bool is_fading_out;
} thock_voice;

/* Moves the gain to `gain` in a straight line. Neither changes a voice that is fading out. */
void thock_voice_glide(thock_voice *voice, float gain, size_t frames);
void thock_voice_fade_out(thock_voice *voice, size_t frames);

/* Adds its next samples to `output`. False once it has none left. */
bool thock_voice_add_to(thock_voice *voice, float *output, size_t frames);

#endif
