#include "ui/report/page.h"

#include "calib/file/file.h"
#include "calib/support/array.h"
#include "calib/support/text.h"
#include "ui/cli/outcome.h"
#include "ui/report/sections.h"
#include "ui/results/calibration.h"
#include "ui/results/clocks.h"
#include "ui/results/gate.h"
#include "ui/results/loopback.h"
#include "ui/results/plays.h"
#include "ui/results/soak.h"
#include "ui/results/sync.h"
#include "ui/results/trace.h"
#include "ui/results/watch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WARNINGS = 40, MOST_ARGUMENTS = 64, MOST_ITEMS = 100 };

struct section_kind {
    const char *command;
    const char *title; /* what is measured */
    void (*write)(html *page, const json_t *result);
    const field *table;
    const field *figure;                  /* by which runs are compared */
    const field *among;                   /* NULL, or the list whose largest figure counts */
    const field *subject, *other_subject; /* in what: the first that it has, or else the output */
};

static void write_screen_section(html *page, const json_t *result)
{
    /* A whole calibration gives the profile that it saved. */
    if (!field_value(result, &STEP_RESULT.step) && !field_value(result, &CLOCKS.clocks)) {
        write_plain_section(page, result);
        return;
    }
    write_taps_section(page, result);
    write_clocks_section(page, result);
}

static const section_kind KINDS[] = {
    {"measure", "Round trip", write_loopback_section, LOOPBACK.rows,
     .figure = &LOOPBACK.round_trip_ms},
    {"analyze", "Delay", write_loopback_section, ANALYSIS.rows, &ANALYSIS.delay_ms,
     .subject = &ANALYSIS.recording},
    {"clocks", "The game's clocks", write_clocks_section, CLOCKS.rows, &CLOCK.game_ms,
     .among = &CLOCKS.clocks},
    {"screen", "Calibration", write_screen_section, STEP_RESULT.rows,
     .figure = &STEP_RESULT.audio_ms},
    {"taps", "Taps", write_taps_section, TAP_FILE.rows, &TAP_FILE.offset_ms,
     .subject = &TAP_FILE.file},
    {"plays", "Your hits", write_plays_section, PLAYS.rows, &PLAYS.offset_ms,
     .subject = &PLAYS.game},
    {"watch", "Key to sound", write_watch_section, WATCH.rows, &WATCH.key_to_sound_ms,
     .subject = &WATCH.window},
    {"sync", "Sound after picture", write_sync_section, SYNC.rows, &SYNC.sound_after_picture_ms,
     .subject = &SYNC.file, .other_subject = &SYNC.window},
    {"trace", "Plan to mixer", write_trace_section, TRACE.rows, &JOB_KIND.callback_delay_ms,
     .among = &TRACE.kinds, .subject = &TRACE.file},
    {"glitch", "Glitches", write_glitch_section, GLITCH_FILE.rows, &GLITCHES.glitch_count,
     .subject = &GLITCH_FILE.file},
    {"soak", "Glitches in a soak", write_glitch_section, SOAK.rows,
     .figure = &GLITCHES.glitch_count},
};

static const section_kind *kind_of(const json_t *result)
{
    static const section_kind plain = {.write = write_plain_section, .table = LIVE.rows};
    for (size_t i = 0; i < THOCK_COUNT(KINDS); i++)
        if (strcmp(KINDS[i].command, field_text(result, &OUTCOME.command, "")) == 0)
            return &KINDS[i];
    return &plain;
}

/* A gate that does not pass has an error beside its result. */
static bool has_no_result(const json_t *result)
{
    return field_value(result, &OUTCOME.error) && !field_value(result, &EVIDENCE.checked);
}

