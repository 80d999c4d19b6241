#include "tests/support/room_trial.h"

#include "measure/dsp/correlate.h"
#include "tests/support/notices.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <sndfile.h>

static thock_signal new_silence(double seconds)
{
    thock_signal signal = thock_signal_new((thock_span){0, frames_in(seconds, ROOM_RATE)});
    require(signal.samples, "out of memory");
    return signal;
}

typedef enum { LOW_PASS, HIGH_PASS, RESONANCE } filter_kind;

/* A filter of two poles, in place. A resonance lifts its frequency by 12 dB. */
static void filter(thock_signal signal, filter_kind kind, double hz)
{
    double angle = 2 * THOCK_PI * hz / ROOM_RATE, cosine = cos(angle);
    double damping = sin(angle) / (kind == RESONANCE ? 12 : sqrt(2));
    const double zeros[][3] = {
        [LOW_PASS] = {(1 - cosine) / 2, 1 - cosine, (1 - cosine) / 2},
        [HIGH_PASS] = {(1 + cosine) / 2, -1 - cosine, (1 + cosine) / 2},
        [RESONANCE] = {1 + 4 * damping, -2 * cosine, 1 - 4 * damping},
    };
    double newer = 0, older = 0;
    for (size_t i = 0; i < signal.count; i++) {
        double now =
            (signal.samples[i] + 2 * cosine * newer - (1 - damping) * older) / (1 + damping);
        now = fabs(now) < 1e-20 ? 0 : now;
        signal.samples[i] =
            (float)(zeros[kind][0] * now + zeros[kind][1] * newer + zeros[kind][2] * older);
        older = newer;
        newer = now;
    }
}

static void play_on_small_loudspeaker(thock_signal response, thock_random *random)
{
    filter(response, HIGH_PASS, thock_random_between(random, 200, 700));
    double top_hz = thock_random_between(random, 2500, 9000);
    filter(response, LOW_PASS, top_hz);
    filter(response, LOW_PASS, top_hz);
}

test_room new_diffuse_room(thock_random *random)
{
    test_room room = {new_silence(0.4), 0, 6};
    double build_s = thock_random_between(random, 0.004, 0.010);
    double decay_s = thock_random_between(random, 0.03, 0.08);
    for (size_t i = 0; i < room.response.count; i++) {
        double age_s = (double)i / ROOM_RATE;
        room.response.samples[i] = (float)(thock_random_normal(random) *
                                           (1 - exp(-age_s / build_s)) * exp(-age_s / decay_s));
    }
    play_on_small_loudspeaker(room.response, random);
    return room;
}

test_room new_direct_room(thock_random *random)
{
    test_room room = {new_silence(0.4), 0, 0.5};
    double level = thock_random_between(random, 0.01, 0.1);
    double decay_s = thock_random_between(random, 0.03, 0.08);
    room.response.samples[0] = 1;
    for (size_t i = 72; i < room.response.count; i++)
        room.response.samples[i] =
            (float)(level * thock_random_normal(random) * exp(-(double)i / ROOM_RATE / decay_s));
    play_on_small_loudspeaker(room.response, random);
    return room;
}

static double first_ms_within(thock_signal envelope, double db)
{
    double level = thock_signal_peak(envelope) * gain_from_db(-db);
    size_t frame = 0;
    while (envelope.samples[frame] < level)
        frame++;
    return ms_from_frames((double)frame, ROOM_RATE);
}

test_room new_measured_room(thock_signal response)
{
    thock_signal envelope = thock_envelope(response);
    require(envelope.samples, "out of memory");
    double first_ms = first_ms_within(envelope, 30), last_ms = first_ms_within(envelope, 6);
    thock_signal_free(&envelope);
    int64_t cut = whole_frames(fmax(0, first_ms - 2), ROOM_RATE);
    double cut_ms = ms_from_frames((double)cut, ROOM_RATE);
    return (test_room){
        thock_signal_copy(thock_signal_shifted(response, -cut), (thock_span){0, ROOM_RATE}),
        first_ms - cut_ms - 0.25, last_ms - cut_ms + 0.5};
}

/* Overwrites `vowel`. Its pitch ends at `glide` times where it began. */
static void voice_vowel(thock_signal vowel, double hz, double glide, thock_random *random)
{
    double cycles = 0;
    for (size_t i = 0; i < vowel.count; i++) {
        cycles += hz * (1 + (glide - 1) * (double)i / (double)vowel.count) / ROOM_RATE;
        /* The first 29 partials of a sawtooth, by the recurrence of their sines. */
        double angle = 2 * THOCK_PI * cycles, twice_cosine = 2 * cos(angle);
        double previous = 0, sine = sin(angle), sum = 0;
        for (int partial = 1; partial < 30; partial++) {
            sum += sine / partial;
            double next = twice_cosine * sine - previous;
            previous = sine;
            sine = next;
        }
        vowel.samples[i] = (float)(0.08 * sum);
    }
    filter(vowel, RESONANCE, thock_random_between(random, 400, 800));
    filter(vowel, RESONANCE, thock_random_between(random, 1200, 2000));
    thock_signal_fade(vowel, vowel.count / 4);
}

