#include "measure/calibration/result.h"

#include <math.h>

const char *calibration_step_name(calibration_step step)
{
    static const char *const names[CALIBRATION_STEPS] = {"sound", "sight", "dial", "check"};
    return names[step];
}

thock_figure without_queue(thock_figure figure, double queue_ms)
{
    figure.ms -= figure.method ? queue_ms : 0;
    return figure;
}

thock_figure without_bias(thock_figure tapped, thock_figure bias)
{
    tapped.ms -= bias.ms;
    if (tapped.margin_ms > 0)
        tapped.margin_ms = hypot(tapped.margin_ms, bias.margin_ms);
    return tapped;
}

static thock_figure with_bias(thock_figure figure, thock_figure bias)
{
    figure.ms += bias.ms;
    if (figure.margin_ms > bias.margin_ms)
        figure.margin_ms = sqrt(pow(figure.margin_ms, 2) - pow(bias.margin_ms, 2));
    return figure;
}

void findings_add(calibration_findings *findings, const step_result *result)
{
    if (result->error.status != THOCK_OK || result->dial_unmoved)
        return;
    switch (result->step) {
    case STEP_SOUND:
        findings->audio = result->figure;
        findings->bias = result->bias;
        findings->queue_ms = result->queue_ms;
        findings->residual = (thock_figure){0}; /* it was a check of another offset */
        break;
    case STEP_SIGHT:
        findings->tapped_video = with_bias(result->figure, result->bias);
        findings->dial = (thock_figure){0}; /* which would override it */
        break;
    case STEP_DIAL:
        findings->dial = result->figure;
        break;
    case STEP_CHECK:
        findings->residual = result->figure;
        findings->check_failed = grade_check(result) == CHECK_FAILED;
        findings->queue_ms = fmax(findings->queue_ms, result->queue_ms);
        break;
    }
}

/* A dial with no margin is a bare judgement, and so is what follows from it. */
static thock_figure dialled_from(thock_figure known, double by_ms, double dial_margin_ms)
{
    return (thock_figure){THOCK_METHOD_DIAL, known.ms + by_ms,
                          dial_margin_ms > 0 ? hypot(known.margin_ms, dial_margin_ms) : 0};
}

bool findings_change(const calibration_findings *findings, const thock_profile *profile)
{
    return findings->audio.method || findings->tapped_video.method ||
           (findings->dial.method && (profile->audio.method || profile->video.method));
}

void findings_apply(const calibration_findings *findings, thock_profile *profile)
{
    if (findings->audio.method) {
        /* Both offsets must leave out the same bias, or sound and picture would part. */
        if (profile->video.method == THOCK_METHOD_TAPS ||
            profile->video.method == THOCK_METHOD_DIAL)
            profile->video = without_bias(with_bias(profile->video, profile->bias), findings->bias);
        profile->audio = findings->audio;
        profile->audio_queue_ms = findings->queue_ms;
        profile->bias = findings->bias;
    }
    if (findings->tapped_video.method)
        profile->video = without_bias(findings->tapped_video, profile->bias);

    const thock_figure *dial = &findings->dial;
    if (dial->method && profile->audio.method)
        profile->video = dialled_from(profile->audio, -dial->ms, dial->margin_ms);
    else if (dial->method && profile->video.method)
        profile->audio = dialled_from(profile->video, dial->ms, dial->margin_ms);
}

/* Bluetooth and TVs start at about the first; trained players begin to feel the second. */
static const double VERY_LATE_MS = 100, NOTICEABLE_MS = 10;

offset_grade grade_offset(thock_figure offset)
{
    double earliest_ms = offset.method == THOCK_METHOD_MICROPHONE ? 0 : EARLIEST_HABIT_MS;
    if (offset.ms + offset.margin_ms < earliest_ms)
        return GRADE_TOO_EARLY;
    if (offset.ms <= ON_TIME_MS)
        return GRADE_FINE;
    return offset.ms < VERY_LATE_MS ? GRADE_LATE : GRADE_VERY_LATE;
}

bool is_negligible(thock_figure figure)
{
    return fabs(figure.ms) <= fmax(figure.margin_ms, NOTICEABLE_MS);
}

check_grade grade_check(const step_result *check)
{
    if (fabs(check->taps.offset_ms - check->queue_ms) <= NOTICEABLE_MS)
        return CHECK_ON_TIME;
    if (fabs(check->taps.offset_ms - check->queue_ms) <= check->taps.margin_ms)
        return CHECK_UNSURE;
    return is_negligible(without_queue(check->figure, check->queue_ms)) ? CHECK_HABIT_ONLY
                                                                        : CHECK_FAILED;
}
