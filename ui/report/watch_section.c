#include "ui/report/sections.h"

#include "calib/support/array.h"
#include "measure/watch/common/capture.h"
#include "ui/report/keys.h"
#include "ui/report/lanes.h"
#include "ui/report/plot.h"

static void write_figures(html *page, const json_t *result)
{
    field_list ends = key_items(result, "change_ci95_ms", 2);
    bounds_text interval =
        format_bounds("95% interval:", number_of(item_at(ends, 0)), number_of(item_at(ends, 1)));
    const headline figures[] = {
        {"Key to sound", key_number_in(result, "key_to_sound_ms", "median"), 1, "ms",
         key_number(result, "margin_ms"), "typical: the median"},
        {"Key to picture", key_number_in(result, "key_to_picture_ms", "median"), 1, "ms", 0, NULL},
        {"Sound after picture", key_number_in(result, "sound_after_picture_ms", "median"), 1, "ms",
         key_number(result, "after_picture_margin_ms"), NULL},
        {"Change from the baseline", key_number(result, "change_ms"), 1, "ms", 0, interval.text},
        {"Mixer block", key_number(result, "block_ms"), 1, "ms", 0, NULL},
        {"Frame", key_number(result, "frame_ms"), 1, "ms", 0, NULL},
    };
    write_headlines(page, figures, THOCK_COUNT(figures));
}

static void write_shares(html *page, const json_t *result)
{
    const json_t *shares = json_object_get(result, "shares");
    const struct {
        legend_entry entry;
        double ms;
    } parts[] = {
        {{INK_AMBER, "waiting for frame and mixer"}, key_number(shares, "wait_ms")},
        {{INK_VIOLET, "the game's queue"}, key_number(shares, "queue_ms")},
        {{INK_ROSE, "silence in the file"}, key_number(shares, "silence_ms")},
        {{INK_GREY, "the rest"}, key_number(shares, "rest_ms")},
        {{INK_GREEN, "the output, from a profile"},
         key_number_in(result, "hardware_ms", "estimate")},
    };
    legend_entry legend[THOCK_COUNT(parts) + 1];
    size_t known = 0;
    span range = {0, 0};
    for (size_t i = 0; i < THOCK_COUNT(parts); i++)
        if (!isnan(parts[i].ms)) {
            legend[known++] = parts[i].entry;
            range.high += parts[i].ms;
        }
    if (known == 0)
        return;
    double picture_ms = key_number_in(result, "key_to_picture_ms", "median");
    span_include(&range, picture_ms);
    if (!isnan(picture_ms))
        legend[known++] = (legend_entry){INK_BLUE, "key to picture"};

    open_figure(page, "Where the time goes");
    write_legend(page, legend, known);
    lanes chart = open_lanes(page, range);
    open_lane(&chart, "Sound", NULL);
    for (size_t i = 0; i < THOCK_COUNT(parts); i++)
        if (!isnan(parts[i].ms))
            lane_stack(&chart, parts[i].ms, parts[i].entry.colour, parts[i].entry.name);
    close_lane(&chart);
    if (!isnan(picture_ms)) {
        open_lane(&chart, "Picture", NULL);
        lane_stack(&chart, picture_ms, INK_BLUE, "key to picture");
        close_lane(&chart);
    }
    close_lanes(&chart, "ms after the key");
    close_figure(page, "The shares are estimates that add up to the median. One that thock could "
                       "not tell apart is in the rest. The output's share, if a profile gave it, "
                       "comes on top and was not measured in this run.");
}

static void write_presses(html *page, const json_t *result)
{
    static const char title[] = "Each press";
    static const legend_entry legend[] = {{INK_TEAL, "sound"}, {INK_BLUE, "picture"}};
    field_list presses = key_items(result, "presses", WATCH_MAX_PRESSES);
    if (presses.count == 0)
        return;
    span delays_ms = {0, 0};
    for (size_t i = 0; i < presses.count; i++) {
        span_include(&delays_ms, key_number(item_at(presses, i), "sound_ms"));
        span_include(&delays_ms, key_number(item_at(presses, i), "picture_ms"));
    }
    double picture_ms = key_number_in(result, "key_to_picture_ms", "median");
    open_figure(page, title);
    write_legend(page, legend, isnan(picture_ms) ? 1 : 2);
    plot chart = open_plot(page, &(plot_setup){title, "press", "ms after the key",
                                               counted(presses.count), delays_ms, false});
    plot_level(&chart, key_number_in(result, "key_to_sound_ms", "median"), INK_TEAL);
    plot_level(&chart, picture_ms, INK_BLUE);
    for (size_t i = 0; i < presses.count; i++) {
        plot_dot(&chart, (double)(i + 1), key_number(item_at(presses, i), "sound_ms"), INK_TEAL);
        plot_ring(&chart, (double)(i + 1), key_number(item_at(presses, i), "picture_ms"), INK_BLUE);
    }
    close_plot(&chart);
    close_figure(page, "Dashed lines are medians. The scatter is the game's own: each press waits "
                       "a different time for the next frame and the next block.");
}

/* A run's presses: entries of `list` itself, or their field `key`. */
static double sound_ms_at(field_list list, size_t index, const char *key)
{
    return key ? key_number(item_at(list, index), key) : number_of(item_at(list, index));
}

static void write_comparison(html *page, const json_t *result)
{
    const json_t *baseline = json_object_get(result, "baseline");
    const struct {
        const char *label, *key;
        field_list sounds;
        double mean_ms;
        ink colour;
    } runs[] = {
        {"Before", NULL, key_items(baseline, "sounds_ms", WATCH_MAX_PRESSES),
         key_number(baseline, "mean_ms"), INK_GREY},
        {"After", "sound_ms", key_items(result, "presses", WATCH_MAX_PRESSES),
         key_number(result, "mean_ms"), INK_TEAL},
    };
    if (runs[0].sounds.count == 0)
        return;
    span range = {0, 0};
    for (size_t run = 0; run < THOCK_COUNT(runs); run++)
        for (size_t i = 0; i < runs[run].sounds.count; i++)
            span_include(&range, sound_ms_at(runs[run].sounds, i, runs[run].key));

    open_figure(page, "Before and after");
    lanes chart = open_lanes(page, range);
    for (size_t run = 0; run < THOCK_COUNT(runs); run++) {
        open_lane(&chart, runs[run].label, NULL);
        lane_inner_bar(&chart, (span){0, runs[run].mean_ms}, runs[run].colour, "mean");
        for (size_t i = 0; i < runs[run].sounds.count; i++)
            lane_mark(&chart, sound_ms_at(runs[run].sounds, i, runs[run].key), runs[run].colour,
                      "a press");
        close_lane(&chart);
    }
    close_lanes(&chart, "ms from key to sound");
    close_figure(page, "Each bar ends at its run's mean, and each stroke is one press.");
}

void write_watch_section(html *page, const json_t *result)
{
    write_figures(page, result);
    write_comparison(page, result);
    write_shares(page, result);
    write_presses(page, result);
}
