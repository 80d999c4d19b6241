#include "measure/clocks/verdict.h"

#include "calib/support/text.h"

#include <math.h>

/* A spread below this is finer than the dial's step, and not worth a change. */
static const double STEADY_MS = 1;

/* Few drivers hold a shorter queue, so there is no point in advising one. */
static const double SHORT_QUEUE_MS = 20;

#define SAY(holder, ...) thock_append_to((holder)->verdict, sizeof(holder)->verdict, __VA_ARGS__)

static double range_of(thock_summary summary)
{
    return summary.max - summary.min;
}

static void judge_game_clock(clock_split *split)
{
    static const char *const waits_for[] = {[GAME_CLOCK_PHYSICS] = "its tick",
                                            [GAME_CLOCK_RENDER] = "the next frame",
                                            [GAME_CLOCK_TIMER] = "the timer"};
    SAY(split,
        "On the %s clock the game makes a sound %.1f to %.1f ms late: typically %.1f ms waiting "
        "for "
        "%s, and %.1f ms for the mixer's next block.",
        game_clock_name(split->clock), split->game_ms.min, split->game_ms.max,
        split->clock_ms.median, waits_for[split->clock], split->buffer_ms.median);
    if (range_of(split->game_ms) < STEADY_MS)
        return;
    SAY(split, " That varies, so no offset removes it: schedule the sound on the audio clock%s.",
        split->clock == GAME_CLOCK_PHYSICS
            ? ", if it is known ahead, or shorten the block"
            : ", or play it from the physics tick if it answers a key");
}

static void judge_audio_clock(clock_split *split)
{
    if (range_of(split->game_ms) < STEADY_MS)
        SAY(split,
            "On the audio clock the game adds nothing to speak of: every sound is within "
            "%.2f ms of its time.",
            figure_rounded_up_to(fmax(fabs(split->game_ms.min), fabs(split->game_ms.max)), 2));
    else
        SAY(split,
            "On the audio clock the typical sound is %.2f ms off its time, and the worst %.1f ms, "
            "because the stream or the loop was held up.",
            fabs(split->game_ms.median), fmax(fabs(split->game_ms.min), split->game_ms.max));
    SAY(split, " It was scheduled %.0f ms ahead, which a sound that answers a key cannot be.",
        split->ahead_ms.median);
}

void judge_clock(clock_split *split)
{
    split->verdict[0] = '\0';
    if (split->game_ms.n == 0)
        SAY(split, "No click has started on the %s clock.", game_clock_name(split->clock));
    else if (split->clock == GAME_CLOCK_AUDIO)
        judge_audio_clock(split);
    else
        judge_game_clock(split);
}

static void judge_game(clocks_result *result)
{
    const clock_split *worst = NULL, *audio = NULL;
    for (size_t i = 0; i < result->split_count; i++) {
        const clock_split *split = &result->splits[i];
        if (split->clock == GAME_CLOCK_AUDIO)
            audio = split;
        else if (!worst || split->game_ms.max > worst->game_ms.max)
            worst = split;
    }
    if (result->split_count == 1 || !worst || worst->game_ms.n == 0) {
        SAY(result, "%s", result->splits[result->split_count - 1].verdict);
        return;
    }
    SAY(result,
        "The game owns up to %.1f ms (on the %s clock). That varies from sound to sound, so "
        "no offset removes it: move the sound to the audio clock",
        worst->game_ms.max, game_clock_name(worst->clock));
    if (audio && audio->game_ms.n > 0)
        SAY(result, ", where it was typically %.2f ms", fabs(audio->game_ms.median));
    SAY(result, ". A sound that answers a key cannot be scheduled ahead; play it from the physics "
                "tick.");
}

static void judge_queue(clocks_result *result)
{
    double queue_ms = result->stream.queue_ms;
    if (queue_ms >= STEADY_MS)
        SAY(result, " The stream's own queue adds about %.0f ms. The game chooses its length%s.",
            queue_ms,
            queue_ms > SHORT_QUEUE_MS
                ? ", so shorten the buffer as far as the sound stays clean before you calibrate"
                : ", and this one is short already");
}

static void judge_changing_hardware(clocks_result *result)
{
    const delay_course *course = &result->course;
    figure_text range = figure_bounds(course->min_ms, course->max_ms, 2);
    SAY(result,
        " The round trip did not stay the same: it ranged from %s ms, so one offset cannot hold.",
        range.text);
    if (course->steps_in_all > 0)
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_CLICKS_STEPPED,
                          .number = {course->steps[0].before_ms, course->steps[0].after_ms,
                                     course->steps[0].at_s});
    else if (course->wanders)
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_CLICKS_WANDERED, .text = {range.text});
    else
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_CLICKS_DRIFT,
                          .number = {fabs(delay_ms_per_minute(course->drift))});
}

