#include "ui/report/sections.h"

#include "calib/support/array.h"
#include "ui/report/keys.h"
#include "ui/report/plot.h"

enum { MOST_TAPS = 1000 };
#define LEAST_SPAN_MS 40.0

static const struct {
    const char *key, *label;
} OFFSETS[] = {
    {"offset_ms", "Offset"},
    {"audio_ms", "Audio offset"},
    {"video_ms", "Video offset"},
    {"residual_ms", "Left after the offset"},
};

static span interval_of(const json_t *result)
{
    field_list ends = key_items(result, "ci95_ms", 2);
    return (span){number_of(item_at(ends, 0)), number_of(item_at(ends, 1))};
}

/* Returns the offset, or NaN if the result has none. */
static double write_figures(html *page, const json_t *result)
{
    size_t kind = 0;
    while (kind + 1 < THOCK_COUNT(OFFSETS) && isnan(key_number(result, OFFSETS[kind].key)))
        kind++;
    span interval = interval_of(result);
    bounds_text note = format_bounds("95% interval:", interval.low, interval.high);
    const headline figures[] = {
        {OFFSETS[kind].label, key_number(result, OFFSETS[kind].key), 1, "ms", 0, note.text},
        {"Dial", key_number(result, "dial_ms"), 0, "ms", 0, "sound after sight; a judgement"},
        {"The player's habit", key_number(result, "bias_ms"), 1, "ms", 0, "taken out"},
        {"Spread", key_number(result, "sd_ms"), 1, "ms", 0, "SD of the taps"},
        {"Taps used", key_number(result, "used"), 0, "", 0, NULL},
        {"Left out", key_number(result, "rejected"), 0, "", 0, NULL},
    };
    write_headlines(page, figures, THOCK_COUNT(figures));
    return figures[0].value;
}

static void write_taps(html *page, const json_t *result, double offset_ms)
{
    static const char title[] = "The taps";
    field_list taps = key_items(result, "asynchronies", MOST_TAPS);
    if (taps.count == 0)
        return;
    /* Once the player's habit is taken out, the interval is no longer about the taps' centre. */
    double tapped_ms = key_number(result, "tapped_ms");
    bool shows_interval = isnan(tapped_ms) || tapped_ms == offset_ms;
    span errors_ms = {0, 0};
    for (size_t i = 0; i < taps.count; i++)
        span_include(&errors_ms, key_number(item_at(taps, i), "ms"));

    open_figure(page, title);
    plot chart =
        open_plot(page, &(plot_setup){title, "tap", "ms after the beat", counted(taps.count),
                                      span_at_least(errors_ms, LEAST_SPAN_MS), false});
    if (shows_interval)
        plot_tint(&chart, (span){-INFINITY, INFINITY}, interval_of(result), INK_AMBER);
    plot_level(&chart, shows_interval ? offset_ms : tapped_ms, INK_AMBER);
    for (size_t i = 0; i < taps.count; i++) {
        double error_ms = key_number(item_at(taps, i), "ms");
        if (key_flag(item_at(taps, i), "used"))
            plot_dot(&chart, (double)(i + 1), error_ms, INK_TEAL);
        else
            plot_ring(&chart, (double)(i + 1), error_ms, INK_RED);
    }
    close_plot(&chart);
    close_figure(page, shows_interval ? "The dashed line is the offset, and the band its 95% "
                                        "interval. A ring is a tap that was left out."
                                      : "The dashed line is the taps' centre, with the player's "
                                        "habit still in it. A ring is a tap that was left out.");
    write_left_out(page, taps.left_out, "taps");
}

void write_taps_section(html *page, const json_t *result)
{
    write_taps(page, result, write_figures(page, result));
}
