/* Sounds played through loudspeakers and rooms at 48 kHz, with a direct sound that is known. */
#ifndef TESTS_SUPPORT_ROOM_TRIAL_H
#define TESTS_SUPPORT_ROOM_TRIAL_H

#include "tests/support/simulated_path.h"

enum { ROOM_RATE = 48000 };

/* A response, and the times in it between which its direct sound can be said to come. */
typedef struct {
    thock_signal response;
    double earliest_ms, latest_ms;
} test_room;

/* A small loudspeaker that faces away: no direct sound stands out of the reverberation. */
test_room new_diffuse_room(thock_random *random);

/* A small loudspeaker that is heard directly, and then reverberation. */
test_room new_direct_room(thock_random *random);

/* A new room from a measured response. Its direct sound comes between the first time that it is
 * within 30 dB of its peak and the first within 6 dB. */
test_room new_measured_room(thock_signal response);

/* New signals: a few sung vowels, and a few syllables that glide in pitch. */
thock_signal new_singing(thock_random *random);
thock_signal new_speech(thock_random *random);

typedef enum { TREATED_NOT, TREATED_BY_CODEC, TREATED_BY_AUTOMATIC_GAIN } recording_treatment;

typedef struct {
    double lead_ms; /* before the room's response starts */
    double snr_db;
    recording_treatment treatment;
} room_take;

/* A new signal: `sound` as recorded in the room. */
thock_signal record_in_room(thock_signal sound, const test_room *room, room_take take,
                            thock_random *random);

/* How far the reading's ± falls short of the direct sound, in ms; 0 if it covers it. */
double room_miss_ms(const delay_reading *reading, const test_room *room, room_take take);

/* Whether it tells of a late start, a fade or a second path, none of which a room trial has. */
bool is_falsely_warned(const offline_outcome *outcome);

#endif
