#include "ui/report/plot.h"
#include "ui/report/sections.h"
#include "ui/report/tables.h"
#include "ui/results/calibration.h"

static const double LEAST_SPAN_MS = 40;

static void write_taps(html *page, const json_t *result)
{
    static const char title[] = "The taps";
    field_list taps = field_items(result, &TAPS.asynchronies, MAX_LISTED_TAPS);
    if (taps.count == 0)
        return;
    /* Once the player's habit is taken out, the interval is no longer about the taps' centre. */
    bool shows_interval = isnan(field_number(result, &TAPPED_STEP.bias_ms));
    span interval = {field_lowest(result, &TAPS.ci95_ms), field_highest(result, &TAPS.ci95_ms)};
    span errors_ms = {0, 0};
    for (size_t i = 0; i < taps.count; i++)
        span_include(&errors_ms, field_number(item_at(taps, i), &TAP.ms));

    open_figure(page, title);
    plot chart =
        open_plot(page, &(plot_setup){title, "tap", "ms after the beat", counted(taps.count),
                                      span_at_least(errors_ms, LEAST_SPAN_MS), false});
    if (shows_interval)
        plot_tint(&chart, (span){-INFINITY, INFINITY}, interval, INK_AMBER);
    plot_level(&chart,
               shows_interval ? (interval.low + interval.high) / 2
                              : field_number(result, &TAPPED_STEP.tapped_ms),
               INK_AMBER);
    for (size_t i = 0; i < taps.count; i++) {
        double error_ms = field_number(item_at(taps, i), &TAP.ms);
        if (field_flag(item_at(taps, i), &TAP.used))
            plot_dot(&chart, (double)(i + 1), error_ms, INK_TEAL);
        else
            plot_ring(&chart, (double)(i + 1), error_ms, INK_RED);
    }
    close_plot(&chart);
    close_figure(page, shows_interval ? "The band is the 95% interval. A ring was left out."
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
