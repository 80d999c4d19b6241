/* A JACK client of known delay, inside the test program. PortAudio lists it as "cable".
 * A duplex stream through it has a round trip of that delay plus one JACK period. */
#ifndef TESTS_SUPPORT_CABLE_H
#define TESTS_SUPPORT_CABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double delay_frames; /* at least 64; may be fractional */
    double gain;         /* 0: 1; negative inverts */
    bool cut;            /* only the noise comes back */
    double noise_rms;
    double drift_ppm;              /* growth of the delay, from the first sound */
    double jump_at_s, jump_frames; /* a step in the delay, that long after the first sound */
    int only_channel;              /* 1 or 2: the other input carries noise alone */
} cable_path;

/* After lab_start_jack. */
void cable_plug(cable_path path);
void cable_unplug(void);

/* The moment at which the next sound that followed silence leaves the far end; it is known as
 * soon as the sound goes in. False when there is none. */
bool cable_take_onset(int64_t *onset_ns);

/* The highest sample that was played into it. */
float cable_peak(void);

#endif
