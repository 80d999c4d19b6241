/* Godot's functions, and numbers and texts to and from its Variants. */
#ifndef GODOT_NATIVE_VALUES_H
#define GODOT_NATIVE_VALUES_H

#include "godot/native/interface.h"

#include <stdbool.h>
#include <stddef.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the parts make a declaration */
#define GODOT_MEMBER(name, result, parameters) result(*name) parameters;
extern struct godot_functions {
    GODOT_FUNCTIONS(GODOT_MEMBER)
} godot;

/* Fills `godot`. False if a function is missing. */
bool godot_find_functions(godot_lookup lookup);

/* False for a Variant of another type, or a number that is not finite. A long text is cut. */
bool godot_read_number(const void *variant, double *number);
bool godot_read_text(const void *variant, char *text, size_t capacity);

void godot_put_number(godot_variant *dictionary, const char *key, double number);
void godot_put_text(godot_variant *dictionary, const char *key, const char *text);

#endif
