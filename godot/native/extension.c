/* The library's entry point, which gives Godot the class ThockNative. */
#include "godot/native/methods.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define ENTRY_POINT __declspec(dllexport)
#else
#define ENTRY_POINT __attribute__((visibility("default")))
#endif

static void *library;
static godot_text class_name, parent_name;

static godot_text new_name(const char *text)
{
    godot_text name;
    godot.string_name_new_with_latin1_chars(&name, text, false);
    return name;
}

static void free_name(godot_text *name)
{
    godot.variant_get_ptr_destructor(GODOT_STRING_NAME)(name);
}

static void *create(void *user)
{
    (void)user;
    native_state *state = calloc(1, sizeof *state);
    if (!state || thock_song_clock_create(&state->clock) != THOCK_OK) {
        free(state);
        return NULL;
    }
    void *object = godot.classdb_construct_object(&parent_name);
    godot.object_set_instance(object, &class_name, state);
    return object;
}

static void destroy(void *user, void *instance)
{
    (void)user;
    native_state *state = instance;
    thock_song_clock_destroy(state->clock);
    thock_taps_destroy(state->taps);
    system_output_close(state->output);
    free(state);
}

static void call(void *user, void *instance, const void *const *arguments, int64_t count,
                 void *result, godot_call_error *error)
{
    const native_method *method = user;
    int32_t wanted = (int32_t)strlen(method->parameters);
    if (count != wanted) {
        *error = (godot_call_error){
            count > wanted ? GODOT_TOO_MANY_ARGUMENTS : GODOT_TOO_FEW_ARGUMENTS, 0, wanted};
        return;
    }
    native_arguments given = {0};
    for (int32_t i = 0; i < wanted; i++) {
        bool is_text = method->parameters[i] == 't';
        if (is_text ? !godot_read_text(arguments[i], given.text, sizeof given.text)
                    : !godot_read_number(arguments[i], &given.numbers[i])) {
            *error =
                (godot_call_error){GODOT_BAD_ARGUMENT, i, is_text ? GODOT_STRING : GODOT_FLOAT};
            return;
        }
    }
    godot.variant_construct(GODOT_DICTIONARY, result, NULL, 0, error);
    method->run(instance, &given, result);
}

/* Methods that take any arguments are always called with Variants, so one `call` serves all. */
static void add_method(const native_method *method)
{
    godot_text name = new_name(method->name), no_name = new_name(""), no_hint = {0};
    godot_property result = {GODOT_DICTIONARY, &no_name, &no_name, .hint_text = &no_hint};
    godot.classdb_register_extension_class_method(library, &class_name,
                                                  &(godot_method){.name = &name,
                                                                  .user = (void *)method,
                                                                  .call = call,
                                                                  .flags = GODOT_VARARG_METHOD,
                                                                  .has_result = true,
                                                                  .result = &result});
    free_name(&name);
    free_name(&no_name);
}

static void begin_level(void *user, unsigned level)
{
    (void)user;
    if (level != GODOT_SCENE_LEVEL)
        return;
    class_name = new_name("ThockNative");
    parent_name = new_name("RefCounted");
    godot.classdb_register_extension_class2(
        library, &class_name, &parent_name,
        &(godot_class){.is_exposed = true, .create = create, .destroy = destroy});
    for (const native_method *method = NATIVE_METHODS; method->name; method++)
        add_method(method);
}

static void end_level(void *user, unsigned level)
{
    (void)user;
    if (level != GODOT_SCENE_LEVEL)
        return;
    godot.classdb_unregister_extension_class(library, &class_name);
    free_name(&class_name);
    free_name(&parent_name);
}

ENTRY_POINT uint8_t thock_godot_start(godot_lookup lookup, void *loaded, godot_startup *startup)
{
    library = loaded;
    *startup = (godot_startup){GODOT_SCENE_LEVEL, NULL, begin_level, end_level};
    return godot_find_functions(lookup);
}
