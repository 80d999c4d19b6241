#include "measure/delay/analyze.h"

#include "calib/support/text.h"
#include "measure/delay/excerpt.h"
#include "measure/dsp/resample.h"

static const double EXCERPT_SECONDS = 10.5;
static const double SILENT_PEAK = 1e-5;
static const double WEAK_CHANNEL_SHARE = 0.1; /* of the strongest channel's energy */
static const double LEAST_OVERLAP_SHARE = 0.25;
static const double WHOLE_SHARE = 0.9; /* of an excerpt, below which it counts as cut */
static const double WHOLE_FIT_SLACK_SECONDS = 0.2;
static const double MAX_RATE_RATIO = 200;
enum { MAX_EXCERPT_FRAMES = 1 << 19, MIN_FRAMES = 64, MAX_EXCERPTS = 8 };

typedef struct {
    const delay_source *reference, *recording;
    double ratio;           /* the recording's rate over the reference's */
    int64_t excerpt_frames; /* of the reference */
    thock_warnings *warnings;
} analysis_job;

/* What became of one excerpt. */
typedef struct {
    delay_match match;
    double offset; /* of the excerpt in the reference, in frames of the recording */
    size_t frames; /* of the excerpt, likewise */
} excerpt_result;

/* A new signal: the first channel, unless another holds far more. A mix would blur the delay
 * wherever the channels differ in time. */
static thock_signal read_main_channel(const delay_source *source, thock_span span)
{
    thock_signal main = thock_signal_new(span), other = thock_signal_new(span);
    for (size_t channel = 0; main.samples && other.samples && channel < source->channels;
         channel++) {
        source->read(source->user, channel, other);
        if (thock_signal_energy(main) <= WEAK_CHANNEL_SHARE * thock_signal_energy(other))
            thock_signal_fill(main, other);
    }
    if (!other.samples)
        thock_signal_free(&main);
    thock_signal_free(&other);
    return main;
}

/* A new signal, at the reference's rate and in its place. */
static thock_signal read_excerpt(const analysis_job *job, int64_t first)
{
    const delay_source *reference = job->reference;
    thock_span span =
        thock_span_overlap((thock_span){first, first + job->excerpt_frames}, reference->span);
    thock_signal excerpt = read_main_channel(reference, span);
    if (excerpt.count < thock_span_frames(reference->span))
        thock_signal_replace(&excerpt, delay_cut_out(excerpt, span, reference->sample_rate));
    return excerpt;
}

/* The lags at which enough of an excerpt that starts at frame 0 lies within the source. */
static thock_span possible_lags(size_t frames, const delay_source *source)
{
    int64_t least =
        (int64_t)(LEAST_OVERLAP_SHARE * (double)min_size(frames, thock_span_frames(source->span)));
    return (thock_span){least - (int64_t)frames, source->span.end - least};
}

/* `delays`, unless NULL, limits the search to those delays of the reference. */
static bool find(const analysis_job *job, thock_signal excerpt, const thock_span *delays,
                 excerpt_result *result)
{
    result->offset = (double)excerpt.first * job->ratio;
    excerpt.first = 0;
    thock_signal matched = job->ratio == 1 ? thock_signal_copy(excerpt, thock_signal_span(excerpt))
                                           : thock_resample(excerpt, job->ratio);
    result->frames = matched.count;
    thock_span lags = possible_lags(matched.count, job->recording);
    if (delays)
        lags = thock_span_overlap(lags, thock_span_shifted(*delays, llround(result->offset)));
    bool ok = matched.samples &&
              delay_find_excerpt(matched, job->recording, lags, &result->match, job->warnings);
    thock_signal_free(&matched);
    return ok;
}

static bool find_from(const analysis_job *job, int64_t first, const thock_span *delays,
                      excerpt_result *result)
{
    thock_signal excerpt = read_excerpt(job, first);
    bool ok = excerpt.samples && find(job, excerpt, delays, result);
    thock_signal_free(&excerpt);
    return ok;
}

/* Finds an excerpt that comes just once in the reference. Sets *repeated if it comes more often. */
static bool find_if_unique(const analysis_job *job, int64_t first, excerpt_result *result,
                           bool *repeated)
{
    thock_signal excerpt = read_excerpt(job, first);
    bool ok = excerpt.samples != NULL;
    if (ok && thock_signal_peak(excerpt) > SILENT_PEAK) {
        delay_match itself;
        ok = delay_find_excerpt(thock_signal_shifted(excerpt, -first), job->reference,
                                possible_lags(excerpt.count, job->reference), &itself, NULL);
        if (ok && itself.estimate.outcome == DELAY_FOUND)
            ok = find(job, excerpt, NULL, result);
        else
            *repeated = true;
    }
    thock_signal_free(&excerpt);
    return ok;
}

static double delay_frames_of(const excerpt_result *result)
{
    return thock_lag_at(result->match.estimate.line.lag, -result->offset) - result->offset;
}

