#include "ui/report/timeline.h"

#include "calib/support/number.h"
#include "calib/support/text.h"
#include "ui/report/keys.h"
#include "ui/report/lanes.h"

#include <string.h>

enum { MOST_BLOCKERS = 8, MOST_STAGES = 64, LABEL_BYTES = 200 };
/* A blocker may have begun long before; show it from this share of the sound's wait before. */
#define MOST_LEAD_IN 0.5

typedef struct {
    lanes chart;
    stage_palette *palette;
    double planned_ms;
    bool used[TIMELINE_INKS];
    char grey_names[LABEL_BYTES]; /* the waits, and stages that came too late for a colour */
} timeline;

static ink grey_for(timeline *line, const char *name, bool is_waiting)
{
    char entry[LABEL_BYTES / 4];
    thock_copy_text(entry, sizeof entry - sizeof " (waiting)", name);
    thock_append_to(entry, sizeof entry, "%s", is_waiting ? " (waiting)" : "");
    if (!strstr(line->grey_names, entry) && strlen(line->grey_names) + sizeof entry < LABEL_BYTES)
        thock_append_to(line->grey_names, LABEL_BYTES, "%s%s", *line->grey_names ? ", " : "",
                        entry);
    return INK_GREY;
}

static ink ink_for(timeline *line, const json_t *stage)
{
    stage_palette *palette = line->palette;
    const char *name = key_text(stage, "name", "");
    bool is_waiting = !key_text(stage, "thread", NULL) && !key_text(stage, "within", NULL);
    size_t place = 0;
    while (place < palette->count && strcmp(palette->names[place], name) != 0)
        place++;
    if (is_waiting || place == TIMELINE_INKS)
        return grey_for(line, name, is_waiting);
    if (place == palette->count)
        palette->names[palette->count++] = name;
    line->used[place] = true;
    return (ink)place;
}

static span extent_of(const timeline *line, const json_t *item)
{
    return (span){key_number(item, "start_ms") - line->planned_ms,
                  key_number(item, "end_ms") - line->planned_ms};
}

static void draw_stages(timeline *line, const json_t *job, bool inner)
{
    field_list stages = key_items(job, "stages", MOST_STAGES);
    for (size_t i = 0; i < stages.count; i++) {
        const json_t *stage = item_at(stages, i);
        span extent = extent_of(line, stage);
        bool is_inner = key_text(stage, "within", NULL) != NULL;
        if (is_inner == inner && extent.high > line->chart.scale.low)
            (inner ? lane_inner_bar : lane_bar)(&line->chart, extent, ink_for(line, stage),
                                                key_text(stage, "name", ""));
    }
}

static void open_job_lane(timeline *line, const json_t *job, const char *role, double role_ms)
{
    char label[LABEL_BYTES], detail[LABEL_BYTES];
    thock_print_to(label, sizeof label, "%s job %s", key_text(job, "kind", "unplanned"),
                   thock_format_number(key_number(job, "job"), 0).text);
    thock_print_to(detail, sizeof detail, "%s %s ms", role, thock_format_number(role_ms, 1).text);
    open_lane(&line->chart, label, detail);
    draw_stages(line, job, false);
    draw_stages(line, job, true);
}

static void write_stage_legend(html *page, const timeline *line)
{
    legend_entry entries[TIMELINE_INKS + 2];
    size_t count = 0;
    if (*line->grey_names)
        entries[count++] = (legend_entry){INK_GREY, line->grey_names};
    for (size_t i = 0; i < line->palette->count; i++)
        if (line->used[i])
            entries[count++] = (legend_entry){(ink)i, line->palette->names[i]};
    entries[count++] = (legend_entry){INK_RED, "the sound starts"};
    write_legend(page, entries, count);
}

void write_timeline(html *page, const json_t *sound, stage_palette *palette)
{
    timeline line = {.palette = palette, .planned_ms = key_number(sound, "planned_ms")};
    field_list blockers = key_items(sound, "blockers", MOST_BLOCKERS);
    double delay_ms = key_number(sound, "callback_delay_ms");
    span range = {0, delay_ms};
    for (size_t i = 0; i < blockers.count; i++)
        range.low = fmin(range.low, extent_of(&line, item_at(blockers, i)).low);
    range.low = fmax(range.low, -MOST_LEAD_IN * delay_ms);

    line.chart = open_lanes(page, range);
    open_job_lane(&line, sound,
                  key_flag(sound, "estimated") ? "started after about" : "started after", delay_ms);
    lane_mark(&line.chart, delay_ms, INK_RED, "the sound starts");
    close_lane(&line.chart);
    for (size_t i = 0; i < blockers.count; i++) {
        const json_t *blocker = item_at(blockers, i);
        open_job_lane(&line, blocker, "blocked it for", key_number(blocker, "overlap_ms"));
        close_lane(&line.chart);
    }
    close_lanes(&line.chart, "ms after the sound was planned");
    write_stage_legend(page, &line);
    write_left_out(page, blockers.left_out, "blockers");
}
