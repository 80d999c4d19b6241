#include "ui/report/sections.h"

#include "ui/results/soak.h"

#include <string.h>

enum { MOST_MARKS = 2000, MOST_ROWS = 100, MOST_POINTS = 1000, MOST_CAUSES = 6, MOST_KINDS = 16 };
#define MS_PER_S 1000.0

static bool is_first_of_its_kind(field_list glitches, size_t index)
{
    for (size_t earlier = 0; earlier < index; earlier++)
        if (strcmp(item_text(glitches, earlier, &GLITCH.kind),
                   item_text(glitches, index, &GLITCH.kind)) == 0)
            return false;
    return true;
}

static void write_kind_lane(lanes *chart, field_list glitches, const char *kind)
{
    open_lane(chart, kind, NULL);
    for (size_t i = 0; i < glitches.count; i++)
        if (strcmp(item_text(glitches, i, &GLITCH.kind), kind) == 0)
            lane_mark(chart, item_number(glitches, i, &GLITCH.at_s), INK_RED, kind);
    close_lane(chart);
}

static void write_overview(html *page, const json_t *result)
{
    field_list glitches = field_items(result, &GLITCHES.glitches, MOST_MARKS);
    open_figure(page, "When they came");
    lanes chart = open_lanes(page, (span){0, field_number(result, &GLITCHES.duration_s)});
    for (size_t i = 0, kinds = 0; i < glitches.count && kinds < MOST_KINDS; i++) {
        if (is_first_of_its_kind(glitches, i)) {
            write_kind_lane(&chart, glitches, item_text(glitches, i, &GLITCH.kind));
            kinds++;
        }
    }
    close_lanes(&chart, "time in the recording, s");
    close_figure(page, NULL);
    write_left_out(page, glitches.left_out, "glitches");
}

static void write_waveform(html *page, const json_t *glitch, const json_t *waveform)
{
    field_list lows = field_items(waveform, &WAVEFORM.min, MOST_POINTS);
    field_list highs = field_items(waveform, &WAVEFORM.max, MOST_POINTS);
    double start_ms =
        (field_number(waveform, &WAVEFORM.start_s) - field_number(glitch, &GLITCH.at_s)) * MS_PER_S;
    double step_ms = field_number(waveform, &WAVEFORM.step_s) * MS_PER_S;
    span levels = span_of(lows, NULL, span_of(highs, NULL, (span){0, 0}));
    span times = {start_ms, start_ms + step_ms * (double)lows.count};
    plot chart =
        open_plot(page, &(plot_setup){"The waveform around the glitch", "ms from its start",
                                      "level; 1 is full scale", times, levels, true});
    plot_tint(&chart, (span){0, field_number(glitch, &GLITCH.extent_s) * MS_PER_S},
              (span){-INFINITY, INFINITY}, INK_RED);
    plot_upright(&chart, 0, INK_RED, NULL);
    open_curve(&chart, INK_TEAL);
    double level = 0;
    for (size_t i = 0; i < lows.count; i++) {
        /* From the nearer extreme to the further, so that a smooth wave stays one line. */
        double low = item_number(lows, i, NULL), high = item_number(highs, i, NULL);
        bool rises = fabs(level - low) <= fabs(level - high);
        level = rises ? high : low;
        if (low != high)
            curve_to(&chart, start_ms + step_ms * (double)i, rises ? low : high);
        curve_to(&chart, start_ms + step_ms * ((double)i + (low != high ? 0.5 : 0)), level);
    }
    close_curve(&chart);
    close_plot(&chart);
}

static void write_causes(html *page, const json_t *glitch)
{
    field_list causes = field_items(glitch, &GLITCH.causes, MOST_CAUSES);
    html_write(page, "<ul class='causes'>");
    for (size_t i = 0; i < causes.count; i++)
        html_write(page, "<li>%s</li>", item_text(causes, i, NULL));
    html_write(page, "</ul>");
}

static void write_close_ups(html *page, field_list glitches)
{
    const json_t *explained = NULL;
    const char *caption = NULL;
    open_figure(page, "The waveform around each");
    html_write(page, "<div class='several'>");
    for (size_t i = 0; i < glitches.count; i++) {
        const json_t *glitch = item_at(glitches, i);
        const json_t *waveform = field_value(glitch, &GLITCH.waveform);
        const json_t *causes = field_value(glitch, &GLITCH.causes);
        if (!json_is_object(waveform)) {
            caption = "A result keeps the waveforms of its first glitches only.";
            continue;
        }
        html_write(page, "<div><h4>%zu. %s at %.3f s <small>%s</small></h4>", i + 1,
                   item_text(glitches, i, &GLITCH.kind), field_number(glitch, &GLITCH.at_s),
                   field_flag(glitch, &GLITCH.in_source) ? "also in the reference" : "");
        write_waveform(page, glitch, waveform);
        if (json_equal(causes, explained))
            html_write(page, "<p class='aside'>The likely causes are as for the one before.</p>");
        else
            write_causes(page, glitch);
        explained = causes;
        html_write(page, "</div>\n");
    }
    html_write(page, "</div>");
    close_figure(page, caption);
}

void write_glitch_section(html *page, const json_t *result)
{
    field_list glitches = field_items(result, &GLITCHES.glitches, MOST_ROWS);
    write_main_fields(page, result, SOAK.rows); /* a file has the first part of these */
    if (glitches.count == 0)
        return;
    write_overview(page, result);
    write_close_ups(page, glitches);
    write_table(page, glitches, GLITCH.rows);
}
