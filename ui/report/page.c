#include "ui/report/page.h"

#include "calib/support/array.h"
#include "ui/report/keys.h"
#include "ui/report/sections.h"
#include "ui/report/style.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WARNINGS = 32 };

typedef struct {
    const char *command, *title;
    void (*write)(html *page, const json_t *result);
} section_kind;

static void write_screen_section(html *page, const json_t *result)
{
    /* A whole calibration gives the profile that it saved. */
    if (!json_object_get(result, "step") && !json_object_get(result, "clocks")) {
        write_plain_section(page, result);
        return;
    }
    write_taps_section(page, result);
    write_clocks_section(page, result);
}

static section_kind kind_of(const json_t *result)
{
    static const section_kind kinds[] = {
        {"measure", "Loopback", write_loopback_section},
        {"analyze", "Recorded delay", write_loopback_section},
        {"clocks", "Game clocks", write_clocks_section},
        {"screen", "Calibration", write_screen_section},
        {"taps", "Taps", write_taps_section},
        {"watch", "A running game", write_watch_section},
        {"trace", "Trace", write_trace_section},
        {"glitch", "Glitches", write_glitch_section},
        {"soak", "Soak test", write_glitch_section},
        {"devices", "Devices", write_plain_section},
        {"profile", "Profile", write_plain_section},
        {"export", "Export", write_plain_section},
        {"probe", "Probe", write_plain_section},
    };
    const char *command = key_text(result, "command", "thock");
    for (size_t i = 0; i < THOCK_COUNT(kinds); i++)
        if (strcmp(kinds[i].command, command) == 0)
            return kinds[i];
    return (section_kind){command, command, write_plain_section};
}

static const char *file_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

static bool has_failed(const json_t *result)
{
    return json_object_get(result, "error") != NULL;
}

static void write_badges(html *page, const json_t *result)
{
    if (key_flag(result, "simulated"))
        html_write(page, "<span class='badge'>simulated</span>");
    if (has_failed(result))
        html_write(page, "<span class='badge bad'>no result</span>");
}

static void write_verdict(html *page, const json_t *result)
{
    const char *verdict =
        key_text(json_object_get(result, "error"), "message", key_text(result, "verdict", NULL));
    if (verdict)
        html_write(page, "<p class='verdict'>%s</p>\n", verdict);
}

static void write_summary_entry(html *page, const json_t *result, size_t number, const char *path)
{
    size_t warning_count = key_items(result, "warnings", MOST_WARNINGS).count;
    html_write(page, "<div><div class='title'><h2><a href='#result-%zu'>%s</a></h2>", number,
               kind_of(result).title);
    write_badges(page, result);
    if (warning_count > 0)
        html_write(page, "<span class='badge'>%zu warning%s</span>", warning_count,
                   warning_count > 1 ? "s" : "");
    html_write(page, "<small>%s</small></div>\n", file_name(path));
    write_verdict(page, result);
    html_write(page, "</div>\n");
}

static void write_notes(html *page, const json_t *result)
{
    if (key_flag(result, "simulated"))
        html_write(page,
                   "<p class='note'><b>Simulated.</b> No sound card made these figures.</p>\n");
    field_list notices = key_items(result, "warnings", MOST_WARNINGS);
    for (size_t i = 0; i < notices.count; i++)
        html_write(page, "<p class='note'><b>Warning.</b> %s <code>%s</code></p>\n",
                   key_text(item_at(notices, i), "message", ""),
                   key_text(item_at(notices, i), "code", ""));
}

void report_add(report *draft, const json_t *result, const char *path)
{
    html *page = &draft->sections;
    section_kind kind = kind_of(result);
    size_t number = ++draft->added;
    draft->has_simulated |= key_flag(result, "simulated");

    html_write(page, "<section id='result-%zu'><div class='title'><h2>%s</h2>", number, kind.title);
    write_badges(page, result);
    html_write(page, "<small>%s</small></div>\n", file_name(path));
    /* With several results, all verdicts come before any chart. */
    if (draft->result_count > 1)
        write_summary_entry(&draft->verdicts, result, number, path);
    if (draft->result_count == 1 || has_failed(result))
        write_verdict(page, result);
    write_notes(page, result);
    if (!has_failed(result))
        kind.write(page, result);
    write_run_facts(page, result);
    html_write(page, "</section>\n");
}

html report_page(const report *draft)
{
    html page = {0};
    html_write(&page,
               "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'/>\n"
               "<meta name='viewport' content='width=device-width,initial-scale=1'/>\n"
               "<meta http-equiv='Content-Security-Policy' "
               "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n"
               "<title>thock report%s</title>\n",
               draft->has_simulated ? ", with simulated figures" : "");
    write_style(&page);
    html_write(&page,
               "</head><body>\n<header><h1>thock report</h1>"
               "<small>Why the sound is late. Positive always means late.</small></header>\n");
    if (draft->result_count > 1) {
        html_write(&page, "<nav aria-label='Verdicts'>\n");
        html_add_piece(&page, &draft->verdicts);
        html_write(&page, "</nav>\n");
    }
    html_add_piece(&page, &draft->sections);
    html_write(&page, "</body></html>\n");
    return page;
}

void report_free(report *draft)
{
    free(draft->verdicts.text);
    free(draft->sections.text);
    *draft = (report){0};
}
