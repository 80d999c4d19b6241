#include "ui/report/sections.h"

#include "calib/support/array.h"
#include "ui/results/watch.h"

static void write_shares(html *page, const json_t *result)
{
    static const legend_entry picture = {INK_BLUE, "key to picture"};
    const json_t *shares = field_value(result, &WATCH.shares);
    /* A result that was saved before the split by cure has only the split by stage. */
    bool is_by_stage = !field_value(shares, &SHARES.buffer_ms);
    const struct {
        legend_entry entry;
        double ms;
    } parts[] = {
        {{INK_AMBER, is_by_stage ? "waiting for frame and mixer" : "waiting for a frame"},
         field_number(shares, is_by_stage ? &SHARES.wait_ms : &SHARES.frame_ms)},
        {{INK_VIOLET, "the audio buffer"},
         field_number(shares, is_by_stage ? &SHARES.queue_ms : &SHARES.buffer_ms)},
        {{INK_ROSE, "silence in the file"}, field_number(shares, &SHARES.silence_ms)},
        {{INK_TEAL, "the game's logic"}, field_number(shares, &SHARES.logic_ms)},
        {{INK_GREY, "unexplained"},
         field_number(shares, is_by_stage ? &SHARES.rest_ms : &SHARES.unexplained_ms)},
        {{INK_GREEN, "the output, from a profile"},
         field_number(field_value(result, &WATCH.hardware_ms), &OUTPUT_SHARE.estimate)},
    };
    legend_entry legend[THOCK_COUNT(parts) + 1];
    size_t known = 0;
    span range = {0, 0};
    for (size_t i = 0; i < THOCK_COUNT(parts); i++)
        if (parts[i].ms > 0) {
            legend[known++] = parts[i].entry;
            range.high += parts[i].ms;
        }
    if (known == 0)
        return;
    double picture_ms = field_number(result, &WATCH.key_to_picture_ms);
    span_include(&range, picture_ms);
    if (!isnan(picture_ms))
        legend[known++] = picture;

    open_figure(page, "Where the time goes");
    write_legend(page, legend, known);
    lanes chart = open_lanes(page, range);
    open_lane(&chart, "Sound", NULL);
    for (size_t i = 0; i < THOCK_COUNT(parts); i++)
        lane_stack(&chart, parts[i].ms, parts[i].entry);
    close_lane(&chart);
    if (!isnan(picture_ms)) {
        open_lane(&chart, "Picture", NULL);
        lane_stack(&chart, picture_ms, picture);
        close_lane(&chart);
    }
    close_lanes(&chart, "ms after the key");
    close_figure(page, "The shares are estimates that add up to the median.");
}

static void write_presses(html *page, const json_t *result)
{
    static const char title[] = "Each press";
    static const legend_entry legend[] = {{INK_TEAL, "sound"}, {INK_BLUE, "picture"}};
    field_list presses = field_items(result, &WATCH.presses, MAX_CUES);
    if (presses.count == 0)
        return;
    span delays_ms = span_of(presses, &PRESS.sound_ms, (span){0, 0});
    delays_ms = span_of(presses, &PRESS.picture_ms, delays_ms);
    double picture_ms = field_number(result, &WATCH.key_to_picture_ms);
    open_figure(page, title);
    write_legend(page, legend, isnan(picture_ms) ? 1 : 2);
    plot chart = open_plot(page, &(plot_setup){title, "press", "ms after the key",
                                               counted(presses.count), delays_ms, false});
    plot_level(&chart, field_number(result, &WATCH.key_to_sound_ms), INK_TEAL);
    plot_level(&chart, picture_ms, INK_BLUE);
    for (size_t i = 0; i < presses.count; i++) {
        plot_dot(&chart, (double)(i + 1), item_number(presses, i, &PRESS.sound_ms), INK_TEAL);
        plot_ring(&chart, (double)(i + 1), item_number(presses, i, &PRESS.picture_ms), INK_BLUE);
    }
    close_plot_figure(&chart,
                      "Dashed lines are medians. The scatter is the game's own: each press waits "
                      "a different time for the next frame and the next block.");
}

static void write_comparison(html *page, const json_t *result)
{
    const json_t *baseline = field_value(result, &WATCH.baseline);
    const struct {
        const char *label;
        const field *key;
        field_list sounds;
        double mean_ms;
        ink colour;
    } runs[] = {
        {"Before", NULL, field_items(baseline, &EARLIER_RUN.sounds_ms, MAX_CUES),
         field_number(baseline, &EARLIER_RUN.mean_ms), INK_GREY},
        {"After", &PRESS.sound_ms, field_items(result, &WATCH.presses, MAX_CUES),
         field_number(result, &CHANGE.mean_ms), INK_TEAL},
    };
    if (runs[0].sounds.count == 0)
        return;
    span range = {0, 0};
    for (size_t run = 0; run < THOCK_COUNT(runs); run++)
        range = span_of(runs[run].sounds, runs[run].key, range);

    open_figure(page, "Before and after");
    lanes chart = open_lanes(page, range);
    for (size_t run = 0; run < THOCK_COUNT(runs); run++) {
        open_lane(&chart, runs[run].label, NULL);
        lane_inner_bar(&chart, (span){0, runs[run].mean_ms}, runs[run].colour, "mean");
        for (size_t i = 0; i < runs[run].sounds.count; i++)
            lane_mark(&chart, item_number(runs[run].sounds, i, runs[run].key), runs[run].colour,
                      "a press");
        close_lane(&chart);
    }
    close_lanes(&chart, "ms from key to sound");
    close_figure(page, "Each bar ends at its run's mean, and each stroke is one press.");
}

void write_watch_section(html *page, const json_t *result)
{
    write_main_fields(page, result, WATCH.rows);
    write_comparison(page, result);
    write_shares(page, result);
    write_presses(page, result);
}
