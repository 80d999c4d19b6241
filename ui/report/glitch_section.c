#include "ui/report/sections.h"

#include "calib/support/array.h"
#include "ui/report/keys.h"
#include "ui/report/lanes.h"
#include "ui/report/plot.h"

#include <string.h>

enum { MOST_MARKS = 2000, MOST_ROWS = 100, MOST_POINTS = 1000, MOST_CAUSES = 6, MOST_KINDS = 12 };
enum { MOST_CHANNELS = 32 };
#define MS_PER_S 1000.0

static void write_figures(html *page, const json_t *result)
{
    const headline figures[] = {
        {"Glitches", key_number(result, "glitch_count"), 0, "", 0, NULL},
        {"Length", key_number(result, "duration_s"), 1, "s", 0, NULL},
        {"They recur every", key_number(result, "period_s"), 3, "s", 0, NULL},
        {"Underruns", key_number(result, "xruns"), 0, "", 0, "flagged by the driver"},
        {"Slowest callback", key_number_in(result, "callbacks", "worst_wall_ms"), 2, "ms", 0, NULL},
        {"Block", key_number_in(result, "callbacks", "block_ms"), 2, "ms", 0, NULL},
    };
    write_headlines(page, figures, THOCK_COUNT(figures));
}

static const char *kind_of(field_list glitches, size_t index)
{
    return key_text(item_at(glitches, index), "kind", "");
}

static const char *source_note(const json_t *glitch)
{
    return key_flag(glitch, "in_source") ? "also in the reference" : "";
}

static bool is_first_of_its_kind(field_list glitches, size_t index)
{
    for (size_t earlier = 0; earlier < index; earlier++)
        if (strcmp(kind_of(glitches, earlier), kind_of(glitches, index)) == 0)
            return false;
    return true;
}

static void write_kind_lane(lanes *chart, field_list glitches, const char *kind)
{
    open_lane(chart, kind, NULL);
    for (size_t i = 0; i < glitches.count; i++)
        if (strcmp(kind_of(glitches, i), kind) == 0)
            lane_mark(chart, key_number(item_at(glitches, i), "at_s"), INK_RED, kind);
    close_lane(chart);
}

static void write_overview(html *page, const json_t *result)
{
    field_list glitches = key_items(result, "glitches", MOST_MARKS);
    open_figure(page, "When they came");
    lanes chart = open_lanes(page, (span){0, key_number(result, "duration_s")});
    for (size_t i = 0, kinds = 0; i < glitches.count && kinds < MOST_KINDS; i++) {
        if (is_first_of_its_kind(glitches, i)) {
            write_kind_lane(&chart, glitches, kind_of(glitches, i));
            kinds++;
        }
    }
    close_lanes(&chart, "time in the recording, s");
    close_figure(page, NULL);
    write_left_out(page, glitches.left_out, "glitches");
}

static void write_waveform(html *page, const json_t *glitch, const json_t *waveform)
{
    field_list lows = key_items(waveform, "min", MOST_POINTS);
    field_list highs = key_items(waveform, "max", MOST_POINTS);
    double start_ms = (key_number(waveform, "start_s") - key_number(glitch, "at_s")) * MS_PER_S;
    double step_ms = key_number(waveform, "step_s") * MS_PER_S;
    span levels = {0, 0};
    for (size_t i = 0; i < lows.count; i++) {
        span_include(&levels, number_of(item_at(lows, i)));
        span_include(&levels, number_of(item_at(highs, i)));
    }
    span times = {start_ms, start_ms + step_ms * (double)lows.count};
    plot chart =
        open_plot(page, &(plot_setup){"The waveform around the glitch", "ms from its start",
                                      "level; 1 is full scale", times, levels, true});
    plot_tint(&chart, (span){0, key_number(glitch, "extent_s") * MS_PER_S},
              (span){-INFINITY, INFINITY}, INK_RED);
    plot_upright(&chart, 0, INK_RED, NULL);
    open_curve(&chart, INK_TEAL);
    double level = 0;
    for (size_t i = 0; i < lows.count; i++) {
        /* From the nearer extreme to the further, so that a smooth wave stays one line. */
        double low = number_of(item_at(lows, i)), high = number_of(item_at(highs, i));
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
    field_list causes = key_items(glitch, "causes", MOST_CAUSES);
    html_write(page, "<ul class='causes'>");
    for (size_t i = 0; i < causes.count; i++)
        html_write(page, "<li>%s</li>", json_string_value(item_at(causes, i)));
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
        const json_t *waveform = json_object_get(glitch, "waveform");
        const json_t *causes = json_object_get(glitch, "causes");
        if (!json_is_object(waveform)) {
            caption = "A result keeps the waveforms of its first glitches only.";
            continue;
        }
        html_write(page, "<div><h4>%zu. %s at %.3f s <small>%s</small></h4>", i + 1,
                   kind_of(glitches, i), key_number(glitch, "at_s"), source_note(glitch));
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

static void write_channels_cell(html *page, field_list channels)
{
    html_write(page, "<td class='number'>");
    for (size_t i = 0; i < channels.count; i++)
        html_write(page, "%s%.0f", i ? ", " : "", number_of(item_at(channels, i)));
    html_write(page, "</td>");
}

static void write_table(html *page, field_list glitches)
{
    open_table(page, "Glitch|#At, s|#Frames|#ms|#Bytes|#Channels");
    for (size_t i = 0; i < glitches.count; i++) {
        const json_t *glitch = item_at(glitches, i);
        html_write(page, "<tr><td>%zu. %s <small>%s</small></td>", i + 1, kind_of(glitches, i),
                   source_note(glitch));
        write_number_cell(page, key_number(glitch, "at_s"), 4);
        write_number_cell(page, key_number(glitch, "frames"), 0);
        write_number_cell(page, key_number(glitch, "ms"), 2);
        write_number_cell(page, key_number(glitch, "bytes"), 0);
        write_channels_cell(page, key_items(glitch, "channels", MOST_CHANNELS));
        html_write(page, "</tr>\n");
    }
    close_table(page);
    write_left_out(page, glitches.left_out, "glitches");
}

void write_glitch_section(html *page, const json_t *result)
{
    field_list glitches = key_items(result, "glitches", MOST_ROWS);
    write_figures(page, result);
    if (glitches.count == 0)
        return;
    write_overview(page, result);
    write_close_ups(page, glitches);
    write_table(page, glitches);
}
