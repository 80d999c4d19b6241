#include "measure/delay/analyze.h"

#include "calib/support/text.h"
#include "measure/delay/locate.h"
#include "measure/figure/rounding.h"

static const double WHOLE_SHARE = 0.9; /* of an excerpt, below which it counts as cut */
static const double MAX_RATE_RATIO = 200;
enum { MIN_FRAMES = 64 };

static thock_status check_sizes(const delay_source *reference, const delay_source *recording,
                                thock_error *error)
{
    double ratio = recording->sample_rate / reference->sample_rate;
    if (ratio > MAX_RATE_RATIO || ratio < 1 / MAX_RATE_RATIO)
        return THOCK_FAIL(error, THOCK_TOO_LARGE,
                          "One sample rate is over %.0f times the other. Convert one of the files.",
                          MAX_RATE_RATIO);
    bool short_reference = (double)reference->span.end * fmin(ratio, 1) < MIN_FRAMES;
    if (short_reference || recording->span.end < MIN_FRAMES)
        return THOCK_FAIL(
            error, THOCK_NO_SIGNAL,
            "The %s is too short to time: it takes %d frames, and a second is better.",
            short_reference ? "reference" : "recording", MIN_FRAMES);
    return THOCK_OK;
}

static thock_status refuse(const delay_estimate *estimate, double sample_rate, thock_error *error)
{
    if (estimate->outcome == DELAY_ABSENT)
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "The reference was not found in the recording. Check that these are the "
                          "right files, that it can be heard in both, and that echo cancellation "
                          "and noise suppression were off. `thock probe` writes the sound that is "
                          "easiest to find.");
    char apart[64] = "";
    if (estimate->rival_after_frames != 0)
        thock_print_to(apart, sizeof apart, ", such as two that are %.2f s apart",
                       fabs(estimate->rival_after_frames) / sample_rate);
    return THOCK_FAIL(
        error, THOCK_AMBIGUOUS,
        "The reference fits the recording equally well in several places%s. Use a "
        "sound that does not repeat, such as that of `thock probe`, and play it once.",
        apart);
}

static void warn_of_recording(const delay_location *location, const delay_source *recording,
                              thock_warnings *warnings)
{
    const delay_estimate *estimate = &location->match.estimate;
    if (estimate->clipped)
        thock_warn(
            warnings, "clipping",
            "The recording is clipped, which blurs the delay a little. Record with less gain.");
    thock_span arrived = thock_span_shifted((thock_span){0, (int64_t)location->frames},
                                            llround(estimate->line.lag.frames));
    if ((double)thock_span_frames(thock_span_overlap(arrived, recording->span)) <
        WHOLE_SHARE * (double)location->frames)
        thock_warn(
            warnings, "partial",
            "The recording holds only a part of the reference. The delay comes from that part.");
}

static void write_verdict(delay_analysis *analysis)
{
    const delay_reading *reading = &analysis->reading;
    thock_print_to(analysis->verdict, sizeof analysis->verdict,
                   "The reference starts %s ms into the recording%s.",
                   figure_with_uncertainty(reading->delay_ms, reading->uncertainty_ms).text,
                   reading->delay_ms < -reading->uncertainty_ms ? ", which began after it" : "");
}

thock_status delay_analyze(const delay_source *reference, const delay_source *recording,
                           delay_analysis *analysis, thock_warnings *warnings, thock_error *error)
{
    thock_status status = check_sizes(reference, recording, error);
    if (status != THOCK_OK)
        return status;
    double rate = recording->sample_rate;
    delay_location location = {0};
    if (!delay_locate(reference, recording, &location, warnings))
        return THOCK_OUT_OF_MEMORY(error);
    if (location.match.estimate.outcome != DELAY_FOUND)
        return refuse(&location.match.estimate, rate, error);

    analysis->reading = delay_reading_at(&location.match, -location.offset, rate);
    analysis->reading.delay_ms -= ms_from_frames(location.offset, rate);
    delay_warn_of(&analysis->reading, warnings);
    warn_of_recording(&location, recording, warnings);
    write_verdict(analysis);
    return THOCK_OK;
}
