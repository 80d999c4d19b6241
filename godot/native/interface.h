/* The part of Godot's extension interface that the add-on uses, as of Godot 4.2.
 * tests/godot/interface_check.c holds it to the header that Godot dumps. */
#ifndef GODOT_NATIVE_INTERFACE_H
#define GODOT_NATIVE_INTERFACE_H

#include <stdint.h>

enum {
    GODOT_BOOL = 1,
    GODOT_INT,
    GODOT_FLOAT,
    GODOT_STRING,
    GODOT_STRING_NAME = 21,
    GODOT_DICTIONARY = 27
};
enum { GODOT_BAD_ARGUMENT = 2, GODOT_TOO_MANY_ARGUMENTS, GODOT_TOO_FEW_ARGUMENTS };
enum { GODOT_SCENE_LEVEL = 2, GODOT_VARARG_METHOD = 16 };

/* Room for Godot's own values. A Variant is largest in a build with double precision. */
typedef struct {
    uint64_t words[5];
} godot_variant;

/* A String or a StringName. */
typedef struct {
    void *data;
} godot_text;

typedef struct {
    unsigned lowest_level;
    void *user;
    void (*begin_level)(void *user, unsigned level);
    void (*end_level)(void *user, unsigned level);
} godot_startup;

typedef struct {
    uint8_t is_virtual, is_abstract, is_exposed;
    void *unused_hooks[11];
    void *(*create)(void *user);
    void (*destroy)(void *user, void *instance);
    void *more_unused_hooks[5];
    void *user;
} godot_class;

typedef struct {
    unsigned type;
    void *name, *class_name;
    uint32_t hint;
    void *hint_text;
    uint32_t usage;
} godot_property;

typedef struct {
    unsigned kind;
    int32_t argument, expected;
} godot_call_error;

typedef struct {
    void *name, *user;
    void (*call)(void *user, void *instance, const void *const *arguments, int64_t count,
                 void *result, godot_call_error *error);
    void *typed_call;
    uint32_t flags;
    uint8_t has_result;
    godot_property *result;
    unsigned result_width;
    uint32_t argument_count;
    void *arguments, *argument_widths;
    uint32_t default_count;
    void *defaults;
} godot_method;

typedef void (*godot_function)(void);
typedef godot_function (*godot_lookup)(const char *name);
typedef void (*godot_converter)(void *to, void *from);
typedef void (*godot_destructor)(void *value);

/* Each function's name in Godot, its result and its parameters. */
#define GODOT_FUNCTIONS(X)                                                                        \
    X(classdb_construct_object, void *, (const void *class_name))                                 \
    X(classdb_register_extension_class2, void,                                                    \
      (void *library, const void *name, const void *parent, const godot_class *hooks))            \
    X(classdb_register_extension_class_method, void,                                              \
      (void *library, const void *class_name, const godot_method *method))                        \
    X(classdb_unregister_extension_class, void, (void *library, const void *name))                \
    X(get_variant_from_type_constructor, godot_converter, (unsigned type))                        \
    X(get_variant_to_type_constructor, godot_converter, (unsigned type))                          \
    X(object_set_instance, void, (void *object, const void *class_name, void *instance))          \
    X(string_name_new_with_latin1_chars, void, (void *name, const char *text, uint8_t is_static)) \
    X(string_new_with_utf8_chars, void, (void *string, const char *text))                         \
    X(string_to_utf8_chars, int64_t, (const void *string, char *text, int64_t capacity))          \
    X(variant_construct, void,                                                                    \
      (unsigned type, void *variant, const void *const *arguments, int32_t count,                 \
       godot_call_error *error))                                                                  \
    X(variant_destroy, void, (void *variant))                                                     \
    X(variant_get_ptr_destructor, godot_destructor, (unsigned type))                              \
    X(variant_get_type, unsigned, (const void *variant))                                          \
    X(variant_set_keyed, void, (void *variant, const void *key, const void *value, uint8_t *is_set))

#endif
