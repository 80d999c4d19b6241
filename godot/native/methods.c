/* Times cross as seconds, which a double holds to well under a microsecond. */
#include "godot/native/methods.h"

#include "calib/support/text.h"
#include "calib/support/units.h"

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

const native_method NATIVE_METHODS[] = {
    {"clock_restart", "n", clock_restart}, {"clock_update", "nnn", clock_update},
    {"taps_start", "n", taps_start},       {"taps_next_beat", "n", taps_next_beat},
    {"taps_key", "nnn", taps_key},         {"taps_update", "n", taps_update},
    {"make_click", "nn", make_click},      {"system_output", "", system_output_now},
    {"profile_for", "t", profile_for},     {0},
};
