/* What the page is made of: its style, a result's tables, and each kind of result's own charts. */
#ifndef UI_REPORT_SECTIONS_H
#define UI_REPORT_SECTIONS_H

#include "ui/report/chart.h"

/* The page's <style> element. */
void write_style(html *page);

/* The main figures, large. */
void write_main_fields(html *page, const json_t *object, const field *table);

/* Every other field with a label and a value, as the terms of an open <dl>. Lists are left out. */
void write_other_fields(html *page, const json_t *object, const field *table);

/* A row for each item, and a column for each labelled field that any of them has. */
void write_table(html *page, field_list items, const field *table);

/* Each draws what it finds, and skips the rest. */
void write_loopback_section(html *page, const json_t *result); /* measure, analyze */
void write_clocks_section(html *page, const json_t *result);
void write_taps_section(html *page, const json_t *result); /* taps, and the screen's steps */
void write_plays_section(html *page, const json_t *result);
void write_watch_section(html *page, const json_t *result);
void write_sync_section(html *page, const json_t *result);
void write_trace_section(html *page, const json_t *result);
void write_glitch_section(html *page, const json_t *result); /* glitch, soak */

/* Any other result, as a list of its fields. */
void write_plain_section(html *page, const json_t *result);

#endif
