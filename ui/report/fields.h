/* The fields of a saved result. One that is absent, or of the wrong kind, reads as nothing. */
#ifndef UI_REPORT_FIELDS_H
#define UI_REPORT_FIELDS_H

#include <jansson.h>
#include <stdbool.h>

/* NaN unless the value is a number of a size that thock could have written. */
double number_of(const json_t *value);

double field_number(const json_t *object, const char *key);

/* A number within an inner object, such as a summary's median. */
double field_number_in(const json_t *object, const char *key, const char *inner_key);

const char *field_text(const json_t *object, const char *key, const char *otherwise);
bool field_flag(const json_t *object, const char *key);

/* The start of a list: a page shows only so much of any. */
typedef struct {
    const json_t *array;
    size_t count;    /* to be shown */
    size_t left_out; /* after those */
} field_list;

field_list field_items(const json_t *object, const char *key, size_t most);
json_t *item_at(field_list list, size_t index);

#endif
