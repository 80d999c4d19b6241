#include "measure/clocks/result.h"

#include "calib/support/units.h"

#include <math.h>
#include <stdlib.h>

const char *game_clock_name(game_clock clock)
{
    static const char *const names[GAME_CLOCK_COUNT] = {"physics", "render", "timer", "audio"};
    return names[clock];
}

typedef struct {
    const clocks_click *clicks;
    size_t count;
    game_clock clock;
    double *values; /* room for one from each click */
} selection;

typedef double click_figure(const clocks_click *click);

#define FIELD(name)                                    \
    static double name##_of(const clocks_click *click) \
    {                                                  \
        return click->name;                            \
    }
FIELD(clock_ms)
FIELD(buffer_ms)
FIELD(game_ms)
FIELD(mix_ms)
FIELD(hardware_ms)
FIELD(hardware_uncertainty_ms)
FIELD(flash_ms)
FIELD(ahead_ms)

static double flash_to_click_ms_of(const clocks_click *click)
{
    return click->game_ms + click->mix_ms - click->flash_ms;
}

static double steady_game_ms_of(const clocks_click *click)
{
    return click->near_xrun ? NAN : click->game_ms;
}

/* Over the clicks that started, and for which the figure is known. */
static thock_summary summarize(const selection *chosen, click_figure *figure)
{
    size_t known = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        const clocks_click *click = &chosen->clicks[i];
        if (click->clock == chosen->clock && !isnan(click->game_ms) && !isnan(figure(click)))
            chosen->values[known++] = figure(click);
    }
    return thock_summarize(chosen->values, known);
}

bool clocks_split(const clocks_click *clicks, size_t count, game_clock clock, clock_split *split)
{
    *split = (clock_split){.clock = clock};
    selection chosen = {clicks, count, clock, malloc((count + 1) * sizeof(double))};
    if (!chosen.values)
        return false;
    for (size_t i = 0; i < count; i++) {
        const clocks_click *click = &clicks[i];
        if (click->clock != clock || click->state == CLICK_PLANNED ||
            click->state == CLICK_CANCELLED)
            continue;
        split->scheduled++;
        split->heard += click->state == CLICK_HEARD;
        split->missing += click->state == CLICK_MISSING;
        split->dropped += click->state == CLICK_DROPPED;
        split->near_xrun += click->near_xrun;
    }
    split->clock_ms = summarize(&chosen, clock_ms_of);
    split->buffer_ms = summarize(&chosen, buffer_ms_of);
    split->game_ms = summarize(&chosen, game_ms_of);
    split->hardware_ms = summarize(&chosen, hardware_ms_of);
    split->flash_ms = summarize(&chosen, flash_ms_of);
    split->ahead_ms = summarize(&chosen, ahead_ms_of);
    split->flash_to_click_ms = summarize(&chosen, flash_to_click_ms_of);
    split->steady_sd_ms = summarize(&chosen, steady_game_ms_of).sd;
    split->hardware_uncertainty_ms = fmax(summarize(&chosen, hardware_uncertainty_ms_of).max,
                                          fmax(split->hardware_ms.max - split->hardware_ms.median,
                                               split->hardware_ms.median - split->hardware_ms.min));
    split->mix_ms = summarize(&chosen, mix_ms_of).median;
    free(chosen.values);
    return true;
}

static bool find_course(clocks_result *result)
{
    delay_sample *samples = malloc((result->click_count + 1) * sizeof *samples);
    size_t count = 0;
    for (size_t i = 0; samples && i < result->click_count; i++) {
        const clocks_click *click = &result->clicks[i];
        if (click->state == CLICK_HEARD)
            samples[count++] = (delay_sample){s_from_ns(click->due_ns - result->clicks[0].due_ns),
                                              click->hardware_ms};
    }
    bool found = samples && delay_find_course((delay_sampling){0}, samples, count,
                                              result->stream.sample_rate, &result->course);
    free(samples);
    return found;
}

const clock_split *clocks_best_heard(const clocks_result *result)
{
    const clock_split *best = &result->splits[0];
    for (size_t i = 0; i < result->split_count; i++)
        best = result->splits[i].heard > best->heard ? &result->splits[i] : best;
    return best;
}

