#include "measure/clocks/result.h"

#include "calib/support/units.h"
#include "measure/clocks/verdict.h"

#include <math.h>
#include <stdlib.h>

const char *game_clock_name(game_clock clock)
{
    static const char *const names[GAME_CLOCK_COUNT] = {"physics", "render", "timer", "audio"};
    return names[clock];
}

clocks_click clocks_planned_click(game_clock clock, int64_t due_ns)
{
    return (clocks_click){.clock = clock,
                          .due_ns = due_ns,
                          .clock_ms = NAN,
                          .buffer_ms = NAN,
                          .game_ms = NAN,
                          .mix_ms = NAN,
                          .hardware_ms = NAN,
                          .hardware_uncertainty_ms = NAN,
                          .flash_ms = NAN,
                          .ahead_ms = NAN};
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
    judge_clock(split);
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
    bool found =
        samples && delay_find_course(samples, count, result->stream.sample_rate, &result->course);
    free(samples);
    return found;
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
    judge_clocks(result);
    return true;
}

void clocks_free_result(clocks_result *result)
{
    free(result->clicks);
    result->clicks = NULL;
    result->click_count = 0;
}
