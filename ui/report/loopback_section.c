#include "ui/report/sections.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"
#include "ui/report/keys.h"
#include "ui/report/lanes.h"
#include "ui/report/plot.h"

enum { MOST_POINTS = 2000, MOST_ARRIVALS = 32, MOST_STEPS = 50, NOTE_BYTES = 96 };
/* A steadier delay than this draws as a flat line. */
#define LEAST_DELAY_SPAN_MS 0.1

static const legend_entry OUTPUT = {INK_TEAL, "output, as reported"};
static const legend_entry INPUT = {INK_BLUE, "input, as reported"};
static const legend_entry UNREPORTED = {INK_AMBER, "reported by nobody"};
static const legend_entry UNSPLIT = {INK_GREY, "output + input"};

static void write_figures(html *page, const json_t *result)
{
    double margin_ms = key_number(result, "uncertainty_ms");
    field_list range = key_items(result, "range_ms", 2);
    bool varies = json_is_false(json_object_get(result, "constant"));
    bounds_text moved = format_bounds("not constant: from", number_of(item_at(range, 0)),
                                      number_of(item_at(range, 1)));
    headline share = {
        "The output's share", key_number_in(result, "output_ms", "estimate"), 0, "ms", 0, NULL};
    const headline figures[] = {
        {"Round trip", key_number(result, "round_trip_ms"), 3, "ms", margin_ms,
         varies ? moved.text : "output + input"},
        {"Delay", key_number(result, "delay_ms"), 3, "ms", margin_ms, "of the strongest path"},
        {"Drift", key_number(result, "drift_ppm"), 1, "ppm",
         key_number(result, "drift_uncertainty_ppm"), "positive when the delay grows"},
        {"Signal over noise", key_number(result, "snr_db"), 0, "dB", 0, NULL},
    };
    write_headlines_with_bounds(page, figures, THOCK_COUNT(figures), &share,
                                key_number_in(result, "output_ms", "min"),
                                key_number_in(result, "output_ms", "max"));
}

/* The claims of `stream`, which may be NULL, and `rest` for what they leave of `total_ms`. */
static void write_budget_lane(lanes *chart, const char *label, double total_ms,
                              const json_t *stream, const legend_entry *rest)
{
    char detail[NOTE_BYTES];
    thock_print_to(detail, sizeof detail, "%s ms", thock_format_number(total_ms, 1).text);
    open_lane(chart, label, detail);
    lane_stack(chart, key_number(stream, "reported_output_ms"), OUTPUT.colour, OUTPUT.name);
    lane_stack(chart, key_number(stream, "reported_input_ms"), INPUT.colour, INPUT.name);
    if (rest)
        lane_stack(chart, total_ms - chart->stacked_to, rest->colour, rest->name);
    close_lane(chart);
}

static void write_budget(html *page, const json_t *result)
{
    const json_t *stream = json_object_get(result, "stream");
    double measured_ms = key_number(result, "round_trip_ms");
    double claimed_ms =
        key_number(stream, "reported_output_ms") + fmax(key_number(stream, "reported_input_ms"), 0);
    if (isnan(measured_ms))
        return;
    bool claim_fits = claimed_ms <= measured_ms;
    const legend_entry parts[] = {OUTPUT, INPUT, claim_fits ? UNREPORTED : UNSPLIT};

    open_figure(page, "Where the delay goes");
    if (!isnan(claimed_ms))
        write_legend(page, parts, THOCK_COUNT(parts));
    lanes chart = open_lanes(page, (span){0, fmax(measured_ms, claimed_ms)});
    write_budget_lane(&chart, "Measured round trip", measured_ms, claim_fits ? stream : NULL,
                      claim_fits ? &UNREPORTED : &UNSPLIT);
    if (!isnan(claimed_ms))
        write_budget_lane(&chart, "The driver's claim", claimed_ms, stream, NULL);
    close_lanes(&chart, "ms");
    close_figure(page,
                 claim_fits
                     ? "Only the whole is measured. The driver gives the split, and "
                       "the rest may lie on either side."
                     : "The driver gives no figures that fit, so the measurement is not split.");
}

static void write_arrival_table(html *page, field_list arrivals)
{
    open_table(page, "Path|#Delay, ms|#Level, dB");
    for (size_t i = 0; i < arrivals.count; i++) {
        html_write(page, "<tr><td>%zu</td>", i + 1);
        write_number_cell(page, key_number(item_at(arrivals, i), "delay_ms"), 1);
        write_number_cell(page, key_number(item_at(arrivals, i), "level_db"), 1);
        html_write(page, "</tr>\n");
    }
    close_table(page);
}

