#include "ui/report/sections.h"

#include "calib/support/number.h"
#include "ui/results/clocks.h"

enum { MOST_CLOCKS = 8, MOST_CLICKS = 400 };
enum { PART_CLOCK, PART_BUFFER, PART_MIX, PART_QUEUE, PART_HARDWARE, PART_COUNT };
/* Of a click's share of the width. */
#define HALF_COLUMN 0.38
#define LEAST_SPAN_MS 1.0

static const legend_entry PARTS[PART_COUNT] = {
    {INK_AMBER, "game: waiting for its clock"},
    {INK_ROSE, "game: waiting for the next block"},
    {INK_VIOLET, "mix"},
    {INK_BLUE, "the stream's own queue"},
    {INK_TEAL, "hardware: output + input"},
};

static double part_ms(const json_t *clock, size_t part)
{
    double queue_ms = field_number(clock, &CLOCK.queue_ms);
    double round_trip_ms = field_number(clock, &CLOCK.hardware_ms);
    const double parts_ms[PART_COUNT] = {field_number(clock, &CLOCK.clock_ms),
                                         field_number(clock, &CLOCK.buffer_ms),
                                         field_number(clock, &CLOCK.mix_ms), queue_ms,
                                         round_trip_ms - fmin(fmax(queue_ms, 0), round_trip_ms)};
    return parts_ms[part];
}

static void write_budget_lane(lanes *chart, const json_t *clock)
{
    double hardware_ms = part_ms(clock, PART_HARDWARE);
    prose detail =
        prose_of("game %s ms, ", thock_format_number(field_number(clock, &CLOCK.game_ms), 1).text);
    if (isnan(hardware_ms))
        say(&detail, "not heard");
    else
        say(&detail, "hardware %s ms", thock_format_number(hardware_ms, 1).text);
    open_lane(chart, field_text(clock, &CLOCK.name, ""), detail.text);
    for (size_t part = 0; part < PART_COUNT; part++)
        lane_stack(chart, part_ms(clock, part), PARTS[part]);
    close_lane(chart);
}

static void write_budget(html *page, field_list clocks)
{
    span range = {0, 0};
    for (size_t i = 0; i < clocks.count; i++) {
        double end_ms = 0;
        for (size_t part = 0; part < PART_COUNT; part++)
            end_ms += fmax(0, part_ms(item_at(clocks, i), part));
        span_include(&range, end_ms);
    }
    open_figure(page, "Where the delay goes");
    write_legend(page, PARTS, PART_COUNT);
    lanes chart = open_lanes(page, range);
    for (size_t i = 0; i < clocks.count; i++)
        write_budget_lane(&chart, item_at(clocks, i));
    close_lanes(&chart, "ms after the hit was due");
    close_figure(page, "Each figure is a median, so they need not add up.");
}

/* Of one field of every click of every clock, so that their charts compare. */
static span span_of_clicks(field_list clocks, const field *figure, span range)
{
    for (size_t i = 0; i < clocks.count; i++)
        range = span_of(field_items(item_at(clocks, i), &CLOCK.clicks, MOST_CLICKS), figure, range);
    return range;
}

/* With no loopback at all, an unheard click is no news. */
static bool was_lost(const json_t *clock, const json_t *click)
{
    return isnan(field_number(click, &CLICK.game_ms)) ||
           (field_number(clock, &CLOCK.heard) > 0 &&
            isnan(field_number(click, &CLICK.hardware_ms)));
}

static void write_clicks_of(html *page, const json_t *clock, span waits_ms, bool is_small)
{
    field_list clicks = field_items(clock, &CLOCK.clicks, MOST_CLICKS);
    const char *name = field_text(clock, &CLOCK.name, "");
    const char *ring_note = "";
    html_write(page, "<div><h4>%s</h4>", name);
    plot chart = open_plot(page, &(plot_setup){name, "click", "the game's delay, ms",
                                               counted(clicks.count), waits_ms, is_small});
    for (size_t i = 0; i < clicks.count; i++) {
        double place = (double)(i + 1);
        span column = {place - HALF_COLUMN, place + HALF_COLUMN};
        double clock_ms = item_number(clicks, i, &CLICK.clock_ms);
        double game_ms = item_number(clicks, i, &CLICK.game_ms);
        plot_box(&chart, column, (span){0, clock_ms}, PARTS[PART_CLOCK].colour);
        plot_box(&chart, column, (span){clock_ms, game_ms}, PARTS[PART_BUFFER].colour);
        plot_dash(&chart, column, game_ms);
        if (was_lost(clock, item_at(clicks, i))) {
            plot_ring(&chart, place, fmax(0, game_ms), INK_RED);
            ring_note = "A ring is a click that was dropped, or not heard.";
        }
    }
    close_plot(&chart);
    html_write(page, "<p class='aside'>%s %s</p>", field_text(clock, &CLOCK.verdict, ""),
               ring_note);
    write_left_out(page, clicks.left_out, "clicks");
    html_write(page, "</div>\n");
}

static void write_clicks(html *page, field_list clocks)
{
    span waits_ms = span_of_clicks(clocks, &CLICK.game_ms, (span){0, LEAST_SPAN_MS});
    waits_ms = span_of_clicks(clocks, &CLICK.clock_ms, waits_ms);
    open_figure(page, "Each click, from due until it was handed to the driver");
    write_legend(page, PARTS, PART_BUFFER + 1);
    html_write(page, "<div class='several'>");
    for (size_t i = 0; i < clocks.count; i++)
        write_clicks_of(page, item_at(clocks, i), waits_ms, clocks.count > 1);
    html_write(page, "</div>");
    close_figure(page, NULL);
}

static void write_round_trips(html *page, field_list clocks)
{
    span trips_ms = span_of_clicks(clocks, &CLICK.hardware_ms, EMPTY_SPAN);
    span due_s = span_of_clicks(clocks, &CLICK.due_s, EMPTY_SPAN);
    if (!(trips_ms.low <= trips_ms.high))
        return;
    plot chart = open_plot_figure(
        page, &(plot_setup){"The round trip over time", "time from the first click, s",
                            "round trip, ms", (span){0, due_s.high - due_s.low},
                            span_at_least(trips_ms, LEAST_SPAN_MS), true});
    for (size_t i = 0; i < clocks.count; i++) {
        field_list clicks = field_items(item_at(clocks, i), &CLOCK.clicks, MOST_CLICKS);
        for (size_t click = 0; click < clicks.count; click++)
            plot_dot(&chart, item_number(clicks, click, &CLICK.due_s) - due_s.low,
                     item_number(clicks, click, &CLICK.hardware_ms), PARTS[PART_HARDWARE].colour);
    }
    close_plot_figure(&chart, "One dot for each click that the loopback heard.");
}

void write_clocks_section(html *page, const json_t *result)
{
    field_list clocks = field_items(result, &CLOCKS.clocks, MOST_CLOCKS);
    if (clocks.count == 0)
        return;
    html_write(page, "<p class='aside'>This is thock's own loop, not the game's.</p>\n");
    write_budget(page, clocks);
    write_clicks(page, clocks);
    write_round_trips(page, clocks);
    write_table(page, clocks, CLOCK.rows);
}
