#include "measure/soak/analysis.h"

#include "calib/support/units.h"
#include "measure/soak/signal.h"
#include "measure/soak/timeline.h"
#include "measure/source/history.h"

#include <stdlib.h>

enum { HISTORY_FRAMES = 1 << 17, STRIDE_FRAMES = 8192 };

static const double faintest_power = 1e-9;
static const double proof_s = 0.2; /* an output that is waking up is no glitch */
/* A glitch is heard a round trip after its cause, and drivers understate that. */
static const double unreported_s = 0.3, flag_delay_s = 0.1;

struct soak_analysis {
    glitch_audio heard;
    stream_history history;
    float peak;
    search_room *room;
    follower *followers;
    uint32_t ignored_channels;
    glitch_log log;
    soak_context *contexts;
    size_t context_count;
    int64_t cause_frames; /* how long before a glitch its cause may lie */
    soak_timeline timeline;
};

static void read_history(void *user, int channel, thock_signal to)
{
    const soak_analysis *analysis = user;
    thock_signal_fill(to, analysis->history.heard[channel]);
}

soak_analysis *soak_analysis_create(double sample_rate, int channels, double round_trip_ms)
{
    soak_analysis *analysis = calloc(1, sizeof *analysis);
    if (!analysis)
        return NULL;
    analysis->heard = (glitch_audio){.sample_rate = sample_rate,
                                     .channels = channels,
                                     .sample_bytes = sizeof(float),
                                     .read = read_history,
                                     .user = analysis};
    analysis->timeline.sample_rate = sample_rate;
    analysis->cause_frames = llround((fmax(round_trip_ms, 0) / 1000 + unreported_s) * sample_rate);
    bool has_history = history_init(&analysis->history, (size_t)channels, HISTORY_FRAMES);
    analysis->room = search_room_create();
    analysis->followers = calloc((size_t)channels, sizeof *analysis->followers);
    analysis->contexts = calloc(GLITCH_MAX_LISTED, sizeof *analysis->contexts);
    if (!glitch_log_init(&analysis->log, &analysis->heard) || !has_history || !analysis->room ||
        !analysis->followers || !analysis->contexts) {
        soak_analysis_destroy(analysis);
        return NULL;
    }
    for (int channel = 0; channel < channels; channel++) {
        follower *follow = &analysis->followers[channel];
        follower_init(follow, &analysis->heard, channel, analysis->room, &analysis->log);
        follow->cut.rules.proof_frames = llround(proof_s * sample_rate);
        follow->model.tone = soak_chord(sample_rate);
    }
    return analysis;
}

void soak_analysis_destroy(soak_analysis *analysis)
{
    if (!analysis)
        return;
    glitch_log_free(&analysis->log);
    history_free(&analysis->history);
    search_room_destroy(analysis->room);
    free(analysis->followers);
    free(analysis->contexts);
    free(analysis);
}

void soak_add_callback(soak_analysis *analysis, const soak_callback *callback, double load)
{
    timeline_add(&analysis->timeline, callback, load);
}

static bool is_heard(const soak_analysis *analysis, int channel)
{
    return analysis->followers[channel].cut.tally.plays > 0 &&
           !(analysis->ignored_channels >> channel & 1);
}

static double chord_power(const follower *follow)
{
    return follow->cut.tally.first.heard /
           (double)later((int64_t)thock_span_frames(follow->cut.tally.first.span), 1);
}

/* An input that only overhears the loopback would add the noises of the room. */
static void ignore_crosstalk(soak_analysis *analysis)
{
    const double min_share = 0.01;
    double strongest = 0;
    for (int channel = 0; channel < analysis->heard.channels; channel++)
        if (is_heard(analysis, channel))
            strongest = fmax(strongest, chord_power(&analysis->followers[channel]));
    for (int channel = 0; channel < analysis->heard.channels; channel++)
        if (is_heard(analysis, channel) &&
            chord_power(&analysis->followers[channel]) < min_share * strongest)
            analysis->ignored_channels |= UINT32_C(1) << channel;
}

static void add_contexts(soak_analysis *analysis)
{
    int64_t flag_frames = llround(flag_delay_s * analysis->heard.sample_rate);
    for (; analysis->context_count < analysis->log.listed; analysis->context_count++) {
        int64_t frame = analysis->log.items[analysis->context_count].span.first;
        analysis->contexts[analysis->context_count] = timeline_context(
            &analysis->timeline, (thock_span){frame - analysis->cause_frames, frame + flag_frames});
    }
}

static void advance_channels(soak_analysis *analysis, int64_t frame)
{
    for (int channel = 0; channel < analysis->heard.channels; channel++) {
        follower *follow = &analysis->followers[channel];
        /* The chord's peaks stand some 12 dB above its mean. */
        double power =
            fmax(16 * chord_power(follow), follow->cut.tally.plays ? 0 : square(analysis->peak));
        follow->pair.audible_power = fmax(square(AUDIBLE_SHARE) * power, faintest_power);
        if (!(analysis->ignored_channels >> channel & 1))
            follower_advance(follow, frame);
    }
}

void soak_add_input(soak_analysis *analysis, const float *interleaved, size_t frames)
{
    size_t channels = (size_t)analysis->heard.channels;
    while (frames) {
        size_t count =
            min_size(frames, (size_t)(STRIDE_FRAMES - analysis->heard.frames % STRIDE_FRAMES));
        history_add(&analysis->history, NULL, interleaved, count);
        for (size_t i = 0; i < count * channels; i++)
            analysis->peak = fmaxf(analysis->peak, fabsf(*interleaved++));
        frames -= count;
        analysis->heard.frames = history_now(&analysis->history);
        if (analysis->heard.frames % STRIDE_FRAMES)
            continue;
        advance_channels(analysis, analysis->heard.frames - FOLLOWER_LOOKAHEAD_FRAMES);
        ignore_crosstalk(analysis);
        add_contexts(analysis);
    }
}