static void write_title(html *page, const json_t *result, size_t link, const char *path)
{
    const section_kind *kind = kind_of(result);
    const char *subject = field_text(field_value(result, &LIVE.stream), &STREAM.output, "");
    if (kind->other_subject)
        subject = field_text(result, kind->other_subject, subject);
    if (kind->subject)
        subject = thock_last_name(field_text(result, kind->subject, subject));
    const char *gate = field_text(result, &EVIDENCE.gate, NULL);
    html_write(page, "<div class='title'><h2>");
    if (link)
        html_write(page, "<a href='#result-%zu'>", link);
    html_write(page, "%s%s%s",
               kind->title ? kind->title : field_text(result, &OUTCOME.command, "thock"),
               *subject ? ": " : "", subject);
    html_add_markup(page, link ? "</a></h2>" : "</h2>");
    if (field_flag(result, &LIVE.simulated))
        html_write(page, "<span class='badge'>simulated</span>");
    if (has_no_result(result))
        html_write(page, "<span class='badge bad'>no result</span>");
    else if (gate && strcmp(gate, "passed") != 0)
        html_write(page, "<span class='badge bad'>gate not passed</span>");
    size_t warnings = field_items(result, &OUTCOME.warnings, MOST_WARNINGS).count;
    if (link && warnings > 0)
        html_write(page, "<span class='badge'>%zu warning%s</span>", warnings,
                   warnings > 1 ? "s" : "");
    html_write(page, "<small>%s</small></div>\n", thock_last_name(path));
}

static void write_verdict(html *page, const json_t *result)
{
    const char *error = field_text(field_value(result, &OUTCOME.error), &MESSAGE.message, NULL);
    const char *verdict = field_text(result, &OUTCOME.verdict, NULL);
    if (verdict || error)
        html_write(page, "<p class='verdict'>%s %s</p>\n", verdict, error);
}

static void write_notes(html *page, const json_t *result)
{
    if (field_flag(result, &LIVE.simulated))
        html_write(page,
                   "<p class='note'><b>Simulated.</b> No sound card made these figures.</p>\n");
    field_list warnings = field_items(result, &OUTCOME.warnings, MOST_WARNINGS);
    for (size_t i = 0; i < warnings.count; i++)
        html_write(page, "<p class='note'><b>Warning.</b> %s <code>%s</code></p>\n",
                   item_text(warnings, i, &MESSAGE.message), item_text(warnings, i, &MESSAGE.code));
    write_left_out(page, warnings.left_out, "warnings");
}

/* Quoted for a POSIX shell, since a reader will paste the command. */
static void write_argument(html *page, const char *argument)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=+.,/:@~";
    if (*argument && !argument[strspn(argument, plain)]) {
        html_write(page, " %s", argument);
        return;
    }
    char quoted[HTML_MAX_TEXT_BYTES];
    static const char quote_within[] = "'\\''";
    size_t length = 0;
    for (; *argument && length + sizeof quote_within < sizeof quoted; argument++) {
        size_t count = *argument == '\'' ? sizeof quote_within - 1 : 1;
        memcpy(quoted + length, *argument == '\'' ? quote_within : argument, count);
        length += count;
    }
    quoted[length] = '\0';
    html_write(page, " '%s%s'", quoted, *argument ? "…" : "");
}

static void write_facts(html *page, const json_t *result)
{
    const json_t *run = field_value(result, &OUTCOME.run);
    field_list arguments = field_items(run, &RUN_FACTS.args, MOST_ARGUMENTS);
    prose checked = checked_in_words(result);
    html_write(page, "<dl class='facts run'>\n");
    if (arguments.count > 0) {
        html_write(page, "<dt>Command</dt><dd><code>thock");
        for (size_t i = 0; i < arguments.count; i++)
            if (json_is_string(item_at(arguments, i)))
                write_argument(page, json_string_value(item_at(arguments, i)));
        html_write(page, "%s</code></dd>\n", arguments.left_out ? " …" : "");
    }
    if (checked.text[0])
        html_write(page, "<dt>Checked</dt><dd>%s</dd>\n", checked.text);
    html_write(page, "</dl><details><summary>Devices, settings and the other figures</summary><dl "
                     "class='facts'>\n");
    write_other_fields(page, result, kind_of(result)->table);
    write_other_fields(page, run, RUN_FACTS.rows);
    html_write(page, "</dl></details>\n");
}

