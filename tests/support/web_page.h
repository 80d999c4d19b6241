/* A report as a browser's parser would see it. The report is also well-formed XML. */
#ifndef TESTS_SUPPORT_WEB_PAGE_H
#define TESTS_SUPPORT_WEB_PAGE_H

#include "tests/support/process.h"

#include <stddef.h>

/* Valid until the test program ends. */
typedef struct {
    const char *markup;
    const char *words; /* all text outside <style> */
    size_t chart_count;
} web_page;

/* Each fails the test unless the page is well formed, runs nothing and loads nothing. */
web_page read_page(const char *markup);

/* The report of one result, drawn in this process; and of a file, by thock. */
web_page page_of_result(const json_t *result);
web_page page_of_file(const char *path);

/* The report of what a successful run printed with --json. Its verdict must be on the page. */
web_page page_of_run(process_result run);

#endif