static void write_impulse_response(html *page, const json_t *result)
{
    static const char title[] = "Impulse response";
    const json_t *response = json_object_get(result, "impulse_response");
    field_list values = key_items(response, "values", MOST_POINTS);
    field_list arrivals = key_items(result, "arrivals", MOST_ARRIVALS);
    double start_ms = key_number(response, "start_ms"), step_ms = key_number(response, "step_ms");
    if (values.count == 0)
        return;
    span levels = {0, 0};
    for (size_t i = 0; i < values.count; i++)
        span_include(&levels, number_of(item_at(values, i)));

    open_figure(page, title);
    span times = {start_ms, start_ms + step_ms * (double)(values.count - 1)};
    plot chart = open_plot(page, &(plot_setup){title, "delay, ms", "level", times, levels, false});
    for (size_t i = 0; i < arrivals.count; i++) {
        double delay_ms = key_number(item_at(arrivals, i), "delay_ms");
        char label[NOTE_BYTES];
        if (arrivals.count == 1)
            thock_print_to(label, sizeof label, "%s ms", thock_format_number(delay_ms, 1).text);
        else
            thock_print_to(label, sizeof label, "%zu", i + 1);
        plot_upright(&chart, delay_ms, INK_AMBER, label);
    }
    open_curve(&chart, INK_TEAL);
    for (size_t i = 0; i < values.count; i++)
        curve_to(&chart, start_ms + step_ms * (double)i, number_of(item_at(values, i)));
    close_curve(&chart);
    close_plot(&chart);
    close_figure(page, "What comes back from one sharp click. A dashed line marks the direct "
                       "sound of each path; what trails it is echo.");
    if (arrivals.count > 1)
        write_arrival_table(page, arrivals);
}

static void write_track(html *page, const json_t *result)
{
    static const char title[] = "Latency over time";
    field_list track = key_items(result, "track", MOST_POINTS);
    field_list steps = key_items(result, "steps", MOST_STEPS);
    if (track.count < 2)
        return;
    span times = {0, 0}, delays = EMPTY_SPAN;
    for (size_t i = 0; i < track.count; i++) {
        span_include(&times, key_number(item_at(track, i), "at_s"));
        span_include(&delays, key_number(item_at(track, i), "delay_ms"));
    }
    open_figure(page, title);
    plot chart =
        open_plot(page, &(plot_setup){title, "time from the first sound, s", "delay, ms", times,
                                      span_at_least(delays, LEAST_DELAY_SPAN_MS), false});
    for (size_t i = 0; i < steps.count; i++)
        plot_upright(&chart, key_number(item_at(steps, i), "at_s"), INK_RED, i ? NULL : "step");
    open_curve(&chart, INK_TEAL);
    for (size_t i = 0; i < track.count; i++)
        curve_to(&chart, key_number(item_at(track, i), "at_s"),
                 key_number(item_at(track, i), "delay_ms"));
    close_curve(&chart);
    close_plot(&chart);
    close_figure(page, "A slope is drift between two clocks. A step is a buffer lost or gained.");
}

static void write_runs(html *page, const json_t *result)
{
    static const char title[] = "Latency at each start of the stream";
    field_list runs = key_items(result, "runs", MOST_POINTS);
    if (runs.count < 2)
        return;
    span delays = EMPTY_SPAN;
    for (size_t i = 0; i < runs.count; i++)
        span_include(&delays, key_number(item_at(runs, i), "round_trip_ms"));
    open_figure(page, title);
    plot chart =
        open_plot(page, &(plot_setup){title, "start", "round trip, ms", counted(runs.count),
                                      span_at_least(delays, LEAST_DELAY_SPAN_MS), false});
    for (size_t i = 0; i < runs.count; i++)
        plot_dot(&chart, (double)(i + 1), key_number(item_at(runs, i), "round_trip_ms"), INK_TEAL);
    close_plot(&chart);
    close_figure(page, NULL);
}

void write_loopback_section(html *page, const json_t *result)
{
    write_figures(page, result);
    write_budget(page, result);
    write_impulse_response(page, result);
    write_track(page, result);
    write_runs(page, result);
}