static void keep_for_comparison(report *draft, const json_t *result, const char *path)
{
    const section_kind *kind = kind_of(result);
    if (!kind->figure || draft->run_count == REPORT_MOST_COMPARED)
        return;
    const json_t *holder = kind->among ? NULL : result;
    field_list items = kind->among ? field_items(result, kind->among, MOST_ITEMS) : (field_list){0};
    for (size_t i = 0; i < items.count; i++)
        if (item_number(items, i, kind->figure) >
            fmax(field_number(holder, kind->figure), -INFINITY))
            holder = item_at(items, i);
    compared_run *run = &draft->runs[draft->run_count];
    *run = (compared_run){.kind = kind, .value = field_number(holder, kind->figure)};
    run->margin = kind->figure->margin ? fmax(field_number(holder, kind->figure->margin), 0) : 0;
    field_words words = field_in_words(holder, kind->figure);
    thock_copy_text(run->name, sizeof run->name, thock_last_name(path));
    thock_print_to(run->figure, sizeof run->figure, "%s %s%s", words.value, words.unit,
                   field_flag(result, &LIVE.simulated) ? ", simulated" : "");
    draft->run_count += isnan(run->value) ? 0 : 1;
}

void report_add(report *draft, const json_t *result, const char *path)
{
    html *page = &draft->sections;
    size_t number = ++draft->added;
    draft->has_simulated |= field_flag(result, &LIVE.simulated);
    keep_for_comparison(draft, result, path);

    /* With several results, all verdicts come before any chart. */
    if (draft->result_count > 1) {
        html_write(&draft->verdicts, "<div>");
        write_title(&draft->verdicts, result, number, path);
        write_verdict(&draft->verdicts, result);
        html_write(&draft->verdicts, "</div>\n");
    }
    html_write(page, "<section id='result-%zu'>", number);
    write_title(page, result, 0, path);
    if (draft->result_count == 1 || has_no_result(result))
        write_verdict(page, result);
    write_notes(page, result);
    if (!has_no_result(result))
        kind_of(result)->write(page, result);
    write_facts(page, result);
    html_write(page, "</section>\n");
}

static void write_comparison(html *page, const report *draft, const section_kind *kind)
{
    span range = {0, 0};
    size_t count = 0;
    for (const compared_run *run = draft->runs; run < draft->runs + draft->run_count; run++) {
        if (run->kind != kind)
            continue;
        span_include(&range, run->value - run->margin);
        span_include(&range, run->value + run->margin);
        count++;
    }
    if (count < 2)
        return;
    html_write(page, "<section><div class='title'><h2>%s, in %zu runs</h2></div><figure>",
               kind->title, count);
    lanes chart = open_lanes(page, range);
    for (const compared_run *run = draft->runs; run < draft->runs + draft->run_count; run++) {
        if (run->kind != kind)
            continue;
        open_lane(&chart, run->name, run->figure);
        lane_bar(&chart, (span){fmin(run->value, 0), fmax(run->value, 0)}, INK_TEAL, kind->title);
        if (run->margin > 0)
            lane_inner_bar(&chart, (span){run->value - run->margin, run->value + run->margin},
                           INK_AMBER, "its ±");
        close_lane(&chart);
    }
    close_lanes(&chart, unit_name(kind->figure->unit));
    close_figure(page, kind->among ? "The largest median of each run." : NULL);
    html_write(page, "</section>\n");
}

html report_page(const report *draft)
{
    html page = {0};
    html_write(&page,
               "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'/>\n"
               "<meta name='viewport' content='width=device-width,initial-scale=1'/>\n"
               "<meta http-equiv='Content-Security-Policy' "
               "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\"/>\n"
               "<title>thock report%s</title>\n",
               draft->has_simulated ? ", with simulated figures" : "");
    write_style(&page);
    html_write(&page, "</head><body>\n<header><h1>thock report</h1>"
                      "<small>Positive always means late.</small></header>\n");
    if (draft->result_count > 1) {
        html_write(&page, "<nav aria-label='Verdicts'>\n");
        html_add_piece(&page, &draft->verdicts);
        html_write(&page, "</nav>\n");
    }
    for (size_t i = 0; i < THOCK_COUNT(KINDS); i++)
        write_comparison(&page, draft, &KINDS[i]);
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
