/* Notes from every MIDI input, each stamped as it arrives. Instruments may come and go. A thread of
 * its own opens and closes the ports, so no call here waits for a driver. */
#ifndef MEASURE_MIDI_MIDI_H
#define MEASURE_MIDI_MIDI_H

#include <stdbool.h>
#include <stdint.h>

typedef struct midi_listener midi_listener;

typedef struct {
    int64_t at_ns; /* on thock_now_ns */
    int pitch;
    char port[64];
} midi_note;

/* NULL when memory runs out; every call takes that, and then hears nothing. */
midi_listener *midi_create(void);
void midi_destroy(midi_listener *listener);

/* The ports are held only while this is true, since Windows gives each to one program. */
void midi_listen(midi_listener *listener, bool wanted);

/* From one thread. */
bool midi_take_note(midi_listener *listener, midi_note *note);

#endif
