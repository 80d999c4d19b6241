/* Gives Godot libthock as the methods of one class, ThockNative. Only the add-on's own scripts call
 * them. Times cross as seconds, which a double holds to well under a microsecond. */
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "godot/native/values.h"
#include "measure/follow/system_output.h"

#include <stdlib.h>
#include <string.h>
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

enum { MAX_CLICK_FRAMES = 4800 };
static const double CLICK_S = 0.025;

/* (speed) */
static void clock_restart(native_state *state, const native_arguments *given, godot_variant *answer)
{
    (void)answer;
    (void)thock_song_clock_restart(state->clock, clamp(given->numbers[0], 0.01, 100));
}

/* (position_s, stepped_s, now_s) */
static void clock_update(native_state *state, const native_arguments *given, godot_variant *answer)
{
    const double *seconds = given->numbers;
    double song_ms = thock_song_clock_update_stamped(state->clock, seconds[0] * 1000,
                                                     ns_from_s(seconds[1]), ns_from_s(seconds[2]));
    godot_put_number(answer, "time_s", song_ms / 1000);
}

/* (first_beat_s). The other methods of a run answer nothing before this one. */
static void taps_start(native_state *state, const native_arguments *given, godot_variant *answer)
{
    (void)answer;
    thock_taps_destroy(state->taps);
    (void)thock_taps_create(NULL, ns_from_s(given->numbers[0]), &state->taps, NULL);
}

/* (after_s) */
static void taps_next_beat(native_state *state, const native_arguments *given,
                           godot_variant *answer)
{
    thock_beat beat;
    if (!state->taps || !thock_taps_next_beat(state->taps, ns_from_s(given->numbers[0]), &beat))
        return;
    godot_put_number(answer, "due_s", (double)beat.due_ns / NS_PER_S);
    godot_put_number(answer, "place", beat.place);
}

/* (key, down, at_s) */
static void taps_key(native_state *state, const native_arguments *given, godot_variant *answer)
{
    (void)answer;
    if (state->taps)
        thock_taps_key(state->taps, (int)clamp(given->numbers[0], INT32_MIN, INT32_MAX),
                       given->numbers[1] != 0, ns_from_s(given->numbers[2]));
}

/* (now_s). Once the run is done: its figures, or its refusal. */
static void taps_update(native_state *state, const native_arguments *given, godot_variant *answer)
{
    if (!state->taps)
        return;
    thock_taps_progress progress = thock_taps_update(state->taps, ns_from_s(given->numbers[0]));
    godot_put_number(answer, "fraction", progress.fraction);
    godot_put_number(answer, "taps_in_rests", progress.taps_in_rests);
    if (progress.state != THOCK_TAPS_DONE)
        return;
    thock_tap_result result;
    thock_error error;
    if (thock_taps_result(state->taps, &result, &error) != THOCK_OK) {
        godot_put_text(answer, "refusal", error.message);
        return;
    }
    godot_put_number(answer, "offset_ms", result.offset_ms);
    godot_put_number(answer, "margin_ms", result.margin_ms);
}

/* (sample_rate, pitch_hz). The answer's values are the samples, in order. */
static void make_click(native_state *state, const native_arguments *given, godot_variant *answer)
{
    (void)state;
    float samples[MAX_CLICK_FRAMES];
    size_t frames = (size_t)clamp(CLICK_S * given->numbers[0], 0, MAX_CLICK_FRAMES);
    thock_make_click(samples, frames, given->numbers[0], given->numbers[1], 1);
    for (size_t i = 0; i < frames; i++) {
        char key[sizeof "4800"];
        thock_print_to(key, sizeof key, "%zu", i);
        godot_put_number(answer, key, samples[i]);
    }
}

/* (). Godot calls it "Default", whether it is a cable or Bluetooth. Cheap enough for each frame. */
static void system_output_now(native_state *state, const native_arguments *given,
                              godot_variant *answer)
{
    (void)given;
    if (!state->output)
        state->output = system_output_open();
    if (state->output)
        (void)system_output_wait(state->output, 0);
    godot_put_text(answer, "name", state->output ? system_output_name(state->output) : "");
}

/* The profile made on this output, or else the usual one, unless that belongs to another. */
static bool find_profile(const char *output, thock_profile *profile)
{
    thock_profile other;
    return thock_profile_match(output, profile, NULL) == THOCK_OK ||
           (thock_profile_load(NULL, profile, NULL) == THOCK_OK &&
            thock_profile_match(profile->output, &other, NULL) == THOCK_AMBIGUOUS);
}

/* (output) */
static void profile_for(native_state *state, const native_arguments *given, godot_variant *answer)
{
    (void)state;
    thock_profile profile;
    if (!find_profile(given->text, &profile))
        return;
    if (profile.audio.method)
        godot_put_number(answer, "audio_ms", profile.audio.ms);
    if (profile.video.method)
        godot_put_number(answer, "video_ms", profile.video.ms);
}

static const native_method NATIVE_METHODS[] = {
    {"clock_restart", "n", clock_restart}, {"clock_update", "nnn", clock_update},
    {"taps_start", "n", taps_start},       {"taps_next_beat", "n", taps_next_beat},
    {"taps_key", "nnn", taps_key},         {"taps_update", "n", taps_update},
    {"make_click", "nn", make_click},      {"system_output", "", system_output_now},
    {"profile_for", "t", profile_for},     {0},
};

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
