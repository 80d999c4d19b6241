#include "ui/report/sections.h"

#include "calib/support/number.h"
#include "calib/support/text.h"
#include "ui/results/trace.h"

#include <string.h>

enum { MOST_KINDS = 50, MOST_SOUNDS = 20, UNFOLDED_SOUNDS = 2 };
enum { TIMELINE_INKS = 6, MOST_BLOCKERS = 8, MOST_STAGES = 64, LABEL_BYTES = 200 };
/* A blocker may have begun long before; show it from this share of the sound's wait before. */
#define MOST_LEAD_IN 0.5

/* The stage names that have a colour, so that each keeps it from one timeline to the next. */
typedef struct {
    const char *names[TIMELINE_INKS];
    size_t count;
} stage_palette;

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
    const char *name = field_text(stage, &STAGE.name, "");
    bool is_waiting =
        !field_text(stage, &STAGE.thread, NULL) && !field_text(stage, &STAGE.within, NULL);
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
    return (span){field_number(item, &STAGE.start_ms) - line->planned_ms,
                  field_number(item, &STAGE.end_ms) - line->planned_ms};
}

static void draw_stages(timeline *line, const json_t *job, bool inner)
{
    field_list stages = field_items(job, &JOB.stages, MOST_STAGES);
    for (size_t i = 0; i < stages.count; i++) {
        const json_t *stage = item_at(stages, i);
        span extent = extent_of(line, stage);
        bool is_inner = field_text(stage, &STAGE.within, NULL) != NULL;
        if (is_inner == inner && extent.high > line->chart.scale.low)
            (inner ? lane_inner_bar : lane_bar)(&line->chart, extent, ink_for(line, stage),
                                                field_text(stage, &STAGE.name, ""));
    }
}

static void open_job_lane(timeline *line, const json_t *job, const char *role, double role_ms)
{
    prose label = prose_of("%s job %s", field_text(job, &JOB.kind, "unplanned"),
                           thock_format_number(field_number(job, &JOB.job), 0).text);
    open_lane(&line->chart, label.text,
              prose_of("%s %s ms", role, thock_format_number(role_ms, 1).text).text);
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

static void write_timeline(html *page, const json_t *sound, stage_palette *palette)
{
    timeline line = {.palette = palette, .planned_ms = field_number(sound, &SLOW_SOUND.planned_ms)};
    field_list blockers = field_items(sound, &SLOW_SOUND.blockers, MOST_BLOCKERS);
    double delay_ms = field_number(sound, &SLOW_SOUND.callback_delay_ms);
    span range = {0, delay_ms};
    for (size_t i = 0; i < blockers.count; i++)
        range.low = fmin(range.low, extent_of(&line, item_at(blockers, i)).low);
    range.low = fmax(range.low, -MOST_LEAD_IN * delay_ms);

    line.chart = open_lanes(page, range);
    open_job_lane(&line, sound,
                  field_flag(sound, &SLOW_SOUND.estimated) ? "started after about"
                                                           : "started after",
                  delay_ms);
    lane_mark(&line.chart, delay_ms, INK_RED, "the sound starts");
    close_lane(&line.chart);
    for (size_t i = 0; i < blockers.count; i++) {
        const json_t *blocker = item_at(blockers, i);
        open_job_lane(&line, blocker, "blocked it for", field_number(blocker, &BLOCKER.overlap_ms));
        close_lane(&line.chart);
    }
    close_lanes(&line.chart, "ms after the sound was planned");
    write_stage_legend(page, &line);
    write_left_out(page, blockers.left_out, "blockers");
}

static void write_stages(html *page, const json_t *kind)
{
    json_t *stages = stages_of_kind(kind);
    size_t count = json_array_size(stages), shown = count < MOST_STAGES ? count : MOST_STAGES;
    if (count > 0)
        html_write(page, "<h3>The stages of %s</h3>", field_text(kind, &JOB_KIND.kind, ""));
    write_table(page, (field_list){stages, shown, count - shown}, STAGE_TIMES.rows);
    json_decref(stages);
    const json_t *wait = item_at(field_items(kind, &JOB_KIND.dominant_waits, 1), 0);
    if (wait)
        html_write(page, "<p class='aside'>Main wait: %s, in %.0f of them.</p>\n",
                   field_text(wait, &MAIN_WAIT.name, ""), field_number(wait, &MAIN_WAIT.jobs));
}

static void write_slowest(html *page, field_list sounds)
{
    stage_palette palette = {0};
    for (size_t i = 0; i < sounds.count; i++) {
        const json_t *sound = item_at(sounds, i);
        if (i == UNFOLDED_SOUNDS)
            html_write(page, "<details><summary>The next slowest: %zu more</summary>\n",
                       sounds.count - i);
        html_write(
            page, i == 0 ? "<figure><h3>The slowest sound</h3>" : "<figure><h3>Slow sound %zu</h3>",
            i + 1);
        html_write(page, "<p>%s</p>\n", field_text(sound, &SLOW_SOUND.verdict, ""));
        write_timeline(page, sound, &palette);
        close_figure(page, NULL);
    }
    if (sounds.count > UNFOLDED_SOUNDS)
        html_write(page, "</details>\n");
    write_left_out(page, sounds.left_out, "slow sounds");
}

void write_trace_section(html *page, const json_t *result)
{
    field_list kinds = field_items(result, &TRACE.kinds, MOST_KINDS);
    write_table(page, kinds, JOB_KIND.rows);
    write_slowest(page, field_items(result, &TRACE.slowest, MOST_SOUNDS));
    for (size_t i = 0; i < kinds.count; i++)
        write_stages(page, item_at(kinds, i));
}