/* A long loop has no unique part, but it has one place where both of its ends fit. */
static bool find_by_both_ends(const analysis_job *job, excerpt_result *result)
{
    double length = (double)job->reference->span.end * job->ratio;
    int64_t slack = frames_in(WHOLE_FIT_SLACK_SECONDS, job->recording->sample_rate);
    thock_span delays = {-slack, job->recording->span.end - llround(length) + slack};
    excerpt_result last = {0};
    if (!thock_span_frames(delays)) {
        result->match.estimate = (delay_estimate){.outcome = DELAY_AMBIGUOUS};
        return true;
    }
    if (!find_from(job, 0, &delays, result) ||
        !find_from(job, job->reference->span.end - job->excerpt_frames, &delays, &last))
        return false;
    bool agree = last.match.estimate.outcome == DELAY_FOUND &&
                 fabs(delay_frames_of(&last) - delay_frames_of(result)) < DELAY_MAX_DRIFT * length;
    if (result->match.estimate.outcome == DELAY_FOUND && !agree)
        result->match.estimate = (delay_estimate){.outcome = DELAY_AMBIGUOUS};
    return true;
}

static bool find_long_reference(const analysis_job *job, excerpt_result *result)
{
    int64_t last_start = job->reference->span.end - job->excerpt_frames;
    int64_t steps =
        (int64_t)fmin(ceil((double)last_start / (double)job->excerpt_frames), MAX_EXCERPTS - 1);
    bool repeated = false;
    for (int64_t step = 0; step <= steps; step++) {
        if (!find_if_unique(job, last_start * step / steps, result, &repeated))
            return false;
        if (result->match.estimate.outcome != DELAY_ABSENT)
            return true;
    }
    return !repeated || find_by_both_ends(job, result);
}

static thock_status refuse(const analysis_job *job, const excerpt_result *result,
                           thock_error *error)
{
    const delay_estimate *estimate = &result->match.estimate;
    if (estimate->outcome == DELAY_ABSENT)
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "The reference was not found in the recording. Check that these are the "
                          "right files and that it can be heard there, and that echo cancellation "
                          "and noise suppression were off. `thock probe` writes the sound that is "
                          "easiest to find.");
    char apart[64] = "";
    if (estimate->rival_after_frames != 0)
        thock_print_to(apart, sizeof apart, ", such as two that are %.2f s apart",
                       fabs(estimate->rival_after_frames) / job->recording->sample_rate);
    return THOCK_FAIL(
        error, THOCK_AMBIGUOUS,
        "The reference fits the recording equally well in several places%s. Use a "
        "sound that does not repeat, such as that of `thock probe`, and play it once.",
        apart);
}

static void conclude(const analysis_job *job, const excerpt_result *result,
                     delay_analysis *analysis)
{
    double rate = job->recording->sample_rate;
    const delay_estimate *estimate = &result->match.estimate;
    delay_reading *reading = &analysis->reading;
    *reading = delay_reading_at(&result->match, -result->offset, rate);
    reading->delay_ms -= ms_from_frames(result->offset, rate);

    delay_warn_of(reading, job->warnings);
    if (estimate->clipped)
        thock_warn(
            job->warnings, "clipping",
            "The recording is clipped, which blurs the delay a little. Record with less gain.");
    double room = (double)job->recording->span.end - estimate->line.lag.frames +
                  fmin(0, estimate->line.lag.frames);
    if (room < WHOLE_SHARE * (double)result->frames)
        thock_warn(
            job->warnings, "partial",
            "The recording holds only a part of the reference. The delay comes from that part.");

    int decimals = delay_decimals(reading->uncertainty_ms);
    thock_print_to(analysis->verdict, sizeof analysis->verdict,
                   "The recording is %.*f ± %.*f ms %s the reference.", decimals,
                   fabs(reading->delay_ms), decimals, delay_rounded_up(reading->uncertainty_ms),
                   reading->delay_ms < -reading->uncertainty_ms ? "ahead of" : "behind");
}

thock_status delay_analyze(const delay_source *reference, const delay_source *recording,
                           delay_analysis *analysis, thock_warnings *warnings, thock_error *error)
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

    double longest =
        fmin(EXCERPT_SECONDS * reference->sample_rate, MAX_EXCERPT_FRAMES / fmax(ratio, 1));
    analysis_job job = {reference, recording, ratio, (int64_t)longest, warnings};
    excerpt_result result = {0};
    if (!(reference->span.end <= job.excerpt_frames ? find_from(&job, 0, NULL, &result)
                                                    : find_long_reference(&job, &result)))
        return THOCK_OUT_OF_MEMORY(error);
    if (result.match.estimate.outcome != DELAY_FOUND)
        return refuse(&job, &result, error);
    conclude(&job, &result, analysis);
    return THOCK_OK;
}
