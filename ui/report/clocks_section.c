#include "ui/report/sections.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"
#include "ui/report/keys.h"
#include "ui/report/lanes.h"
#include "ui/report/plot.h"

enum { MOST_CLOCKS = 8, MOST_CLICKS = 400, DETAIL_BYTES = 160 };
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
    double queue_ms = key_number(clock, "queue_ms");
    double round_trip_ms = key_number_in(clock, "hardware_ms", "median");
    const double parts_ms[PART_COUNT] = {key_number_in(clock, "clock_ms", "median"),
                                         key_number_in(clock, "buffer_ms", "median"),
                                         key_number(clock, "mix_ms"), queue_ms,
                                         round_trip_ms - fmin(fmax(queue_ms, 0), round_trip_ms)};
    return parts_ms[part];
}

static void write_budget_lane(lanes *chart, const json_t *clock)
{
    double hardware_ms = part_ms(clock, PART_HARDWARE);
    char detail[DETAIL_BYTES];
    thock_print_to(detail, sizeof detail, "game %s ms, ",
                   thock_format_number(key_number_in(clock, "game_ms", "median"), 1).text);
    if (isnan(hardware_ms))
        thock_append_to(detail, sizeof detail, "not heard");
    else
        thock_append_to(detail, sizeof detail, "hardware %s ms",
                        thock_format_number(hardware_ms, 1).text);
    open_lane(chart, key_text(clock, "name", ""), detail);
    for (size_t part = 0; part < PART_COUNT; part++)
        lane_stack(chart, part_ms(clock, part), PARTS[part].colour, PARTS[part].name);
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
    close_figure(
        page,
        "Each figure is a median, so they need not add up. Only scheduling on the "
        "audio clock removes the game's share. A shorter buffer shortens the queue. An offset "
        "removes what a player hears of the rest.");
}

static void write_table(html *page, field_list clocks)
{
    static const char *const game_keys[] = {"min", "median", "p95", "max", "sd"};
    open_table(page, "Clock|#Clicks|#Heard|#Game, ms: least|#median|#p95|#most|#SD|#Mix, ms|"
                     "#Round trip, ms: median|#SD");
    for (size_t i = 0; i < clocks.count; i++) {
        const json_t *clock = item_at(clocks, i);
        html_write(page, "<tr><td>%s</td>", key_text(clock, "name", ""));
        write_number_cell(page, key_number(clock, "scheduled"), 0);
        write_number_cell(page, key_number(clock, "heard"), 0);
        for (size_t key = 0; key < THOCK_COUNT(game_keys); key++)
            write_number_cell(page, key_number_in(clock, "game_ms", game_keys[key]), 2);
        write_number_cell(page, key_number(clock, "mix_ms"), 2);
        write_number_cell(page, key_number_in(clock, "hardware_ms", "median"), 2);
        write_number_cell(page, key_number_in(clock, "hardware_ms", "sd"), 2);
        html_write(page, "</tr>\n");
    }
    close_table(page);
}

/* Of one field of every click of every clock, so that their charts compare. */
static span span_of_clicks(field_list clocks, const char *key, span range)
{
    for (size_t i = 0; i < clocks.count; i++) {
        field_list clicks = key_items(item_at(clocks, i), "clicks", MOST_CLICKS);
        for (size_t click = 0; click < clicks.count; click++)
            span_include(&range, key_number(item_at(clicks, click), key));
    }
    return range;
}

/* With no loopback at all, an unheard click is no news. */
static bool was_lost(const json_t *clock, const json_t *click)
{
    return isnan(key_number(click, "game_ms")) ||
           (key_number(clock, "heard") > 0 && isnan(key_number(click, "hardware_ms")));
}

static void write_clicks_of(html *page, const json_t *clock, span waits_ms, bool is_small)
{
    field_list clicks = key_items(clock, "clicks", MOST_CLICKS);
    const char *name = key_text(clock, "name", "");
    const char *ring_note = "";
    html_write(page, "<div><h4>%s</h4>", name);
    plot chart = open_plot(page, &(plot_setup){name, "click", "the game's delay, ms",
                                               counted(clicks.count), waits_ms, is_small});
    for (size_t i = 0; i < clicks.count; i++) {
        double place = (double)(i + 1);
        span column = {place - HALF_COLUMN, place + HALF_COLUMN};
        double clock_ms = key_number(item_at(clicks, i), "clock_ms");
        double game_ms = key_number(item_at(clicks, i), "game_ms");
        plot_box(&chart, column, (span){0, clock_ms}, PARTS[PART_CLOCK].colour);
        plot_box(&chart, column, (span){clock_ms, game_ms}, PARTS[PART_BUFFER].colour);
        plot_dash(&chart, column, game_ms);
        if (was_lost(clock, item_at(clicks, i))) {
            plot_ring(&chart, place, fmax(0, game_ms), INK_RED);
            ring_note = "A ring is a click that was dropped, or not heard.";
        }
    }
    close_plot(&chart);
    html_write(page, "<p class='aside'>%s %s</p>", key_text(clock, "verdict", ""), ring_note);
    write_left_out(page, clicks.left_out, "clicks");
    html_write(page, "</div>\n");
}

static void write_clicks(html *page, field_list clocks)
{
    span waits_ms = span_of_clicks(clocks, "game_ms", (span){0, LEAST_SPAN_MS});
    waits_ms = span_of_clicks(clocks, "clock_ms", waits_ms);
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
    static const char title[] = "The round trip over time";
    span trips_ms = span_of_clicks(clocks, "hardware_ms", EMPTY_SPAN);
    span due_s = span_of_clicks(clocks, "due_s", EMPTY_SPAN);
    if (!(trips_ms.low <= trips_ms.high))
        return;
    open_figure(page, title);
    plot chart = open_plot(page, &(plot_setup){title, "time from the first click, s",
                                               "round trip, ms", (span){0, due_s.high - due_s.low},
                                               span_at_least(trips_ms, LEAST_SPAN_MS), true});
    for (size_t i = 0; i < clocks.count; i++) {
        field_list clicks = key_items(item_at(clocks, i), "clicks", MOST_CLICKS);
        for (size_t click = 0; click < clicks.count; click++)
            plot_dot(&chart, key_number(item_at(clicks, click), "due_s") - due_s.low,
                     key_number(item_at(clicks, click), "hardware_ms"),
                     PARTS[PART_HARDWARE].colour);
    }
    close_plot(&chart);
    close_figure(page, "One dot for each click that the loopback heard.");
}

void write_clocks_section(html *page, const json_t *result)
{
    field_list clocks = key_items(result, "clocks", MOST_CLOCKS);
    if (clocks.count == 0)
        return;
    const json_t *loop = json_object_get(result, "loop");
    if (loop)
        html_write(
            page,
            "<p class='aside'>thock's own loop, not the game's: physics at %.1f Hz, %.2f fps, "
            "a hit every %.0f ms, at %.0f%% speed.</p>\n",
            key_number(loop, "physics_hz"), key_number(loop, "fps"),
            key_number(loop, "interval_ms"), 100 * key_number(loop, "time_scale"));
    write_budget(page, clocks);
    write_clicks(page, clocks);
    write_round_trips(page, clocks);
    write_table(page, clocks);
}
