#include "measure/effect/asset.h"

#include "measure/dsp/resample.h"
#include "measure/effect/match.h"
#include "measure/effect/silence.h"
#include "measure/source/sound_file.h"

#include <stdlib.h>

enum { READ_S = 3, RESAMPLER_GUARD_MS = 10 };
static const double DOUBT_MS = 0.1;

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

thock_status effect_read_asset(const char *path, effect_asset *asset, thock_notices *notices,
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

double effect_asset_silence_ms(const effect_asset *asset)
{
    return ms_from_frames((double)effect_first_audible(asset->sound), asset->sample_rate);
}

/* At the recording's rate, with frame 0 at the first audible sample. */
static thock_signal pattern_of(const effect_take *take, const effect_flattened *flat,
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
        &part,
        effect_whiten_alike(flat, part, (thock_span){0, effect_frames(take, EFFECT_PATTERN_MS)}));
    return part;
}

effect_finding effect_find_asset(const effect_take *take, const effect_flattened *flat,
                                 const effect_asset *asset)
{
    effect_finding finding = {.outcome = EFFECT_NO_MEMORY};
    effect_matches matches;
    thock_signal pattern = pattern_of(take, flat, asset);
    if (effect_match_pattern(take, flat->level, pattern, NULL, NULL, &matches))
        finding = effect_judge_matches(take, &matches);
    finding.doubt_ms = DOUBT_MS;
    thock_signal_free(&pattern);
    return finding;
}
