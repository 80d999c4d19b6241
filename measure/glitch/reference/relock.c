#include "measure/glitch/reference/follower.h"

#include "calib/support/units.h"

enum {
    /* The whole reference may be searched once, and then this many frames for each one heard. */
    EFFORT_PER_FRAME = 2,
    MIN_STRAY_FRAMES = 4096,
    TONE_ONSET_FRAMES = 1024, /* in which an analogue path settles */
};

static const double first_drift_sd = 3e-4;

static void start_play(follower *follow, const alignment *aligned, int64_t frame)
{
    const double fitted_lag_variance = 0.01;
    abandon_gap(follow);
    end_step_run(follow);
    follower_adopt(follow, (playback){0}, frame);
    learn_tolerance(&follow->pair, &aligned->model, aligned->span);
    double distance = (double)frame - (double)(aligned->span.first + aligned->span.end) / 2;
    follow->drift_variance = square(first_drift_sd);
    follow->lag_drift_covariance = distance * follow->drift_variance;
    follow->pair.usual.lag_variance = fitted_lag_variance + square(distance * first_drift_sd);
    follow->proven_frames = 0;
    follow->unbroken_since = frame;
    follow->steady_gain = aligned->model.gain;
    if (!follow->plays++) {
        follow->first_delay_frames =
            (double)aligned->model.frame - aligned->model.position / aligned->model.step +
            (aligned->model.echo_gain != 0 ? fmin(aligned->model.echo_frames, 0) : 0);
        follow->first_gain = aligned->model.gain;
    }
    follower_adopt(follow, aligned->model, frame);
}

static bool has_open_gap(const follower *follow)
{
    return follow->open_gap.first > 0 && follow->proven_frames >= follow->proof_frames;
}

static void relock_to_tone(follower *follow)
{
    const double max_misfit = 0.1, as_clean_share = 1e-4, max_loss = 4;
    float samples[MAX_FIT_FRAMES];
    comparison *pair = &follow->pair;
    alignment aligned = {.model = {.step = 1, .gain = 1},
                         .span = span_from(follow->cursor, pair->tone.fit_frames)};
    steady_tone tone = pair->tone;
    thock_signal heard = compare_heard(pair, aligned.span, samples);
    double misfit = mean_square(heard) > follow->audible_power ? tone_fit(&tone, heard) : 1;

    /* A window with the tone's start or a glitch in it fits much worse than the next one. */
    steady_tone next = tone;
    thock_span next_span = thock_span_shifted(aligned.span, tone.fit_frames);
    if (misfit > max_misfit ||
        misfit >
            max_loss * tone_fit(&next, compare_heard(pair, next_span, samples)) + as_clean_share) {
        follower_pass_unmatched(follow, follow->cursor + tone.fit_frames / 2);
        return;
    }
    thock_span lost = {follow->open_gap.first, follow->cursor};
    if (has_open_gap(follow) && follow->open_gap.kind == FILLED_BY_SILENCE)
        follower_report(
            follow,
            (glitch){.kind = GLITCH_DROPOUT, .span = lost, .frames = lost.end - lost.first});
    else if (has_open_gap(follow))
        follower_report(
            follow, (glitch){.kind = GLITCH_POP, .span = lost, .frames = lost.end - lost.first});
    follow->open_gap = (gap){0};
    pair->tone = tone;
    bool is_first = !follow->plays;
    start_play(follow, &aligned, follow->cursor);
    if (is_first)
        follow->unmatched_frames = 0;
    /* The tone was learnt from a clean stretch, and there may be glitches before that. */
    if (is_first && !follow->is_endless && follow->cursor > 0) {
        follow->settled = 0;
        follow->proof_frames += TONE_ONSET_FRAMES;
        open_gap(follow, 0, FILLED_BY_NOTHING, NULL);
    }
}

/* The first frame of `span` from which there is plenty to hear; span.end if there is none. */
static int64_t first_audible(const follower *follow, thock_span span)
{
    float samples[CHUNK_FRAMES];
    for (; span.first < span.end; span.first += CHUNK_FRAMES)
        if (mean_square(compare_heard(&follow->pair, span_from(span.first, CHUNK_FRAMES),
                                      samples)) > follow->audible_power)
            return span.first;
    return span.end;
}

/* The recording may have begun in the middle of the reference, or have jumped far within it. */
static bool relock_in_the_middle(follower *follow, thock_span span)
{
    int64_t frame = first_audible(follow, span);
    if (span.end - frame < MIN_STRAY_FRAMES || follow->effort_frames > EFFORT_PER_FRAME * frame ||
        thock_span_frames(follow->opening) < MAX_PATTERN_FRAMES / 2)
        return false;
    double near = follow->plays ? playback_position(&follow->model, frame) : 0;
    alignment aligned =
        align_anywhere(follow->finder, &follow->pair, frame, near, &follow->effort_frames);
    if (!aligned.found || playback_position(&aligned.model, frame + MIN_STRAY_FRAMES) >
                              (double)follow->pair.reference->frames)
        return false;
    if (has_open_gap(follow)) {
        close_gap(follow, aligned.model, later(aligned.span.first, follow->cursor + 1));
        return true;
    }
    if (!follow->plays)
        choose_reference_channel(&follow->pair, &aligned);
    start_play(follow, &aligned, frame);
    return true;
}

static void relock_to_reference(follower *follow)
{
    /* A recording may have missed the very start; a new play may have begun with the gap. */
    int64_t from = follow->open_gap.first > 0 ? follow->open_gap.first : follow->cursor;
    int64_t first_start =
        from - follow->opening.first - (follow->opening.end - follow->opening.first) / 8;
    if (follow->cursor - from > 2 * MAX_PATTERN_FRAMES)
        first_start += follow->cursor - from;
    int64_t stride_end = later(
        first_start + follow->opening.first + opening_stride(follow->opening), follow->cursor + 1);
    alignment aligned = align_opening(follow->finder, &follow->pair, follow->opening, first_start);
    const playback *model = &aligned.model;
    int64_t start = stride_end;
    if (aligned.found)
        start = model->frame - llround(model->position / model->step -
                                       (model->echo_gain != 0 ? fmin(model->echo_frames, 0) : 0));
    if (relock_in_the_middle(
            follow, (thock_span){follow->cursor, earlier(start, follow->pair.recording->frames)}))
        return;
    follower_pass_unmatched(follow, start);
    if (!aligned.found)
        return;
    if (!follow->plays)
        choose_reference_channel(&follow->pair, &aligned);
    start_play(follow, &aligned, follow->cursor);
    follow->doubled.first = later(follow->cursor, start + llround(fabs(model->echo_frames)));
}

void advance_while_lost(follower *follow)
{
    if (follow->pair.reference)
        relock_to_reference(follow);
    else
        relock_to_tone(follow);
}
