/* The figures and charts of each kind of result. Each draws what it finds, and skips the rest. */
#ifndef UI_REPORT_SECTIONS_H
#define UI_REPORT_SECTIONS_H

#include "ui/report/html.h"

#include <jansson.h>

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
