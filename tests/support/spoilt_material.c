#include "tests/support/spoilt.h"

#include "calib/support/array.h"
#include "tests/support/test.h"

const char *const material_names[MATERIAL_COUNT] = {"strings", "drums", "speech", "chiptune",
                                                    "beeps"};

static double random_pitch_hz(thock_random *random, double lowest_hz)
{
    static const double semitones[] = {0, 2, 4, 5, 7, 9, 12};
    return lowest_hz * pow(2, semitones[thock_random_below(random, THOCK_COUNT(semitones))] / 12);
}

/* Each of these adds one sound to the start of `rest`, and returns the frames until the next. */

static size_t pluck(thock_signal rest, thock_random *random)
{
    float string[512];
    size_t length = (size_t)(SPOILT_RATE / random_pitch_hz(random, 110));
    require(length > 0, "the pitch is too high");
    double smooth = 0;
    for (size_t i = 0; i < length; i++)
        string[i] = (float)(smooth = 0.8 * smooth + 0.2 * thock_random_normal(random));
    for (size_t i = 0; i < min_size(rest.count, SPOILT_RATE); i++) {
        rest.samples[i] += string[i % length] * (float)(1 - (double)i / SPOILT_RATE);
        string[i % length] = 0.498F * (string[i % length] + string[(i + 1) % length]);
    }
    return 6000 + thock_random_below(random, 6000);
}

/* The same few samples, played again and again, and cut off before they have died away. */
static size_t hit(thock_signal rest, thock_random *random)
{
    uint64_t drum = thock_random_below(random, 3);
    thock_random noise = {drum};
    for (size_t i = 0; i < min_size(rest.count, 4800); i++) {
        double t = (double)i / SPOILT_RATE, hiss = thock_random_normal(&noise);
        double thump = sin(2 * THOCK_PI * (55 * t + 4 * (1 - exp(-40 * t))));
        rest.samples[i] += (float)(exp(-25 * t) * (drum == 0   ? thump + 0.02 * hiss
                                                   : drum == 1 ? 0.3 * (thump + hiss)
                                                               : 0.1 * hiss));
    }
    return 3000 * (1 + thock_random_below(random, 3));
}

/* A gliding voice with some breath, through two formants. */
static size_t syllable(thock_signal rest, thock_random *random)
{
    size_t frames = 6000 + thock_random_below(random, 6000);
    double pitch_hz = thock_random_between(random, 90, 220), phase = 0, past[2][2] = {{0}};
    double formants_hz[] = {thock_random_between(random, 300, 800),
                            thock_random_between(random, 1000, 2400)};
    for (size_t i = 0; i < min_size(rest.count, frames); i++) {
        const double damping = 0.992;
        double share = (double)i / (double)frames;
        phase += pitch_hz * (1.1 - 0.2 * share) / SPOILT_RATE;
        double source = (phase >= 1) + 0.01 * thock_random_normal(random), sum = 0;
        phase -= floor(phase);
        for (int k = 0; k < 2; k++) {
            double next =
                source - damping * damping * past[k][1] +
                2 * damping * cos(2 * THOCK_PI * formants_hz[k] / SPOILT_RATE) * past[k][0];
            past[k][1] = past[k][0];
            sum += past[k][0] = next;
        }
        rest.samples[i] += (float)(sum * fmin(1, 8 * fmin(share, 1 - share)));
    }
    return frames + thock_random_below(random, 4000);
}

/* Notes on a grid of 60 Hz, gated hard, with a whole number of frames to a cycle. */
static size_t note(thock_signal rest, thock_random *random, bool is_sine)
{
    const size_t tick_frames = SPOILT_RATE / 60;
    size_t frames = tick_frames * (6 + 3 * thock_random_below(random, 4));
    size_t cycle = (size_t)(SPOILT_RATE / random_pitch_hz(random, 220));
    size_t wave = thock_random_below(random, 3);
    for (size_t i = 0; i < min_size(rest.count, frames); i++) {
        double phase = (double)(i % cycle) / (double)cycle;
        double stepped = wave == 0   ? (phase < 0.25 ? 1 : -1)
                         : wave == 1 ? 2 * phase - 1
                                     : round(fabs(4 * phase - 2) * 7.5) / 7.5 - 1;
        size_t tick = i / tick_frames;
        rest.samples[i] =
            (float)(is_sine ? sin(2 * THOCK_PI * phase) : stepped * (1 - (double)tick / 20));
    }
    return frames + tick_frames * thock_random_below(random, 4);
}

thock_signal make_material(material kind, double seconds, uint64_t seed)
{
    thock_random random = {seed};
    thock_signal sound = thock_signal_new((thock_span){0, llround(seconds * SPOILT_RATE)});
    require(sound.samples, "out of memory");
    for (size_t done = 0; done < sound.count;) {
        thock_signal rest = {sound.samples + done, 0, sound.count - done};
        done += kind == STRINGS  ? pluck(rest, &random)
                : kind == DRUMS  ? hit(rest, &random)
                : kind == SPEECH ? syllable(rest, &random)
                                 : note(rest, &random, kind == BEEPS);
    }
    float gain = (float)(0.5 / thock_signal_peak(sound));
    for (size_t i = 0; i < sound.count; i++)
        sound.samples[i] *= gain;
    return sound;
}

thock_signal make_tone(double hz, double seconds)
{
    thock_signal sound = thock_signal_new((thock_span){0, llround(seconds * SPOILT_RATE)});
    require(sound.samples, "out of memory");
    for (size_t i = 0; i < sound.count; i++)
        sound.samples[i] = (float)(0.5 * sin(2 * THOCK_PI * hz * (double)i / SPOILT_RATE));
    return sound;
}

thock_signal make_vibrato(double hz, double radians, double seconds)
{
    thock_signal sound = make_tone(0, seconds);
    for (size_t i = 0; i < sound.count; i++) {
        double angle = 2 * THOCK_PI * (double)i / SPOILT_RATE;
        sound.samples[i] = (float)(0.4 * sin(hz * angle + radians * sin(5 * angle)));
    }
    return sound;
}
