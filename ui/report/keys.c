#include "ui/report/keys.h"

#include "calib/support/units.h"

double key_number(const json_t *object, const char *key)
{
    return number_of(json_object_get(object, key));
}

double key_number_in(const json_t *object, const char *key, const char *inner_key)
{
    return key_number(json_object_get(object, key), inner_key);
}

const char *key_text(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

bool key_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

field_list key_items(const json_t *object, const char *key, size_t most)
{
    const json_t *array = json_object_get(object, key);
    size_t count = min_size(json_array_size(array), most);
    return (field_list){array, count, json_array_size(array) - count};
}
