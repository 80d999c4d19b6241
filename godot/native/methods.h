/* libthock as the methods of one class, ThockNative. Only the add-on's own scripts call them. */
#ifndef GODOT_NATIVE_METHODS_H
#define GODOT_NATIVE_METHODS_H

#include "godot/native/values.h"
#include "measure/follow/system_output.h"

#include <thock/thock.h>

typedef struct {
    thock_song_clock *clock;
    thock_taps *taps;
    system_output *output;
} native_state;

typedef struct {
    double numbers[3];
    char text[THOCK_PROFILE_TEXT_BYTES];
} native_arguments;

/* Every method answers with a Dictionary, which starts empty. */
typedef struct {
    const char *name;
    const char *parameters; /* a letter for each: n for a finite number, t for the text */
    void (*run)(native_state *state, const native_arguments *given, godot_variant *answer);
} native_method;

/* Ends with a row that has no name. */
extern const native_method NATIVE_METHODS[];

#endif
