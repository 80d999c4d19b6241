#include "godot/native/values.h"

#include <math.h>
#include <string.h>

struct godot_functions godot;

bool godot_find_functions(godot_lookup lookup)
{
    bool has_all = true;
    godot_function found;
#define FIND(name, result, parameters)  \
    found = lookup(#name);              \
    has_all = has_all && found != NULL; \
    memcpy(&godot.name, &found, sizeof found);
    GODOT_FUNCTIONS(FIND)
    return has_all;
}

bool godot_read_number(const void *variant, double *number)
{
    unsigned type = godot.variant_get_type(variant);
    if (type != GODOT_BOOL && type != GODOT_INT && type != GODOT_FLOAT)
        return false;
    godot.get_variant_to_type_constructor(GODOT_FLOAT)(number, (void *)variant);
    return isfinite(*number);
}

bool godot_read_text(const void *variant, char *text, size_t capacity)
{
    if (godot.variant_get_type(variant) != GODOT_STRING)
        return false;
    godot_text string;
    godot.get_variant_to_type_constructor(GODOT_STRING)(&string, (void *)variant);
    memset(text, 0, capacity);
    godot.string_to_utf8_chars(&string, text, (int64_t)capacity - 1);
    godot.variant_get_ptr_destructor(GODOT_STRING)(&string);
    return true;
}

static void make_text(godot_variant *variant, const char *text)
{
    godot_text string;
    godot.string_new_with_utf8_chars(&string, text);
    godot.get_variant_from_type_constructor(GODOT_STRING)(variant, &string);
    godot.variant_get_ptr_destructor(GODOT_STRING)(&string);
}

/* Destroys `value`. */
static void put(godot_variant *dictionary, const char *key, godot_variant *value)
{
    godot_variant name;
    uint8_t is_set;
    make_text(&name, key);
    godot.variant_set_keyed(dictionary, &name, value, &is_set);
    godot.variant_destroy(&name);
    godot.variant_destroy(value);
}

void godot_put_number(godot_variant *dictionary, const char *key, double number)
{
    godot_variant value;
    godot.get_variant_from_type_constructor(GODOT_FLOAT)(&value, &number);
    put(dictionary, key, &value);
}

void godot_put_text(godot_variant *dictionary, const char *key, const char *text)
{
    godot_variant value;
    make_text(&value, text);
    put(dictionary, key, &value);
}
