/* A player's timing: taps, and plays. */
#include "ui/report/sections.h"
#include "ui/results/calibration.h"
#include "ui/results/plays.h"

static const double LEAST_SPAN_MS = 40;

static void write_taps(html *page, const json_t *result)
{
    field_list taps = field_items(result, &TAPS.asynchronies, MAX_LISTED_TAPS);
    if (taps.count == 0)
        return;
    /* Once the player's habit is taken out, the interval is no longer about the taps' centre. */
    bool shows_interval = isnan(field_number(result, &TAPPED_STEP.bias_ms));
    span interval = {field_lowest(result, &TAPS.ci95_ms), field_highest(result, &TAPS.ci95_ms)};
    span errors_ms = span_of(taps, &TAP.ms, (span){0, 0});

    plot chart = open_plot_figure(
        page, &(plot_setup){"The taps", "tap", "ms after the beat", counted(taps.count),
                            span_at_least(errors_ms, LEAST_SPAN_MS), false});
    if (shows_interval)
        plot_tint(&chart, (span){-INFINITY, INFINITY}, interval, INK_AMBER);
    plot_level(&chart,
               shows_interval ? (interval.low + interval.high) / 2
                              : field_number(result, &TAPPED_STEP.tapped_ms),
               INK_AMBER);
    for (size_t i = 0; i < taps.count; i++) {
        double error_ms = item_number(taps, i, &TAP.ms);
        if (field_flag(item_at(taps, i), &TAP.used))
            plot_dot(&chart, (double)(i + 1), error_ms, INK_TEAL);
        else
            plot_ring(&chart, (double)(i + 1), error_ms, INK_RED);
    }
    close_plot_figure(&chart, shows_interval
                                  ? "The band is the 95% interval. A ring was left out."
                                  : "The line is the taps' centre, with the player's habit in "
                                    "it. A ring was left out.");
    write_left_out(page, taps.left_out, "taps");
}

void write_taps_section(html *page, const json_t *result)
{
    bool is_step = field_value(result, &STEP_RESULT.step) != NULL;
    /* Results of the first releases have the interval alone. */
    json_t *figures = json_copy((json_t *)result);
    double width_ms = field_highest(result, &TAPS.ci95_ms) - field_lowest(result, &TAPS.ci95_ms);
    field_put(figures, &TAPS.uncertainty_ms, json_in_unit(width_ms / 2, UNIT_MS));
    write_main_fields(page, figures, is_step ? STEP_RESULT.rows : TAP_FILE.rows);
    json_decref(figures);
    write_taps(page, result);
}

void write_plays_section(html *page, const json_t *result)
{
    field_list plays = field_items(result, &PLAYS.plays, PLAYS_MOST);
    span interval = {field_lowest(result, &PLAYS.ci95_ms), field_highest(result, &PLAYS.ci95_ms)};
    span errors_ms = span_of(plays, &PLAY.mean_ms, (span){0, 0});
    span_include(&errors_ms, interval.low);
    span_include(&errors_ms, interval.high);

    write_main_fields(page, result, PLAYS.rows);
    plot chart = open_plot_figure(
        page, &(plot_setup){"Each play's mean error", "play, the oldest first", "ms late",
                            counted(plays.count), span_at_least(errors_ms, LEAST_SPAN_MS), false});
    plot_tint(&chart, (span){-INFINITY, INFINITY}, interval, INK_AMBER);
    plot_level(&chart, 0, INK_GREY);
    for (size_t i = 0; i < plays.count; i++)
        plot_dot(&chart, (double)(plays.count - i), item_number(plays, i, &PLAY.mean_ms), INK_TEAL);
    close_plot_figure(&chart, "The band is the 95% interval for the mean of the coming plays.");
    write_table(page, plays, PLAY.rows);
}
