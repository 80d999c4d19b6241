#include "ui/results/clocks.h"

#include "calib/support/units.h"
#include "ui/cli/terminal.h"
#include "ui/results/gate.h"

/* A spread below this is finer than the dial's step, and not worth a change. */
static const double STEADY_MS = 1;

/* Few drivers hold a shorter queue, so there is no point in advising one. */
static const double SHORT_QUEUE_MS = 20;

static double worst_ms(const clock_split *split)
{
    return fmax(fabs(split->game_ms.min), fabs(split->game_ms.max));
}

prose clock_in_words(const clock_split *split)
{
    const char *name = game_clock_name(split->clock);
    bool varies = split->game_ms.max - split->game_ms.min >= STEADY_MS;
    if (split->game_ms.n == 0)
        return prose_of("No click has started on the %s clock.", name);
    prose said = prose_of("On the %s clock the game owns up to %.*f ms", name, varies ? 1 : 2,
                          figure_rounded_up_to(worst_ms(split), varies ? 1 : 2));
    if (split->clock == GAME_CLOCK_AUDIO)
        say(&said, "%s, by scheduling %.0f ms ahead.",
            varies ? " (the stream or the loop was held up)" : "", split->ahead_ms.median);
    else if (varies)
        say(&said,
            ". That varies, so no offset removes it: schedule the sound on the audio clock%s.",
            split->clock == GAME_CLOCK_PHYSICS
                ? ", or shorten the block"
                : ", or play it from the physics tick if it answers a key");
    else
        say(&said, ".");
    return said;
}

static void say_round_trip(prose *said, const clocks_result *result)
{
    const clock_split *best = clocks_best_heard(result);
    if (best->heard == 0)
        return;
    if (!delay_is_constant(&result->course)) {
        say(said, " The round trip moved, from %s ms, so one offset cannot hold.",
            figure_bounds(result->course.min_ms, result->course.max_ms, 2).text);
        return;
    }
    say(said, " The round trip is a constant %s ms",
        figure_to_decimals(best->hardware_ms.median, best->hardware_uncertainty_ms, 1).text);
    if (result->stream.input_is_monitor)
        say(said, ", inside the computer.");
    else
        say(said, "; an offset removes the output's part of it, %s ms.",
            figure_bounds(result->output_ms.min, result->output_ms.max, 0).text);
}

static prose clocks_in_words(const clocks_result *result)
{
    prose said = {""};
    if (result->split_count == 0)
        return said;
    const clock_split *worst = &result->splits[0];
    for (size_t i = 1; i < result->split_count; i++)
        if (result->splits[i].clock != GAME_CLOCK_AUDIO &&
            !(worst_ms(&result->splits[i]) <= worst_ms(worst)))
            worst = &result->splits[i];
    say(&said, "%s%s", result->stream.simulated ? "Simulated. " : "", clock_in_words(worst).text);
    if (worst->mix_ms > 0)
        say(&said, " The limiter's lookahead adds a constant %.2f ms.", worst->mix_ms);
    say_round_trip(&said, result);
    if (result->stream.queue_ms > SHORT_QUEUE_MS)
        say(&said, " The stream's own queue is %.0f ms: shorten the buffer first.",
            result->stream.queue_ms);
    return said;
}

static const char *state_of(const clocks_click *click)
{
    return click->state == CLICK_HEARD     ? "heard"
           : click->state == CLICK_DROPPED ? "dropped"
                                           : "missing";
}

DEFINE_PRIVATE_FIELDS(CLICK, CLICK_ROWS, click_json(const clocks_click *click))
DEFINE_PRIVATE_FIELDS(CLOCK, CLOCK_ROWS,
                      clock_json(const clocks_result *result, const clock_split *split))
DEFINE_PRIVATE_FIELDS(GAME_LOOP, GAME_LOOP_ROWS, loop_json(const game_settings *loop))
DEFINE_PRIVATE_FIELDS(CLOCKS, CLOCKS_ROWS, clocks_json(const clocks_result *result, double dial_ms))

static void print_clocks(const json_t *json, const clocks_result *result, bool details)
{
    field_list clocks = field_items(json, &CLOCKS.clocks, GAME_CLOCK_COUNT);
    cli_paragraph(0, "%s", field_text(json, &CLOCKS.verdict, ""));
    cli_print("\nMedian delay in thock's own loop, at %g Hz physics and %.5g fps\n",
              result->settings.physics_hz, result->settings.fps);
    print_table(clocks, CLOCK.rows);
    for (size_t i = 0; details && i < clocks.count; i++) {
        cli_print("\n");
        print_fields(item_at(clocks, i), CLOCK.rows, true);
    }
    if (details)
        cli_print("\n");
    else if (!result->stream.simulated)
        print_stream(&result->stream);
    print_fields(json, CLOCKS.rows, details);
}

cli_exit finish_with_clocks(cli_call *call, const clocks_result *result, double dial_ms)
{
    static const cli_gate gate = {"max-jitter-ms", "The SD of the game's share", UNIT_MS};
    thock_add_notices(&call->notices, &result->notices);
    gate_evidence evidence =
        clocks_jitter(result, cli_has(call, gate.flag) ? &call->notices : NULL);
    json_t *json = clocks_json(result, dial_ms);
    print_clocks(json, result, cli_has(call, "details"));
    return finish_checked(call, json, &gate, &evidence);
}
