#include "ui/results/clocks.h"

#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "ui/cli/outcome.h"
#include "ui/cli/terminal.h"
#include "ui/fields/fields.h"
#include "ui/results/gate.h"
#include "ui/results/stream.h"

enum { MS_DECIMALS = 4, S_DECIMALS = 6 };

static void set_ms(json_t *object, const char *name, double ms)
{
    json_object_set_new(object, name, json_number(ms, MS_DECIMALS));
}

static void set_summary(json_t *object, const char *name, const thock_summary *summary)
{
    json_object_set_new(object, name, json_summary_in(*summary, UNIT_MS));
}

static json_t *click_json(const clocks_click *click)
{
    json_t *object = json_pack("{s:I, s:o, s:s, s:b}", "voice", (json_int_t)click->voice, "due_s",
                               json_number(s_from_ns(click->due_ns), S_DECIMALS), "state",
                               click->state == CLICK_HEARD     ? "heard"
                               : click->state == CLICK_DROPPED ? "dropped"
                                                               : "missing",
                               "xrun", click->near_xrun);
    set_ms(object, "clock_ms", click->clock_ms);
    set_ms(object, "buffer_ms", click->buffer_ms);
    set_ms(object, "game_ms", click->game_ms);
    set_ms(object, "hardware_ms", click->hardware_ms);
    set_ms(object, "flash_ms", click->flash_ms);
    return object;
}

static json_t *split_json(const clocks_result *result, const clock_split *split)
{
    json_t *object =
        json_pack("{s:s, s:I, s:I, s:I, s:s}", "name", game_clock_name(split->clock), "scheduled",
                  (json_int_t)split->scheduled, "heard", (json_int_t)split->heard, "dropped",
                  (json_int_t)split->dropped, "verdict", split->verdict);
    set_summary(object, "clock_ms", &split->clock_ms);
    set_summary(object, "buffer_ms", &split->buffer_ms);
    set_summary(object, "game_ms", &split->game_ms);
    set_ms(object, "game_sd_between_xruns_ms", split->steady_sd_ms);
    set_ms(object, "mix_ms", split->mix_ms);
    set_ms(object, "queue_ms", result->stream.queue_ms);
    set_summary(object, "hardware_ms", &split->hardware_ms);
    set_ms(object, "hardware_uncertainty_ms", split->hardware_uncertainty_ms);
    set_summary(object, "flash_ms", &split->flash_ms);
    set_summary(object, "flash_to_click_ms", &split->flash_to_click_ms);
    set_summary(object, "ahead_ms", &split->ahead_ms);

    json_t *clicks = json_array();
    for (size_t i = 0; i < result->click_count; i++)
        if (result->clicks[i].clock == split->clock)
            json_array_append_new(clicks, click_json(&result->clicks[i]));
    json_object_set_new(object, "clicks", clicks);
    return object;
}

static json_t *result_json(const clocks_result *result, double dial_ms)
{
    const game_settings *settings = &result->settings;
    json_t *loop = json_object(), *splits = json_array();
    set_ms(loop, "physics_hz", settings->physics_hz);
    set_ms(loop, "fps", settings->fps);
    set_ms(loop, "interval_ms", settings->interval_ms);
    set_ms(loop, "frame_jitter_ms", settings->frame_jitter_ms);
    set_ms(loop, "time_scale", settings->time_scale);
    for (size_t i = 0; i < result->split_count; i++)
        json_array_append_new(splits, split_json(result, &result->splits[i]));

    json_t *object = json_pack("{s:s, s:o}", "verdict", result->verdict, "loop", loop);
    add_stream_json(object, &result->stream);
    set_ms(object, "queue_ms", result->stream.queue_ms);
    json_object_set_new(object, "output_ms", output_share_json(result->output_ms));
    if (!isnan(dial_ms))
        set_ms(object, "dial_ms", dial_ms);
    json_object_set_new(object, "clocks", splits);
    return object;
}

static thock_number_text cell(double ms)
{
    return isnan(ms) ? (thock_number_text){"-"} : thock_format_number(ms, 2);
}

static void print_row(const clock_split *split, double queue_ms)
{
    /* The ± takes two bytes and one column. */
    figure_text round_trip = {"unknown"};
    if (split->heard > 0)
        round_trip =
            figure_to_decimals(split->hardware_ms.median, split->hardware_uncertainty_ms, 2);
    cli_print("%-8s %6s %6s %6s %5s %6s %5s %6s %*s %4zu/%zu\n", game_clock_name(split->clock),
              cell(split->clock_ms.median).text, cell(split->buffer_ms.median).text,
              cell(split->game_ms.median).text, cell(split->game_ms.sd).text,
              cell(split->game_ms.max).text, cell(split->mix_ms).text,
              isnan(queue_ms) ? "-" : thock_format_number(queue_ms, 0).text,
              split->heard > 0 ? 16 : 15, round_trip.text, split->heard, split->scheduled);
}

static void print_result(const clocks_result *result, double dial_ms)
{
    const game_settings *settings = &result->settings;
    print_stream(&result->stream);
    cli_print("thock's own loop, not your game's: %g Hz physics, %.5g fps, a hit every %.4g ms",
              settings->physics_hz, settings->fps, settings->interval_ms);
    if (settings->time_scale != 1)
        cli_print(", at %g × speed", settings->time_scale);
    cli_print("\n\nMedians   ----------- the game's ---------                  round trip\n"
              "in ms     clock buffer  total    SD    max   mix  queue  with the queue   heard\n");
    for (size_t i = 0; i < result->split_count; i++)
        print_row(&result->splits[i], result->stream.queue_ms);

    cli_print("\nFrom the flash until the click is handed to the driver, in ms:\n ");
    for (size_t i = 0; i < result->split_count; i++)
        cli_print("%s %s %s", i ? "," : "", game_clock_name(result->splits[i].clock),
                  cell(result->splits[i].flash_to_click_ms.median).text);
    cli_print("\n\n");
    for (size_t i = 0; result->split_count > 1 && i < result->split_count; i++)
        if (result->splits[i].clock == GAME_CLOCK_AUDIO)
            cli_paragraph(0, "The audio clock scheduled each sound %.0f ms ahead.\n",
                          result->splits[i].ahead_ms.median);
    cli_paragraph(0, "%s", result->verdict);
    if (!isnan(dial_ms))
        cli_print("\nThe dial ended at %+.0f ms.\n", dial_ms);
}

cli_exit finish_with_clocks(cli_call *call, const clocks_result *result, double dial_ms)
{
    thock_add_notices(&call->notices, &result->notices);
    json_t *object = call->json ? result_json(result, dial_ms) : NULL;
    if (!call->json)
        print_result(result, dial_ms);

    static const cli_gate gate = {"max-jitter-ms", "The SD of the game's share", UNIT_MS};
    gate_evidence evidence = {{{CHECKED_CLICKS, .asked = 0}}, .part_count = 1, .figure = NAN};
    for (size_t i = 0; i < result->split_count; i++) {
        evidence.parts[0].asked += (double)result->splits[i].scheduled;
        evidence.parts[0].checked += (double)result->splits[i].game_ms.n;
        evidence.figure = fmax(evidence.figure, result->splits[i].game_ms.sd);
    }
    return finish_checked(call, object, &gate, &evidence);
}
