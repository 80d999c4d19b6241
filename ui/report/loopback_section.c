#include "ui/report/sections.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "ui/results/loopback.h"

enum { MOST_POINTS = 2000, MOST_ARRIVALS = 32, MOST_STEPS = 50 };
/* A steadier delay than this draws as a flat line. */
#define LEAST_DELAY_SPAN_MS 0.1

static const legend_entry OUTPUT = {INK_TEAL, "output, as reported"};
static const legend_entry INPUT = {INK_BLUE, "input, as reported"};
static const legend_entry UNREPORTED = {INK_AMBER, "reported by nobody"};
static const legend_entry UNSPLIT = {INK_GREY, "output + input"};

/* The claims of `stream`, which may be NULL, and `rest` for what they leave of `total_ms`. */
static void write_budget_lane(lanes *chart, const char *label, double total_ms,
                              const json_t *stream, const legend_entry *rest)
{
    open_lane(chart, label, prose_of("%s ms", thock_format_number(total_ms, 1).text).text);
    lane_stack(chart, field_number(stream, &STREAM.reported_output_ms), OUTPUT);
    lane_stack(chart, field_number(stream, &STREAM.reported_input_ms), INPUT);
    if (rest)
        lane_stack(chart, total_ms - chart->stacked_to, *rest);
    close_lane(chart);
}

static void write_budget(html *page, const json_t *result)
{
    const json_t *stream = field_value(result, &LIVE.stream);
    double measured_ms = field_number(result, &LOOPBACK.round_trip_ms);
    double claimed_ms = field_number(stream, &STREAM.reported_output_ms) +
                        fmax(field_number(stream, &STREAM.reported_input_ms), 0);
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

static void write_impulse_response(html *page, const json_t *result)
{
    const json_t *response = field_value(result, &READING.impulse_response);
    field_list values = field_items(response, &RESPONSE.values, MOST_POINTS);
    field_list arrivals = field_items(result, &READING.arrivals, MOST_ARRIVALS);
    double start_ms = field_number(response, &RESPONSE.start_ms),
           step_ms = field_number(response, &RESPONSE.step_ms);
    if (values.count == 0)
        return;
    span levels = span_of(values, NULL, (span){0, 0});

    span times = {start_ms, start_ms + step_ms * (double)(values.count - 1)};
    plot chart = open_plot_figure(
        page, &(plot_setup){"Impulse response", "delay, ms", "level", times, levels, false});
    for (size_t i = 0; i < arrivals.count; i++) {
        double delay_ms = item_number(arrivals, i, &ARRIVAL.delay_ms);
        prose label = arrivals.count == 1 ? prose_of("%s ms", thock_format_number(delay_ms, 1).text)
                                          : prose_of("%zu", i + 1);
        plot_upright(&chart, delay_ms, INK_AMBER, label.text);
    }
    open_curve(&chart, INK_TEAL);
    for (size_t i = 0; i < values.count; i++)
        curve_to(&chart, start_ms + step_ms * (double)i, item_number(values, i, NULL));
    close_curve(&chart);
    close_plot_figure(&chart,
                      "What comes back from one sharp click. A dashed line marks the direct "
                      "sound of each path; what trails it is echo.");
    if (arrivals.count > 1)
        write_table(page, arrivals, ARRIVAL.rows);
}

static void write_track(html *page, const json_t *result)
{
    field_list track = field_items(result, &COURSE.track, MOST_POINTS);
    field_list steps = field_items(result, &COURSE.steps, MOST_STEPS);
    if (track.count < 2)
        return;
    span times = span_of(track, &DELAY_SAMPLE.at_s, (span){0, 0});
    span delays = span_of(track, &DELAY_SAMPLE.delay_ms, EMPTY_SPAN);
    plot chart = open_plot_figure(
        page, &(plot_setup){"Latency over time", "time from the first sound, s", "delay, ms", times,
                            span_at_least(delays, LEAST_DELAY_SPAN_MS), false});
    for (size_t i = 0; i < steps.count; i++)
        plot_upright(&chart, item_number(steps, i, &DELAY_STEP.at_s), INK_RED, i ? NULL : "step");
    open_curve(&chart, INK_TEAL);
    for (size_t i = 0; i < track.count; i++)
        curve_to(&chart, item_number(track, i, &DELAY_SAMPLE.at_s),
                 item_number(track, i, &DELAY_SAMPLE.delay_ms));
    close_curve(&chart);
    close_plot_figure(&chart,
                      "A slope is drift between two clocks. A step is a buffer lost or gained.");
    write_table(page, steps, DELAY_STEP.rows);
}

static void write_runs(html *page, const json_t *result)
{
    field_list runs = field_items(result, &LOOPBACK.runs, MOST_POINTS);
    if (runs.count < 2)
        return;
    span delays = span_of(runs, &LOOPBACK_RUN.round_trip_ms, EMPTY_SPAN);
    plot chart =
        open_plot_figure(page, &(plot_setup){"Latency at each start of the stream", "start",
                                             "round trip, ms", counted(runs.count),
                                             span_at_least(delays, LEAST_DELAY_SPAN_MS), false});
    for (size_t i = 0; i < runs.count; i++)
        plot_dot(&chart, (double)(i + 1), item_number(runs, i, &LOOPBACK_RUN.round_trip_ms),
                 INK_TEAL);
    close_plot_figure(&chart, NULL);
}

void write_loopback_section(html *page, const json_t *result)
{
    bool is_live = field_value(result, &LOOPBACK.round_trip_ms) != NULL;
    write_main_fields(page, result, is_live ? LOOPBACK.rows : ANALYSIS.rows);
    write_budget(page, result);
    write_impulse_response(page, result);
    write_track(page, result);
    write_runs(page, result);
}
