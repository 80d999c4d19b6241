/* Tries the sound's own file, then silence, then learning: for all cues, and if need be by key. */
#include "measure/effect/steps.h"

#include "measure/dsp/resample.h"

enum { RESAMPLER_GUARD_MS = 10 };
static const double ERROR_MS = 0.1;

double effect_asset_silence_ms(const effect_asset *asset)
{
    return ms_from_frames((double)effect_first_audible(asset->sound), asset->sample_rate);
}

/* The pattern is at the recording's rate, with frame 0 at the first audible sample. */
static effect_finding find_asset(const effect_take *take, const effect_whitened *whitened,
                                 const effect_asset *asset)
{
    int64_t start = effect_first_audible(asset->sound);
    int64_t guard = llround(frames_from_ms(RESAMPLER_GUARD_MS, asset->sample_rate));
    int64_t length = llround(frames_from_ms(EFFECT_PATTERN_MS, asset->sample_rate));
    double ratio = take->sample_rate / asset->sample_rate;
    thock_signal part =
        thock_signal_copy(asset->sound, (thock_span){start - guard, start + length + guard});
    if (ratio != 1)
        thock_signal_replace(&part, thock_resample(part, ratio));
    part.first = -llround((double)guard * ratio);
    thock_signal_replace(
        &part, effect_whiten_alike(whitened, part,
                                   (thock_span){0, effect_frames(take, EFFECT_PATTERN_MS)}));
    double best_delays[MAX_CUES];
    effect_finding finding =
        effect_match_pattern(take, whitened->limited, part, NULL, NULL, best_delays);
    finding.method = EFFECT_BY_FILE;
    finding.error_ms = ERROR_MS;
    thock_signal_free(&part);
    return finding;
}

/* With fewer cues found than this, the keys may have sounds of their own. */
static const double NEARLY_ALL = 0.85;
enum { LEAST_CUES_OF_KEY = 5 };

const char *effect_method_name(effect_method method)
{
    static const char *const names[] = {[EFFECT_BY_FILE] = "file",
                                        [EFFECT_BY_SILENCE] = "silence",
                                        [EFFECT_BY_LEARNING] = "learned"};
    return names[method];
}

static size_t found_in(const effect_take *take, const effect_finding *sounds)
{
    double known[MAX_CUES];
    return sounds->outcome == EFFECT_FOUND ? keep_known(sounds->delays, take->count, known) : 0;
}

static effect_finding find_one_sound(const effect_take *take, const effect_whitened *whitened,
                                     const effect_asset *asset)
{
    effect_finding by_file = {.outcome = EFFECT_NOTHING};
    if (asset)
        by_file = find_asset(take, whitened, asset);
    if (by_file.outcome >= EFFECT_FOUND)
        return by_file;
    effect_finding sounds = effect_find_in_silence(take);
    if (sounds.outcome < EFFECT_FOUND) {
        sounds = effect_learn(take, whitened);
        sounds.method = EFFECT_BY_LEARNING;
    }
    return by_file.outcome > sounds.outcome ? by_file : sounds;
}

static effect_finding find_by_key(const effect_take *take, const size_t *keys,
                                  const effect_whitened *whitened, const effect_asset *asset)
{
    effect_finding all = {.outcome = EFFECT_NOTHING};
    for (size_t cue = 0; cue < take->count; cue++)
        all.delays[cue] = NAN;
    for (size_t key = 0; key < take->count; key++) {
        effect_take own = *take;
        own.count = 0;
        for (size_t cue = 0; cue < take->count; cue++)
            if (keys[cue] == key)
                own.cues[own.count++] = take->cues[cue];
        if (own.count < LEAST_CUES_OF_KEY || own.count == take->count)
            continue;
        effect_finding sounds = find_one_sound(&own, whitened, asset);
        if (sounds.outcome > all.outcome)
            all.outcome = sounds.outcome;
        if (sounds.outcome != EFFECT_FOUND)
            continue;
        all.method = sounds.method > all.method ? sounds.method : all.method;
        all.error_ms = fmax(all.error_ms, sounds.error_ms);
        all.masked_ms = fmax(all.masked_ms, sounds.masked_ms);
        for (size_t cue = 0, place = 0; cue < take->count; cue++)
            if (keys[cue] == key)
                all.delays[cue] = sounds.delays[place++];
    }
    return all;
}

/* A one-pole high-pass, since a DC offset, as an emulated sound chip has, would pass for a constant
 * tone. It is causal, so no sound starts sooner. A new signal. */
static thock_signal without_offset(const effect_take *take)
{
    const double cutoff_hz = 10;
    thock_signal sound = thock_signal_copy(take->sound, thock_signal_span(take->sound));
    double offset = thock_signal_at(sound, sound.first),
           share = 2 * THOCK_PI * cutoff_hz / take->sample_rate;
    for (size_t i = 0; i < sound.count; i++) {
        double rest = sound.samples[i] - offset;
        sound.samples[i] = fabs(rest) < 1e-12 ? 0 : (float)rest; /* denormals are slow */
        offset += share * sound.samples[i];
    }
    return sound;
}

effect_finding effect_find(const effect_take *recorded, const size_t *keys,
                           const effect_asset *asset)
{
    effect_take filtered = *recorded, *take = &filtered;
    filtered.sound = without_offset(recorded);
    if (!filtered.sound.samples)
        return (effect_finding){.outcome = EFFECT_NO_MEMORY};
    effect_whitened whitened;
    effect_finding sounds = {.outcome = EFFECT_NO_MEMORY};
    if (effect_whiten(take, &whitened))
        sounds = find_one_sound(take, &whitened, asset);
    if (keys && sounds.outcome != EFFECT_NO_MEMORY &&
        (double)found_in(take, &sounds) < NEARLY_ALL * (double)take->count) {
        effect_finding by_key = find_by_key(take, keys, &whitened, asset);
        if (by_key.outcome > sounds.outcome || found_in(take, &by_key) > found_in(take, &sounds))
            sounds = by_key;
    }
    effect_whitened_free(&whitened);
    thock_signal_free(&filtered.sound);
    return sounds;
}
