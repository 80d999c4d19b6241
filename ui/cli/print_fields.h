/* A result's fields as text. */
#ifndef UI_CLI_PRINT_FIELDS_H
#define UI_CLI_PRINT_FIELDS_H

#include "ui/fields/fields.h"

/* A labelled line for each main field that has a value, or with `details` for each field that has
 * a label. A list is a table of its items' main fields. */
void print_fields(const json_t *object, const field *table, bool details);

void print_table(field_list items, const field *table);

#endif
