/* A result's fields on the page, drawn by its table. */
#ifndef UI_REPORT_TABLES_H
#define UI_REPORT_TABLES_H

#include "ui/fields/fields.h"
#include "ui/report/html.h"

/* The main figures, large. */
void write_main_fields(html *page, const json_t *object, const field *table);

/* Every other field with a label and a value, as the terms of an open <dl>. Lists are left out. */
void write_other_fields(html *page, const json_t *object, const field *table);

/* A row for each item, and a column for each labelled field that any of them has. */
void write_table(html *page, field_list items, const field *table);

#endif
