/* Times each sound at its first audible sample, where the recording is silent before it. */
#include "measure/effect/steps.h"

#include "calib/support/summary.h"

#include <stdlib.h>

enum { QUIET_BEFORE_MS = 60, QUIET_LEAD_MS = 800, CONTROLS = 1000 };

/* Below -80 dBFS lies dither. A sound that is 12 dB from the usual one is another sound. */
static const double LEAST_PEAK = 1e-4, MOST_LEVEL_RATIO = 4;
static const double LEAST_QUIET_SHARE = 0.9, ERROR_MS = 0.1;

int64_t effect_first_audible(thock_signal sound)
{
    double audible = EFFECT_AUDIBLE_SHARE * thock_signal_peak(sound);
    return thock_signal_first_reaching(sound, thock_signal_span(sound), audible);
}

static double peak_in(thock_signal sound, int64_t first, int64_t end)
{
    return thock_signal_peak_in(sound, (thock_span){first, end});
}

bool effect_opens_quietly(const effect_take *take, double audible)
{
    int64_t lead = effect_frames(take, QUIET_LEAD_MS), first = take->cues[0];
    return fmin(peak_in(take->sound, 0, lead), peak_in(take->sound, first - lead, first)) < audible;
}

typedef struct {
    double delay, peak; /* both NaN unless a sound rose out of silence */
} onset;

static onset onset_after(thock_signal sound, int64_t frame, int64_t quiet, int64_t reach)
{
    thock_signal after = thock_signal_view(sound, (thock_span){frame, frame + reach});
    double peak = thock_signal_peak(after);
    if (peak < LEAST_PEAK || peak_in(sound, frame - quiet, frame) >= EFFECT_AUDIBLE_SHARE * peak)
        return (onset){NAN, NAN};
    return (onset){(double)(effect_first_audible(after) - frame), peak};
}

/* A ticking clock also rises out of silence soon after any cue. So the same search is made from
 * moments all over the recording, for speed in its peaks of each ms. */
static bool find_controls(const effect_take *take, double *delays)
{
    int64_t step = effect_frames(take, 1), steps = (int64_t)take->sound.count / step;
    thock_signal peaks = thock_signal_new((thock_span){0, steps});
    for (int64_t i = 0; i < (int64_t)peaks.count; i++)
        peaks.samples[i] = (float)peak_in(take->sound, i * step, (i + 1) * step);
    for (int64_t i = 0; i < CONTROLS; i++)
        delays[i] =
            (double)step *
            onset_after(peaks, i * steps / CONTROLS, QUIET_BEFORE_MS, take->reach / step).delay;
    bool had_memory = peaks.samples != NULL;
    thock_signal_free(&peaks);
    return had_memory;
}

effect_finding effect_find_in_silence(const effect_take *take)
{
    effect_finding finding = {
        .outcome = EFFECT_NOTHING, .method = EFFECT_BY_SILENCE, .error_ms = ERROR_MS};
    int64_t quiet = effect_frames(take, QUIET_BEFORE_MS);
    double peaks[MAX_CUES], known[MAX_CUES], controls[CONTROLS];
    for (size_t i = 0; i < take->count; i++) {
        onset found = onset_after(take->sound, take->cues[i], quiet, take->reach);
        finding.delays[i] = found.delay;
        peaks[i] = found.peak;
    }
    size_t heard = keep_known(peaks, take->count, known), quiet_count = 0;
    if (heard == 0)
        return finding;
    double usual_peak = thock_median(known, heard), audible = EFFECT_AUDIBLE_SHARE * usual_peak;
    for (size_t i = 0; i < take->count; i++) {
        quiet_count += peak_in(take->sound, take->cues[i] - quiet, take->cues[i]) < audible;
        if (peaks[i] > usual_peak * MOST_LEVEL_RATIO || peaks[i] < usual_peak / MOST_LEVEL_RATIO)
            finding.delays[i] = NAN;
    }
    /* A game that makes sounds of its own could put one between a cue and its answer. */
    if ((double)quiet_count < LEAST_QUIET_SHARE * (double)take->count ||
        (!take->is_paired && !effect_opens_quietly(take, audible)))
        return finding;
    size_t control_count = take->is_paired ? 0 : CONTROLS;
    if (control_count && !find_controls(take, controls))
        finding.outcome = EFFECT_NO_MEMORY;
    else if (delays_agree(finding.delays, take->count, (double)take->reach,
                          (agreement_control){controls, control_count}))
        finding.outcome = EFFECT_FOUND;
    return finding;
}