int64_t soak_first_heard(const soak_analysis *analysis)
{
    int64_t first = -1;
    for (int channel = 0; channel < analysis->heard.channels; channel++)
        if (is_heard(analysis, channel))
            first = later(first, analysis->followers[channel].cut.tally.first.span.first);
    return first;
}

size_t soak_glitch_count(const soak_analysis *analysis)
{
    return analysis->log.count;
}

static void finish_channels(soak_analysis *analysis, soak_result *result)
{
    const double rate = analysis->heard.sample_rate;
    advance_channels(analysis, analysis->heard.frames);
    for (int channel = 0; channel < analysis->heard.channels; channel++) {
        follower *follow = &analysis->followers[channel];
        if (!is_heard(analysis, channel))
            continue;
        follower_finish(follow);
        result->heard_channels |= UINT32_C(1) << channel;
        glitch_add_channel(&result->glitches, follow);
        /* The chord should never stop, so its end is a dropout too. */
        thock_span rest = {follow->cut.tally.last.span.end, analysis->heard.frames};
        if (thock_span_frames(rest) <= BLOCK_FRAMES ||
            follow->cut.tally.unchecked_end > rest.first + 2 * BLOCK_FRAMES)
            continue;
        result->glitches.stopped_s = fmin(result->glitches.stopped_s, (double)rest.first / rate);
        glitch_log_add(
            &analysis->log, channel,
            (glitch){.kind = GLITCH_DROPOUT, .span = rest, .frames = rest.end - rest.first});
    }
    add_contexts(analysis);
}

/* While a stream stands still, nothing is recorded either. A break there lasted that much longer
 * than the recording shows; with no break, that time was not checked. */
static void add_stalls(soak_analysis *analysis, soak_result *result)
{
    const soak_timeline *timeline = &analysis->timeline;
    const double rate = analysis->heard.sample_rate;
    result->glitches.unrecorded_s = timeline->stalled_s;
    for (const soak_stall *stall = timeline->stalls;
         stall < timeline->stalls + timeline->stall_count; stall++) {
        for (glitch *found = analysis->log.items;
             found < analysis->log.items + analysis->log.listed; found++) {
            if (found->kind != GLITCH_DROPOUT ||
                llabs(found->span.first - stall->frame) > analysis->cause_frames)
                continue;
            found->frames += llround(stall->lost_s * rate);
            result->glitches.unrecorded_s -= stall->lost_s;
            break;
        }
    }
    if (result->glitches.unrecorded_s < unreported_s)
        result->glitches.unrecorded_s = 0;
}

static void warn(const soak_analysis *analysis, const soak_result *result, thock_notices *notices)
{
    const double full_scale = 0.99;
    if (analysis->peak >= full_scale)
        THOCK_NOTIFY(notices, NOTICE_SOAK_CLIPPED);
    if (result->glitches.started_s >
        (double)analysis->cause_frames / analysis->heard.sample_rate + proof_s)
        THOCK_NOTIFY_WITH(notices, NOTICE_SOAK_WOKE_LATE, .number = {result->glitches.started_s});
    if (result->glitches.unrecorded_s > 0)
        THOCK_NOTIFY_WITH(notices, NOTICE_SOAK_STOOD_STILL,
                          .number = {1000 * result->glitches.unrecorded_s});
    if (!isnan(result->glitches.stopped_s))
        THOCK_NOTIFY_WITH(notices, NOTICE_SOAK_STOPS, .number = {result->glitches.stopped_s});
    if (result->xrun_count && !result->glitches.log.count)
        THOCK_NOTIFY_WITH(notices, NOTICE_XRUN_UNHEARD, .number = {(double)result->xrun_count});
}

thock_status soak_conclude(soak_analysis *analysis, soak_result *result, thock_notices *notices,
                           thock_error *error)
{
    soak_timeline *timeline = &analysis->timeline;
    timeline_settle(timeline);
    *result = (soak_result){.glitches = glitch_empty_result(&analysis->heard, GLITCH_IN_TONE),
                            .callback_count = timeline->callback_count,
                            .xrun_count = timeline->xrun_count,
                            .block_ms = timeline_block_ms(timeline),
                            .worst = timeline->worst};
    finish_channels(analysis, result);
    if (soak_first_heard(analysis) < 0)
        return THOCK_FAIL(error, THOCK_NO_SIGNAL,
                          "The signal did not come back steadily. Wire the output to the input, "
                          "unmute both, and turn off echo cancellation and noise suppression. If "
                          "the stream breaks up all the time, try a larger buffer.");
    add_stalls(analysis, result);
    result->glitches.is_live = true;
    result->glitches.started_s = (double)soak_first_heard(analysis) / analysis->heard.sample_rate;
    result->glitches.log = analysis->log;
    result->contexts = analysis->contexts;
    analysis->log = (glitch_log){0};
    analysis->contexts = NULL;
    glitch_conclude(&result->glitches, notices);
    warn(analysis, result, notices);
    return THOCK_OK;
}

void soak_result_free(soak_result *result)
{
    glitch_result_free(&result->glitches);
    free(result->contexts);
    result->contexts = NULL;
}