static void judge_steady_hardware(clocks_result *result, const clock_split *best)
{
    const audio_stream_info *stream = &result->stream;
    figure_text round_trip =
        figure_to_decimals(best->hardware_ms.median, best->hardware_uncertainty_ms, 1);
    if (stream->input_is_monitor)
        SAY(result, " The monitor heard each click after a constant %s ms.", round_trip.text);
    else if (stream->queue_ms >= STEADY_MS)
        SAY(result,
            " With that queue, the round trip was a constant %s ms, which leaves about %.0f ms "
            "for the system, the hardware and the input.",
            round_trip.text, fmax(0, best->hardware_ms.median - stream->queue_ms));
    else
        SAY(result, " The hardware owns a constant round trip of %s ms.", round_trip.text);
    if (!stream->in_lockstep)
        SAY(result, " It can differ by some ms the next time the stream starts.");
    if (stream->input_is_monitor)
        SAY(result, " The sound never left the computer, so this says nothing about an offset.");
    else
        SAY(result,
            " A player hears only the output's share of the round trip, which is %s. An offset "
            "removes %s.",
            audio_share_words(result->output_ms).text,
            stream->queue_ms > SHORT_QUEUE_MS ? "what a shorter buffer leaves of it" : "that");
}

static void judge_hardware(clocks_result *result)
{
    const clock_split *best = &result->splits[0];
    for (size_t i = 0; i < result->split_count; i++)
        best = result->splits[i].heard > best->heard ? &result->splits[i] : best;
    if (best->mix_ms > 0)
        SAY(result, " The mix owns a constant %.2f ms, the limiter's lookahead.", best->mix_ms);
    if (best->heard == 0) {
        result->output_ms = (audio_output_share){NAN, NAN, NAN};
        judge_queue(result);
        SAY(result, " The hardware's share is unknown, since %s.",
            best->missing ? "no click came back" : "the run ended before a click was found again");
        if (best->missing)
            THOCK_NOTIFY(&result->notices, NOTICE_NO_LOOPBACK);
        return;
    }
    double round_trip_ms = best->hardware_ms.median, doubt_ms = best->hardware_uncertainty_ms;
    audio_drop_impossible_claims(&result->stream, round_trip_ms + doubt_ms, NULL);
    result->output_ms = audio_estimate_output_ms(&result->stream, round_trip_ms, doubt_ms);
    judge_queue(result);
    if (delay_is_constant(&result->course))
        judge_steady_hardware(result, best);
    else
        judge_changing_hardware(result);
}

static void warn_of_clicks(clocks_result *result)
{
    size_t scheduled = 0, heard = 0, missing = 0, dropped = 0, near_xrun = 0;
    bool rides_frames = false;
    for (size_t i = 0; i < result->split_count; i++) {
        const clock_split *split = &result->splits[i];
        scheduled += split->scheduled;
        heard += split->heard;
        missing += split->missing;
        dropped += split->dropped;
        near_xrun += split->near_xrun;
        rides_frames |= split->clock == GAME_CLOCK_RENDER || split->clock == GAME_CLOCK_TIMER;
    }
    thock_notices *notices = &result->notices;
    if (dropped > 0)
        THOCK_NOTIFY_WITH(notices, NOTICE_POOL_FULL,
                          .number = {(double)dropped, (double)scheduled});
    if (heard > 0 && missing > 0)
        THOCK_NOTIFY_WITH(notices, NOTICE_MISSING_CLICKS,
                          .number = {(double)missing, (double)scheduled});
    if (near_xrun > 0)
        THOCK_NOTIFY_WITH(notices, NOTICE_CLICKS_NEAR_XRUN,
                          .number = {(double)near_xrun, (double)scheduled});

    const game_settings *settings = &result->settings;
    double frames = settings->interval_ms * settings->fps / 1000;
    if (rides_frames && settings->frame_jitter_ms == 0 && fabs(frames - round(frames)) < 1e-6)
        THOCK_NOTIFY_WITH(notices, NOTICE_LOCKED_PHASE,
                          .number = {1000 / settings->fps / settings->time_scale});
}

void judge_clocks(clocks_result *result)
{
    result->verdict[0] = '\0';
    if (result->split_count == 0)
        return;
    if (result->stream.simulated)
        SAY(result, "Simulated. ");
    judge_game(result);
    judge_hardware(result);
    warn_of_clicks(result);
}
