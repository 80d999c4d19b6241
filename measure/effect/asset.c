#include "measure/effect/asset.h"

#include "measure/dsp/resample.h"
#include "measure/effect/match.h"
#include "measure/effect/silence.h"

enum { RESAMPLER_GUARD_MS = 10 };
static const double DOUBT_MS = 0.1;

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
