#include "measure/calibration/sounds.h"

#include "calib/support/random.h"
#include "calib/support/units.h"

#include <stdbool.h>

/* MIDI pitches: Am, F, C, G, and again to end on A. */
enum { LOWEST_PITCH = 67, HIGHEST_PITCH = 81 };
static const int TUNE[PIECE_NOTES] = {69, 72, 76, 77, 76, 72, 67, 72, 76, 74, 71, 67,
                                      69, 76, 81, 81, 77, 72, 74, 76, 79, 76, 72, 69};
static const int BASS[PIECE_BARS] = {0, 45, 41, 48, 43, 45, 41, 43, 45};

/* Every sound rises within a ms: sharp to the ear, yet smooth enough to leave the clacks' band
 * empty. */
static const double RISE_MS = 0.8, CLICK_DECAY_MS = 6, DECAYS_TO_SILENCE = 7;

double click_sample(double age_ms)
{
    if (age_ms <= 0 || age_ms >= CLICK_MS)
        return 0;
    double level = age_ms < RISE_MS ? pow(sin(THOCK_PI / 2 * age_ms / RISE_MS), 2)
                                    : exp((RISE_MS - age_ms) / CLICK_DECAY_MS);
    double fade = cos(THOCK_PI / 2 * age_ms / CLICK_MS);
    return level * fade * sin(2 * THOCK_PI * CLICK_PITCH_HZ * age_ms / 1000);
}

typedef struct {
    float *samples;
    size_t frames;
    double sample_rate;
} track;

typedef struct {
    double at_ms, level, decay_ms;
    double hz;       /* 0: noise */
    double sweep_hz; /* it starts this much higher, as a drum's skin does */
} partial;

static void add_partial(track to, partial sound)
{
    double frame_ms = ms_from_frames(1, to.sample_rate), phase = 0, last_noise = 0;
    double fade = exp(-frame_ms / sound.decay_ms), fall = exp(-frame_ms / 25);
    size_t first = (size_t)(sound.at_ms / frame_ms);
    size_t end =
        min_size(to.frames, first + (size_t)(DECAYS_TO_SILENCE * sound.decay_ms / frame_ms));
    thock_random random = {first};
    for (size_t i = first; i < end; i++) {
        double noise = sound.hz > 0 ? 0 : thock_random_between(&random, -0.5, 0.5);
        double wave = sound.hz > 0 ? sinf((float)phase) : noise - last_noise;
        double rise = (double)(i - first) * frame_ms / RISE_MS;
        to.samples[i] += (float)(sound.level * (rise < 1 ? rise : 1) * wave);
        last_noise = noise;
        phase += 2 * THOCK_PI * (sound.hz + sound.sweep_hz) / to.sample_rate;
        phase -= phase > THOCK_PI ? 2 * THOCK_PI : 0;
        sound.level *= fade;
        sound.sweep_hz *= fall;
    }
}

/* As a plucked string: the higher a harmonic, the weaker and the shorter. */
static void add_pluck(track to, double at_ms, int pitch, double level, double decay_ms)
{
    double hz = 440 * pow(2, (pitch - 69) / 12.0);
    for (int harmonic = 1; harmonic <= 3; harmonic++)
        add_partial(to, (partial){at_ms, level / harmonic, decay_ms / harmonic, hz * harmonic, 0});
}

double piece_beat_ms(size_t beat)
{
    size_t rests = beat / PIECE_BAR_BEATS;
    return (double)(beat + rests) * CALIBRATION_BEAT_MS;
}

double piece_height(size_t note)
{
    return (double)(TUNE[note] - LOWEST_PITCH) / (HIGHEST_PITCH - LOWEST_PITCH);
}

void piece_render(size_t beat, double sample_rate, float *samples, size_t frames)
{
    track to = {samples, frames, sample_rate};
    size_t bar = beat / PIECE_BAR_BEATS;
    bool is_third = beat % PIECE_BAR_BEATS == PIECE_BAR_BEATS - 1;
    if (bar == 0) { /* sticks */
        add_partial(to, (partial){0, 0.6, 10, 1200, 0});
        add_partial(to, (partial){0, 0.3, 5, 0, 0});
        return;
    }
    /* Kick, kick, snare, as a crowd stamps and claps. */
    add_partial(to, is_third ? (partial){0, 0.2, 45, 185, 60} : (partial){0, 0.35, 70, 52, 130});
    add_partial(to, (partial){0, is_third ? 0.3 : 0.15, is_third ? 50 : 5, 0, 0});
    add_pluck(to, 0, TUNE[beat - PIECE_BAR_BEATS], 0.22, is_third ? 170 : 130);
    add_pluck(to, 0, BASS[bar], 0.13, 150);

    /* A quiet hi-hat keeps time between the notes and through the rest. */
    for (int half = 1; half <= (is_third ? 3 : 1) && beat + 1 < PIECE_BEATS; half++)
        add_partial(to, (partial){half * CALIBRATION_BEAT_MS / 2.0, 0.07, 12, 0, 0});
}
