#include "ui/report/sections.h"

#include "ui/results/sync.h"

#include <string.h>

enum { MOST_DOTS = 1500, MOST_STEPS = 20, LEAST_HALF_HEIGHT_MS = 10 };

static const char DIGITS[] = "0123456789abcdef";

static void write_hits(html *page, const json_t *result)
{
    field_list hits = field_items(result, &SYNC.hits, SIZE_MAX),
               steps = field_items(result, &SYNC.steps, MOST_STEPS);
    double median_ms = field_number(result, &SYNC.sound_after_picture_ms),
           middle_ms = isnan(median_ms) ? 0 : median_ms;
    span times_s = span_of(hits, &HIT.at_s, (span){0, 0});
    span delays_ms = {middle_ms - LEAST_HALF_HEIGHT_MS, middle_ms + LEAST_HALF_HEIGHT_MS};
    delays_ms = span_of(hits, &HIT.sound_after_picture_ms, delays_ms);
    plot chart = open_plot_figure(
        page, &(plot_setup){"Each hit", "s", "ms after the picture", times_s, delays_ms, false});
    plot_level(&chart, median_ms, INK_TEAL);
    for (size_t i = 0; i < steps.count; i++)
        plot_upright(&chart, item_number(steps, i, &HIT_STEP.at_s), INK_AMBER, NULL);
    for (size_t i = 0; i < hits.count; i += hits.count / MOST_DOTS + 1)
        plot_dot(&chart, item_number(hits, i, &HIT.at_s),
                 item_number(hits, i, &HIT.sound_after_picture_ms), INK_TEAL);
    close_plot_figure(&chart, steps.count
                                  ? "The level line is the median, and each upright one a step."
                                  : "The line is the median.");
    write_table(page, steps, HIT_STEP.rows);
}

/* A rectangle for each run of cells of one brightness. */
static void write_frame(html *page, field_list rows)
{
    html_write(
        page,
        "<style>svg.frame{height:200px;width:auto;max-width:100%%}.frame "
        "rect{shape-rendering:crispEdges}"
        ".place{fill:none;stroke:var(--ink);stroke-width:3;vector-effect:non-scaling-stroke}");
    for (const char *digit = DIGITS; rows.count && *digit; digit++) {
        char grey[] = {*digit, *digit, *digit, '\0'};
        html_write(page, ".grey%s{fill:#%s}", grey + 2, grey);
    }
    html_write(page, "</style>");
    for (size_t row = 0; row < rows.count; row++) {
        const char *digits = item_text(rows, row, NULL);
        size_t length = min_size(strspn(digits, DIGITS), PICTURE_COLUMNS);
        for (size_t column = 0, run; column < length; column += run) {
            char digit[] = {digits[column], '\0'};
            run = min_size(strspn(digits + column, digit), length - column);
            html_write(page, "<rect class='grey%s' x='%zu' y='%zu' width='%zu' height='1'/>", digit,
                       column, row, run);
        }
    }
}

static void write_place(html *page, const json_t *result)
{
    const json_t *place = field_value(result, &SYNC.place);
    double left = field_number(place, &PLACE.left), top = field_number(place, &PLACE.top);
    double width = field_number(place, &PLACE.width), height = field_number(place, &PLACE.height);
    double aspect = field_number(result, &SYNC.aspect);
    if (!(left >= 0 && top >= 0 && width > 0 && height > 0 && left + width < 1.01 &&
          top + height < 1.01))
        return;
    field_list rows = field_items(result, &SYNC.frame, PICTURE_ROWS);
    open_figure(page, "The place that was watched");
    html_write(page,
               "<svg class='frame' role='img' aria-label='The place that was watched' viewBox='0 0 "
               "%.0f 200'>"
               "<svg viewBox='0 0 %zu %zu' preserveAspectRatio='none'><rect class='tint ink%zu' "
               "width='100%%' height='100%%'/>",
               200 * (isnan(aspect) ? 16 / 9.0 : clamp(aspect, 0.25, 4)), (size_t)PICTURE_COLUMNS,
               (size_t)PICTURE_ROWS, (size_t)INK_GREY);
    write_frame(page, rows);
    html_write(
        page,
        "<rect class='place ink%zu' x='%.1f' y='%.1f' width='%.1f' height='%.1f'/></svg></svg>\n",
        (size_t)INK_AMBER, left * PICTURE_COLUMNS, top * PICTURE_ROWS, width * PICTURE_COLUMNS,
        height * PICTURE_ROWS);
    close_figure(page, rows.count ? "The first frame of one flash."
                                  : "No frame was stored; --keep-frame stores one.");
}

void write_sync_section(html *page, const json_t *result)
{
    write_main_fields(page, result, SYNC.rows);
    write_hits(page, result);
    write_place(page, result);
}
