#include "measure/watch/sound/asset.h"

#include "measure/dsp/resample.h"
#include "measure/source/sound_file.h"
#include "measure/watch/sound/match.h"
#include "measure/watch/sound/silence.h"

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

thock_status watch_read_asset(const char *path, watch_asset *asset, thock_notices *notices,
                              thock_error *error)
{
    sound_file *file;
    sound_format format;
    *asset = (watch_asset){0};
    thock_status status = sound_open(path, &file, &format, error);
    if (status != THOCK_OK)
        return status;
    *asset = (watch_asset){mono_start_of(file, &format), format.sample_rate};
    sound_warn_of_damage(file, notices);
    sound_close(file);
    if (!asset->sound.samples)
        return THOCK_OUT_OF_MEMORY(error);
    if (thock_signal_peak(asset->sound) == 0)
        return THOCK_FAIL(error, THOCK_BAD_FILE,
                          "%s is silent for its first %d s. Give --sound the file that the game "
                          "plays when the key is pressed.",
                          path, READ_S);
    return THOCK_OK;
}

double watch_asset_silence_ms(const watch_asset *asset)
{
    return ms_from_frames((double)watch_first_audible(asset->sound), asset->sample_rate);
}

/* At the recording's rate, with frame 0 at the first audible sample. */
static thock_signal pattern_of(const watch_take *take, const watch_flattened *flat,
                               const watch_asset *asset)
{
    int64_t start = watch_first_audible(asset->sound);
    int64_t guard = llround(frames_from_ms(RESAMPLER_GUARD_MS, asset->sample_rate));
    int64_t length = llround(frames_from_ms(WATCH_PATTERN_MS, asset->sample_rate));
    double ratio = take->sample_rate / asset->sample_rate;
    thock_signal part =
        thock_signal_copy(asset->sound, (thock_span){start - guard, start + length + guard});
    if (ratio != 1)
        thock_signal_replace(&part, thock_resample(part, ratio));
    part.first = -llround((double)guard * ratio);
    thock_signal_replace(
        &part,
        watch_whiten_alike(flat, part, (thock_span){0, watch_frames(take, WATCH_PATTERN_MS)}));
    return part;
}

watch_finding watch_find_asset(const watch_take *take, const watch_flattened *flat,
                               const watch_asset *asset)
{
    watch_finding finding = {.outcome = WATCH_NO_MEMORY};
    watch_matches matches;
    thock_signal pattern = pattern_of(take, flat, asset);
    if (watch_match_pattern(take, flat->level, pattern, NULL, NULL, &matches))
        finding = watch_judge_matches(take, &matches);
    finding.doubt_ms = DOUBT_MS;
    thock_signal_free(&pattern);
    return finding;
}
