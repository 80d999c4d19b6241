/* A saved result's fields by their keys, for a result that has no table. */
#ifndef UI_REPORT_KEYS_H
#define UI_REPORT_KEYS_H

#include "ui/fields/fields.h"

double key_number(const json_t *object, const char *key);
double key_number_in(const json_t *object, const char *key, const char *inner_key);
const char *key_text(const json_t *object, const char *key, const char *otherwise);
bool key_flag(const json_t *object, const char *key);
field_list key_items(const json_t *object, const char *key, size_t most);

#endif