static thock_signal new_voice(int vowels, double vowel_s, double most_glide, thock_random *random)
{
    thock_signal voice = new_silence(1.5 * vowels * vowel_s);
    double hz = thock_random_between(random, 100, 220);
    for (int i = 0; i < vowels; i++) {
        int64_t first = frames_in((1.5 * i + 0.25) * vowel_s, ROOM_RATE);
        thock_span span = {first, first + frames_in(vowel_s, ROOM_RATE)};
        voice_vowel(thock_signal_view(voice, span), hz * thock_random_between(random, 0.9, 1.1),
                    1 + most_glide * thock_random_between(random, -1, 1), random);
    }
    for (size_t i = 0; i < voice.count; i++)
        voice.samples[i] += (float)(3e-4 * thock_random_normal(random));
    return voice;
}

thock_signal new_singing(thock_random *random)
{
    return new_voice(2, 0.4, 0.01, random);
}

thock_signal new_speech(thock_random *random)
{
    return new_voice(6, 0.15, 0.15, random);
}

/* Turns down within 10 ms and up within 300, by as much as 20 dB. */
static void apply_automatic_gain(thock_signal sound)
{
    double quietest = 0.1 * thock_signal_peak(sound), level = quietest;
    for (size_t i = 0; i < sound.count; i++) {
        double now = fabsf(sound.samples[i]);
        level += (now - level) / (ROOM_RATE * (now > level ? 0.01 : 0.3));
        sound.samples[i] = (float)clamp(0.25 * sound.samples[i] / fmax(level, quietest), -1, 1);
    }
}

/* Opus or Vorbis, at the low bit rates of a call or a stream. */
static void pass_through_codec(thock_signal sound, thock_random *random)
{
    const char *path = scratch_path("coded.ogg");
    int codec = thock_random_below(random, 2) ? SF_FORMAT_OPUS : SF_FORMAT_VORBIS;
    SF_INFO format = {.samplerate = ROOM_RATE, .channels = 1, .format = SF_FORMAT_OGG | codec};
    SNDFILE *file = sf_open(path, SFM_WRITE, &format);
    require(file, "cannot write %s", path);
    double compression = thock_random_between(random, 0.75, 0.93);
    sf_command(file, SFC_SET_COMPRESSION_LEVEL, &compression, sizeof compression);
    sf_count_t frames = (sf_count_t)sound.count;
    require(sf_writef_float(file, sound.samples, frames) == frames, "cannot write %s", path);
    sf_close(file);
    file = sf_open(path, SFM_READ, &(SF_INFO){0});
    require(file && sf_readf_float(file, sound.samples, frames) > 0, "cannot read %s", path);
    sf_close(file);
}

thock_signal record_in_room(thock_signal sound, const test_room *room, room_take take,
                            thock_random *random)
{
    int64_t lead = whole_frames(take.lead_ms, ROOM_RATE);
    thock_signal heard = thock_convolve(
        sound, room->response, (thock_span){-lead, (int64_t)sound.count + ROOM_RATE * 2 / 5});
    require(heard.samples, "out of memory");
    heard.first = 0;
    double gain = 0.25 / thock_signal_peak(heard);
    double noise_rms =
        gain * sqrt(thock_signal_energy(heard) / (double)heard.count) / gain_from_db(take.snr_db);
    for (size_t i = 0; i < heard.count; i++)
        heard.samples[i] =
            (float)(gain * heard.samples[i] + noise_rms * thock_random_normal(random));
    if (take.treatment == TREATED_BY_AUTOMATIC_GAIN)
        apply_automatic_gain(heard);
    if (take.treatment == TREATED_BY_CODEC)
        pass_through_codec(heard, random);
    return heard;
}

double room_miss_ms(const delay_reading *reading, const test_room *room, room_take take)
{
    double ms = reading->delay_ms - take.lead_ms;
    return fmax(0, fmax(room->earliest_ms - ms, ms - room->latest_ms) - reading->uncertainty_ms);
}

bool is_falsely_warned(const offline_outcome *outcome)
{
    return noticed(&outcome->notices, "late_start") || noticed(&outcome->notices, "faded") ||
           noticed(&outcome->notices, "several_arrivals");
}
