/* The report: one HTML page that needs no other file, from any number of saved results. */
#ifndef UI_REPORT_PAGE_H
#define UI_REPORT_PAGE_H

#include "ui/report/html.h"

#include <jansson.h>

enum { REPORT_MOST_COMPARED = 256 };

typedef struct section_kind section_kind;

/* What is kept of a result, to draw the runs of one kind in one chart. */
typedef struct {
    const section_kind *kind;
    double value, margin;
    char name[96], figure[64];
} compared_run;

/* Set `result_count`, and leave the rest zero. Results are drawn as they are added, so that only
 * one need be in memory. */
typedef struct {
    size_t result_count, added;
    bool has_simulated;
    html verdicts, sections;
    compared_run runs[REPORT_MOST_COMPARED];
    size_t run_count;
} report;

/* `path` is where the result was saved; only its last part is shown. */
void report_add(report *draft, const json_t *result, const char *path);

/* The whole page, whose text the caller frees. */
html report_page(const report *draft);

void report_free(report *draft);

#endif
