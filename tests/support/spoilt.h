/* Made-up sounds, with faults put in at known places. All are at 48 kHz, and start at frame 0. */
#ifndef TESTS_SUPPORT_SPOILT_H
#define TESTS_SUPPORT_SPOILT_H

#include "calib/support/random.h"
#include "measure/glitch/find.h"
#include "ui/results/glitch_words.h"

enum { SPOILT_RATE = 48000, SPOILT_LEAD_FRAMES = 7001 };

typedef enum { STRINGS, DRUMS, SPEECH, CHIPTUNE, BEEPS, MATERIAL_COUNT } material;

extern const char *const material_names[MATERIAL_COUNT];

/* New; they peak at 0.5. All but the strings have digital silence between their sounds. */
thock_signal make_material(material kind, double seconds, uint64_t seed);
thock_signal make_tone(double hz, double seconds);
/* A sine whose phase swings by `radians`, five times a second. */
thock_signal make_vibrato(double hz, double radians, double seconds);

typedef struct {
    glitch_kind kind;
    int64_t at, frames;
    bool delays; /* a dropout or stutter is inserted, and does not replace the sound */
} fault;

/* A frame, away from both ends, around which there is plenty to hear. */
int64_t loud_place(thock_signal sound, thock_random *random);

/* One of this kind, of a usual length, at a loud place. */
fault random_fault(glitch_kind kind, thock_signal sound, thock_random *random);

/* Replaces *sound. Clipping and a double trigger affect all of it. */
void spoil(thock_signal *sound, fault made);

/* Adds bursts of noise, 100 ms long and some 0.8 s apart, as a game's effects. */
void add_shots(thock_signal sound, thock_random *random);

/* From the engine to the file. {0} is exact. */
typedef struct {
    double late_frames; /* besides SPOILT_LEAD_FRAMES */
    double drift_ppm;
    double noise_rms;
    bool is_analogue;  /* inverted, with no deep bass or high treble */
    double bass_boost; /* a tone control: this share is added below 150 Hz */
} capture_path;

/* Replaces *sound by its recording: later, at a gain of 0.7, and with a tail. */
void capture(thock_signal *sound, capture_path path, thock_random *random);

/* A view of one signal a channel. */
glitch_audio audio_of(thock_signal *channels, int channel_count);

/* Fails the test on an error. `reference` and `warnings` may be NULL. */
glitch_result find_glitches(thock_signal recording, thock_signal *reference,
                            thock_notices *notices);

thock_signal copy_of(thock_signal sound);

/* Captures and releases `played`, and checks it against `sound`. */
glitch_result compare_capture(thock_signal played, thock_signal sound, capture_path path,
                              thock_notices *notices);

/* Whether all was checked, as a gate needs: THOCK_OK or THOCK_NOT_MEASURED. */
thock_status glitch_gate(const glitch_result *result, const thock_notices *notices);

/* Whether the entry is that fault in a capture: its kind, its time, and its length to 4 frames. */
bool is_fault(const glitch *found, fault made, capture_path path);

/* Fails the test unless the result is that fault and no more, and releases the result. */
void expect_only(glitch_result result, fault made, capture_path path, const char *label);
void expect_none(glitch_result result, const char *label);

#endif
