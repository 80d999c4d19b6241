#include "ui/report/plot.h"
#include "ui/report/sections.h"
#include "ui/report/tables.h"
#include "ui/results/plays.h"

static const double LEAST_SPAN_MS = 40;

void write_plays_section(html *page, const json_t *result)
{
    static const char title[] = "Each play's mean error";
    field_list plays = field_items(result, &PLAYS.plays, PLAYS_MOST);
    span interval = {field_lowest(result, &PLAYS.ci95_ms), field_highest(result, &PLAYS.ci95_ms)};
    span errors_ms = {0, 0};
    span_include(&errors_ms, interval.low);
    span_include(&errors_ms, interval.high);
    for (size_t i = 0; i < plays.count; i++)
        span_include(&errors_ms, field_number(item_at(plays, i), &PLAY.mean_ms));

    write_main_fields(page, result, PLAYS.rows);
    open_figure(page, title);
    plot chart = open_plot(page, &(plot_setup){title, "play, the oldest first", "ms late",
                                               counted(plays.count),
                                               span_at_least(errors_ms, LEAST_SPAN_MS), false});
    plot_tint(&chart, (span){-INFINITY, INFINITY}, interval, INK_AMBER);
    plot_level(&chart, 0, INK_GREY);
    for (size_t i = 0; i < plays.count; i++)
        plot_dot(&chart, (double)(plays.count - i), field_number(item_at(plays, i), &PLAY.mean_ms),
                 INK_TEAL);
    close_plot(&chart);
    close_figure(page, "The band is the 95% interval for the mean of the coming plays.");
    write_table(page, plays, PLAY.rows);
}
