#include "ui/report/fields.h"

#include "calib/support/units.h"

/* Past this a double drops whole numbers, and sums of several could overflow a chart's axis. */
#define LARGEST_NUMBER 0x1p53

double number_of(const json_t *value)
{
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    return fabs(number) <= LARGEST_NUMBER ? number : NAN;
}

double field_number(const json_t *object, const char *key)
{
    return number_of(json_object_get(object, key));
}

double field_number_in(const json_t *object, const char *key, const char *inner_key)
{
    return field_number(json_object_get(object, key), inner_key);
}

const char *field_text(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

bool field_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

field_list field_items(const json_t *object, const char *key, size_t most)
{
    const json_t *array = json_object_get(object, key);
    size_t count = min_size(json_array_size(array), most);
    return (field_list){array, count, json_array_size(array) - count};
}

json_t *item_at(field_list list, size_t index)
{
    return json_array_get(list.array, index);
}
