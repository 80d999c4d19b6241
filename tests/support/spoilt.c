#include "tests/support/spoilt.h"

#include "calib/support/array.h"
#include "measure/dsp/interpolate.h"
#include "tests/support/test.h"
#include "ui/notices/notices.h"

enum { REPEATS = 3, ZIPPER_STEPS = 8, TAIL_FRAMES = 4800 };

static const double capture_gain = 0.7;

static double loudness_around(thock_signal sound, int64_t frame)
{
    double least = INFINITY;
    for (int64_t first = frame - 512; first < frame + 1024; first += 256)
        least = fmin(least, mean_square(thock_signal_view(sound, span_from(first, 256))));
    return least;
}

int64_t loud_place(thock_signal sound, thock_random *random)
{
    const size_t margin_frames = 16000, tries = 8;
    int64_t best = 0;
    for (size_t i = 0; i < tries; i++) {
        int64_t frame =
            (int64_t)(margin_frames + thock_random_below(random, sound.count - 2 * margin_frames));
        if (!best || loudness_around(sound, frame) > loudness_around(sound, best))
            best = frame;
    }
    return best;
}

fault random_fault(glitch_kind kind, thock_signal sound, thock_random *random)
{
    static const int64_t lengths[] = {128, 256, 480, 512, 1024};
    fault made = {.kind = kind,
                  .at = loud_place(sound, random),
                  .frames = lengths[thock_random_below(random, THOCK_COUNT(lengths))],
                  .delays = thock_random_below(random, 2)};
    if (kind == GLITCH_POP)
        made.frames = 1;
    if (kind == GLITCH_FAULT)
        made = (fault){kind, made.at, 8 * made.frames, false};
    if (kind == GLITCH_DOUBLE_TRIGGER)
        made.frames += 800;
    return made;
}

static float spoilt_sample(thock_signal sound, fault made, int64_t frame)
{
    int64_t age = frame - made.at,
            extent = made.frames * (made.kind == GLITCH_STUTTER ? REPEATS : 1);
    float clean = thock_signal_at(sound, frame);
    if (made.kind == GLITCH_CLIPPING)
        return (float)clamp(4 * clean, -1, 1);
    if (made.kind == GLITCH_DOUBLE_TRIGGER)
        return clean + thock_signal_at(sound, frame - made.frames);
    if (age < 0)
        return clean;
    if (made.kind == GLITCH_SKIP)
        return thock_signal_at(sound, frame + made.frames);
    if (made.kind == GLITCH_POP)
        return age ? clean : clean + 0.4F;
    if (made.kind == GLITCH_ZIPPER)
        return clean * (float)pow(0.85, (double)earlier(1 + age / made.frames, ZIPPER_STEPS));
    if (age >= extent)
        return thock_signal_at(sound, frame - (made.delays ? extent : 0));
    if (made.kind == GLITCH_FAULT)
        return (float)(0.2 * thock_random_normal(&(thock_random){(uint64_t)frame * 7919}));
    return made.kind == GLITCH_DROPOUT
               ? 0
               : thock_signal_at(sound, made.at - made.frames + age % made.frames);
}

void spoil(thock_signal *sound, fault made)
{
    int64_t added = made.kind == GLITCH_SKIP                     ? -made.frames
                    : made.kind == GLITCH_DOUBLE_TRIGGER         ? made.frames
                    : made.kind == GLITCH_DROPOUT && made.delays ? made.frames
                    : made.kind == GLITCH_STUTTER && made.delays ? REPEATS * made.frames
                                                                 : 0;
    thock_signal spoilt = thock_signal_new((thock_span){0, (int64_t)sound->count + added});
    require(spoilt.samples, "out of memory");
    for (size_t i = 0; i < spoilt.count; i++)
        spoilt.samples[i] = spoilt_sample(*sound, made, (int64_t)i);
    thock_signal_replace(sound, spoilt);
}

void add_shots(thock_signal sound, thock_random *random)
{
    const size_t shot_frames = 4800;
    for (size_t at = 20000 + thock_random_below(random, 20000); at + shot_frames < sound.count;
         at += 41000)
        for (size_t i = 0; i < shot_frames; i++)
            sound.samples[at + i] +=
                (float)(0.1 * thock_random_normal(random) *
                        square(sin(THOCK_PI * (double)i / (double)shot_frames)));
}

static void boost_bass(thock_signal sound, double share)
{
    double bass = 0;
    for (size_t i = 0; i < sound.count; i++) {
        bass += 2 * THOCK_PI * 150 / SPOILT_RATE * (sound.samples[i] - bass);
        sound.samples[i] += (float)(share * bass);
    }
}

/* A high-pass at 8 Hz, and a gentle low-pass. */
static void pass_through_converters(thock_signal sound)
{
    const double bass_loss = 2 * THOCK_PI * 8 / SPOILT_RATE, treble_loss = 0.1;
    double bass = 0, smooth = 0;
    for (size_t i = 0; i < sound.count; i++) {
        bass += bass_loss * (sound.samples[i] - bass);
        smooth = (1 - treble_loss) * (sound.samples[i] - bass) + treble_loss * smooth;
        sound.samples[i] = (float)-smooth;
    }
}