static void judge_round_trip(clocks_result *result)
{
    const clock_split *best = clocks_best_heard(result);
    result->output_ms = (audio_output_share){NAN, NAN, NAN};
    if (best->heard == 0 && best->missing > 0)
        THOCK_NOTIFY(&result->notices, NOTICE_NO_LOOPBACK);
    if (best->heard == 0)
        return;
    double round_trip_ms = best->hardware_ms.median, uncertainty_ms = best->hardware_uncertainty_ms;
    audio_drop_impossible_reports(&result->stream, round_trip_ms + uncertainty_ms, NULL);
    result->output_ms = audio_estimate_output_ms(&result->stream, round_trip_ms, uncertainty_ms);

    const delay_course *course = &result->course;
    if (course->steps_in_all > 0)
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_CLICKS_STEPPED,
                          .number = {course->steps[0].before_ms, course->steps[0].after_ms,
                                     course->steps[0].at_s});
    else if (course->wanders)
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_CLICKS_WANDERED,
                          .text = {figure_bounds(course->min_ms, course->max_ms, 2).text});
    else if (!delay_is_constant(course))
        THOCK_NOTIFY_WITH(&result->notices, NOTICE_CLICKS_DRIFT,
                          .number = {fabs(delay_ms_per_minute(course->drift))});
}

static void warn_of_clicks(clocks_result *result)
{
    size_t scheduled = 0, heard = 0, missing = 0, dropped = 0, near_xrun = 0;
    bool uses_frames = false;
    for (size_t i = 0; i < result->split_count; i++) {
        const clock_split *split = &result->splits[i];
        scheduled += split->scheduled;
        heard += split->heard;
        missing += split->missing;
        dropped += split->dropped;
        near_xrun += split->near_xrun;
        uses_frames |= split->clock == GAME_CLOCK_RENDER || split->clock == GAME_CLOCK_TIMER;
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
    if (uses_frames && settings->frame_jitter_ms == 0 && fabs(frames - round(frames)) < 1e-6)
        THOCK_NOTIFY_WITH(notices, NOTICE_LOCKED_PHASE,
                          .number = {1000 / settings->fps / settings->time_scale});
}

bool clocks_conclude(clocks_result *result)
{
    result->split_count = 0;
    for (game_clock clock = GAME_CLOCK_PHYSICS; clock <= GAME_CLOCK_AUDIO; clock++) {
        clock_split *split = &result->splits[result->split_count];
        if (!clocks_split(result->clicks, result->click_count, clock, split))
            return false;
        split->hardware_uncertainty_ms += result->stream.alignment_ms;
        result->split_count += split->scheduled > 0;
    }
    if (!find_course(result))
        return false;
    judge_round_trip(result);
    warn_of_clicks(result);
    return true;
}

/* The upper end of the 95% interval of an SD, over that SD: the chi-squared quantile by Wilson and
 * Hilferty. Waits for a frame or a block are spread evenly, for which this errs on the safe side.
 */
static double sd_upper_factor(size_t count)
{
    double variance = 2 / (9 * (double)(count - 1));
    return pow(1 - variance - 1.96 * sqrt(variance), -1.5);
}

gate_evidence clocks_jitter(const clocks_result *result, thock_notices *notices)
{
    enum { LEAST_CLICKS = 5 };
    size_t asked = 0, timed = 0;
    double sd_ms = NAN, upper_ms = NAN;
    for (size_t i = 0; i < result->split_count; i++) {
        const clock_split *split = &result->splits[i];
        asked += split->scheduled;
        /* With a loopback, a click that it did not hear may never have been played. */
        timed += clocks_best_heard(result)->heard > 0 ? split->heard : split->game_ms.n;
        if (split->game_ms.n > 1)
            sd_ms = fmax(sd_ms, split->game_ms.sd);
        if (split->game_ms.n >= LEAST_CLICKS)
            upper_ms = fmax(upper_ms, split->game_ms.sd * sd_upper_factor(split->game_ms.n));
        else
            THOCK_NOTIFY_WITH(notices, NOTICE_FEW_CLICKS, .number = {LEAST_CLICKS});
    }
    return (gate_evidence){{checked_count(CHECKED_CLICKS, asked, timed)},
                           .part_count = 1,
                           .figure = sd_ms,
                           .uncertainty = upper_ms - sd_ms};
}

void clocks_free_result(clocks_result *result)
{
    free(result->clicks);
    result->clicks = NULL;
    result->click_count = 0;
}
