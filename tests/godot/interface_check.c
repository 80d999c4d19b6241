/* Compiles only if the add-on's own declarations agree with the header that Godot dumps. */
#include "godot/native/interface.h"

#include <stddef.h>

#if __has_include(<gdextension_interface.h>)
#include <gdextension_interface.h>

#define SAME_VALUE(ours, theirs) _Static_assert((int)(ours) == (int)GDEXTENSION_##theirs, #ours)
#define SAME_SIZE(ours, theirs) _Static_assert(sizeof(ours) == sizeof(GDExtension##theirs), #ours)
#define SAME_TYPE(ours, theirs) _Static_assert(__builtin_types_compatible_p(ours, theirs), #theirs)
#define FIELD(type, field) ((type *)0)->field
#define SAME_PLACE(ours, field, theirs, their_field)                                      \
    _Static_assert(offsetof(ours, field) == offsetof(GDExtension##theirs, their_field) && \
                       sizeof FIELD(ours, field) ==                                       \
                           sizeof FIELD(GDExtension##theirs, their_field),                \
                   #ours "." #field)

SAME_VALUE(GODOT_BOOL, VARIANT_TYPE_BOOL);
SAME_VALUE(GODOT_INT, VARIANT_TYPE_INT);
SAME_VALUE(GODOT_FLOAT, VARIANT_TYPE_FLOAT);
SAME_VALUE(GODOT_STRING, VARIANT_TYPE_STRING);
SAME_VALUE(GODOT_STRING_NAME, VARIANT_TYPE_STRING_NAME);
SAME_VALUE(GODOT_DICTIONARY, VARIANT_TYPE_DICTIONARY);
SAME_VALUE(GODOT_BAD_ARGUMENT, CALL_ERROR_INVALID_ARGUMENT);
SAME_VALUE(GODOT_TOO_MANY_ARGUMENTS, CALL_ERROR_TOO_MANY_ARGUMENTS);
SAME_VALUE(GODOT_TOO_FEW_ARGUMENTS, CALL_ERROR_TOO_FEW_ARGUMENTS);
SAME_VALUE(GODOT_SCENE_LEVEL, INITIALIZATION_SCENE);
SAME_VALUE(GODOT_VARARG_METHOD, METHOD_FLAG_VARARG);

SAME_SIZE(godot_startup, Initialization);
SAME_PLACE(godot_startup, lowest_level, Initialization, minimum_initialization_level);
SAME_PLACE(godot_startup, begin_level, Initialization, initialize);
SAME_PLACE(godot_startup, end_level, Initialization, deinitialize);

SAME_SIZE(godot_class, ClassCreationInfo2);
SAME_PLACE(godot_class, is_exposed, ClassCreationInfo2, is_exposed);
SAME_PLACE(godot_class, create, ClassCreationInfo2, create_instance_func);
SAME_PLACE(godot_class, destroy, ClassCreationInfo2, free_instance_func);

SAME_SIZE(godot_property, PropertyInfo);
SAME_PLACE(godot_property, type, PropertyInfo, type);
SAME_PLACE(godot_property, name, PropertyInfo, name);
SAME_PLACE(godot_property, class_name, PropertyInfo, class_name);
SAME_PLACE(godot_property, hint_text, PropertyInfo, hint_string);

SAME_SIZE(godot_call_error, CallError);
SAME_PLACE(godot_call_error, kind, CallError, error);
SAME_PLACE(godot_call_error, argument, CallError, argument);
SAME_PLACE(godot_call_error, expected, CallError, expected);

SAME_SIZE(godot_method, ClassMethodInfo);
SAME_PLACE(godot_method, name, ClassMethodInfo, name);
SAME_PLACE(godot_method, user, ClassMethodInfo, method_userdata);
SAME_PLACE(godot_method, call, ClassMethodInfo, call_func);
SAME_PLACE(godot_method, flags, ClassMethodInfo, method_flags);
SAME_PLACE(godot_method, has_result, ClassMethodInfo, has_return_value);
SAME_PLACE(godot_method, result, ClassMethodInfo, return_value_info);

SAME_TYPE(__typeof__(FIELD(godot_startup, begin_level)), GDExtensionInitializeCallback);
SAME_TYPE(__typeof__(FIELD(godot_class, create)), GDExtensionClassCreateInstance);
SAME_TYPE(__typeof__(FIELD(godot_class, destroy)), GDExtensionClassFreeInstance);
SAME_TYPE(godot_lookup, GDExtensionInterfaceGetProcAddress);

/* The structs are the same, so Godot's may stand in for ours in the functions' types. */
#define godot_class GDExtensionClassCreationInfo2
#define godot_method GDExtensionClassMethodInfo
#define godot_call_error GDExtensionCallError
#define AS_TYPE(name, result, parameters) typedef result(*name) parameters;
GODOT_FUNCTIONS(AS_TYPE)

/* scripts/test-godot writes this from the dump: SAME_TYPE for each function's name. */
#include <same_functions.h>
#endif