void capture(thock_signal *sound, capture_path path, thock_random *random)
{
    thock_lag lag = {.frames = SPOILT_LEAD_FRAMES + path.late_frames,
                     .drift = path.drift_ppm * 1e-6};
    thock_span span = {0, (int64_t)sound->count + llround(lag.frames) + TAIL_FRAMES};
    bool is_whole = lag.drift == 0 && lag.frames == round(lag.frames);
    thock_signal heard =
        is_whole ? thock_signal_copy(thock_signal_shifted(*sound, llround(lag.frames)), span)
                 : thock_delayed(*sound, lag, span);
    require(heard.samples, "out of memory");
    boost_bass(heard, path.bass_boost);
    if (path.is_analogue)
        pass_through_converters(heard);
    for (size_t i = 0; i < heard.count; i++)
        heard.samples[i] =
            (float)(capture_gain * heard.samples[i] +
                    (path.noise_rms > 0 ? path.noise_rms * thock_random_normal(random) : 0));
    thock_signal_replace(sound, heard);
}

static void read_signals(void *user, int channel, thock_signal to)
{
    thock_signal_fill(to, ((const thock_signal *)user)[channel]);
}

glitch_audio audio_of(thock_signal *channels, int channel_count)
{
    return (glitch_audio){.name = "a made-up sound",
                          .sample_rate = SPOILT_RATE,
                          .channels = channel_count,
                          .sample_bytes = sizeof(float),
                          .frames = (int64_t)channels[0].count,
                          .read = read_signals,
                          .user = channels};
}

glitch_result find_glitches(thock_signal recording, thock_signal *reference, thock_notices *notices)
{
    glitch_audio heard = audio_of(&recording, 1),
                 played = reference ? audio_of(reference, 1) : heard;
    glitch_config config = {.reference = reference ? &played : NULL};
    glitch_result result;
    thock_error error;
    require(glitch_find(&heard, &config, &result, notices, &error) == THOCK_OK, "%s",
            error.message);
    return result;
}

bool is_fault(const glitch *found, fault made, capture_path path)
{
    const double slack_frames = 0.006 * SPOILT_RATE;
    double at =
        SPOILT_LEAD_FRAMES + path.late_frames + (double)made.at * (1 + path.drift_ppm * 1e-6);
    double wrong_frames = (double)(found->frames - made.frames);
    if (found->cycle_frames > 0)
        wrong_frames = remainder(wrong_frames, found->cycle_frames);
    if (found->kind != made.kind)
        return false;
    if (made.kind == GLITCH_FAULT) /* static has no exact edges */
        return fabs((double)found->span.first - at) <= (double)made.frames;
    return made.kind == GLITCH_CLIPPING ||
           (fabs(wrong_frames) <= 4 && (made.kind == GLITCH_DOUBLE_TRIGGER ||
                                        fabs((double)found->span.first - at) <= slack_frames));
}

thock_signal copy_of(thock_signal sound)
{
    return thock_signal_copy(sound, thock_signal_span(sound));
}

glitch_result compare_capture(thock_signal played, thock_signal sound, capture_path path,
                              thock_notices *notices)
{
    capture(&played, path, &(thock_random){99});
    glitch_result result = find_glitches(played, &sound, notices);
    thock_signal_free(&played);
    return result;
}

thock_status glitch_gate(const glitch_result *result, const thock_notices *notices)
{
    gate_evidence evidence = glitch_evidence(result);
    return gate_judge(&evidence, INFINITY, notices_void_gate(notices)) == GATE_PASSED
               ? THOCK_OK
               : THOCK_NOT_MEASURED;
}

static void print_entries(const glitch_result *result)
{
    for (size_t i = 0; i < min_size(result->log.listed, 8); i++) {
        const glitch *found = &result->log.items[i];
        print_error("found: %s of %lld at %lld\n", glitch_kind_name(found->kind),
                    (long long)found->frames, (long long)found->span.first - SPOILT_LEAD_FRAMES);
    }
}

void expect_only(glitch_result result, fault made, capture_path path, const char *label)
{
    bool holds = result.log.count == 1 || (result.log.count > 1 && made.kind == GLITCH_CLIPPING);
    for (size_t i = 0; i < result.log.listed; i++)
        holds = holds && is_fault(&result.log.items[i], made, path);
    if (!holds)
        print_entries(&result);
    glitch_result_free(&result);
    require(holds, "%s: not just one %s of %lld at %lld", label, glitch_kind_name(made.kind),
            (long long)made.frames, (long long)made.at);
}

void expect_none(glitch_result result, const char *label)
{
    size_t count = result.log.count;
    print_entries(&result);
    glitch_result_free(&result);
    require(count == 0, "%s: false alarms", label);
}
