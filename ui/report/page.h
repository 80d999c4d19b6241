/* The report: one HTML page that needs no other file, from any number of saved results. */
#ifndef UI_REPORT_PAGE_H
#define UI_REPORT_PAGE_H

#include "ui/report/html.h"

#include <jansson.h>

/* Set `result_count`, and leave the rest zero. Results are drawn as they are added, so that only
 * one need be in memory. */
typedef struct {
    size_t result_count, added;
    bool has_simulated;
    html verdicts, sections;
} report;

/* `path` is where the result was saved; only its last part is shown. */
void report_add(report *draft, const json_t *result, const char *path);

/* The whole page, whose text the caller frees. */
html report_page(const report *draft);

void report_free(report *draft);

#endif
