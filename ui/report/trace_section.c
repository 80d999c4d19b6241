#include "ui/report/sections.h"

#include "calib/support/array.h"
#include "ui/report/keys.h"
#include "ui/report/parts.h"
#include "ui/report/timeline.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_KINDS = 50, MOST_STAGES = 30, MOST_SOUNDS = 20, UNFOLDED_SOUNDS = 2 };

static void write_spread_cells(html *page, const json_t *summary)
{
    static const char *const keys[] = {"median", "p95", "max"};
    for (size_t key = 0; key < THOCK_COUNT(keys); key++)
        write_number_cell(page, key_number(summary, keys[key]), 1);
}

static void write_kind_cell(html *page, const json_t *kind, bool is_silent)
{
    html_write(page, "<td>%s <small>", key_text(kind, "kind", ""));
    if (is_silent)
        html_write(page, "Makes no sound. ");
    if (key_number(kind, "estimated") > 0)
        html_write(page, "Estimated starts: %.0f. ", key_number(kind, "estimated"));
    const json_t *wait = item_at(key_items(kind, "dominant_waits", 1), 0);
    if (wait)
        html_write(page, "Main wait: %s, in %.0f of them.", key_text(wait, "name", ""),
                   key_number(wait, "jobs"));
    html_write(page, "</small></td>");
}

static void write_kinds(html *page, field_list kinds)
{
    open_table(page, "Kind of job|#Planned|#Started|#Late|#Delay, ms: median|#p95|#most");
    for (size_t i = 0; i < kinds.count; i++) {
        const json_t *kind = item_at(kinds, i);
        bool is_silent = key_number(kind, "silent") == key_number(kind, "planned");
        html_write(page, "<tr>");
        write_kind_cell(page, kind, is_silent);
        write_number_cell(page, key_number(kind, "planned"), 0);
        write_number_cell(page, is_silent ? NAN : key_number(kind, "started"), 0);
        write_number_cell(page, is_silent ? NAN : key_number(kind, "late"), 0);
        write_spread_cells(page, json_object_get(kind, "callback_delay_ms"));
        html_write(page, "</tr>\n");
    }
    close_table(page);
    write_left_out(page, kinds.left_out, "kinds");
}

static void write_stage_rows(html *page, const json_t *kind)
{
    const char *name;
    json_t *stage;
    size_t count = 0;
    json_object_foreach(json_object_get(kind, "stages"), name, stage)
    {
        if (count++ == MOST_STAGES)
            break;
        const char *within = key_text(stage, "within", NULL);
        html_write(page, "<tr><td>%s</td><td>%s <small>%s %s</small></td>",
                   count == 1 ? key_text(kind, "kind", "") : "", name, within ? "within" : "",
                   within);
        write_number_cell(page, key_number(stage, "n"), 0);
        write_spread_cells(page, stage);
        write_number_cell(page, key_number_in(stage, "cpu_ms", "max"), 1);
        html_write(page, "</tr>\n");
    }
}

static void write_stages(html *page, field_list kinds)
{
    html rows = {0};
    for (size_t i = 0; i < kinds.count; i++)
        write_stage_rows(&rows, item_at(kinds, i));
    if (rows.size > 0) {
        html_write(page, "<h3>How long each stage takes</h3>");
        open_table(page, "Kind|Stage|#Times|#Wall, ms: median|#p95|#most|#CPU, ms: most");
        html_add_piece(page, &rows);
        close_table(page);
    }
    page->out_of_memory |= rows.out_of_memory;
    free(rows.text);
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
        html_write(page, "<p>%s</p>\n", key_text(sound, "verdict", ""));
        write_timeline(page, sound, &palette);
        close_figure(page, NULL);
    }
    if (sounds.count > UNFOLDED_SOUNDS)
        html_write(page, "</details>\n");
    write_left_out(page, sounds.left_out, "slow sounds");
}

void write_trace_section(html *page, const json_t *result)
{
    field_list kinds = key_items(result, "kinds", MOST_KINDS);
    if (kinds.count > 0)
        write_kinds(page, kinds);
    write_slowest(page, key_items(result, "slowest", MOST_SOUNDS));
    write_stages(page, kinds);
}
