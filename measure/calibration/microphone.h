/* The sound offset with no player in it. One microphone hears both the click and the key, so
 *
 *     (click heard - click handed over) - (clack heard - key event)
 *
 * is the output's delay plus the key's, and the microphone's own latency cancels. */
#ifndef MEASURE_CALIBRATION_MICROPHONE_H
#define MEASURE_CALIBRATION_MICROPHONE_H

#include "measure/calibration/envelope.h"

#include <thock/profile.h>
#include <thock/taps.h>

typedef struct {
    envelope_log *envelopes; /* NULL while the microphone is not in use */
    int64_t clicks_ns[ENVELOPE_MAX_MOMENTS];
    size_t click_count;
    int64_t presses_ns[ENVELOPE_MAX_MOMENTS];
    int64_t releases_ns[ENVELOPE_MAX_MOMENTS]; /* that of its press until it comes */
    size_t press_count;
    int pressed_key;
} microphone_record;

void microphone_note_click(microphone_record *record, int64_t handed_ns);
void microphone_note_tap(microphone_record *record, int key, int64_t at_ns);
void microphone_note_release(microphone_record *record, int key, int64_t at_ns);

/* Whether enough has been played and heard to tell if the clicks arrive. */
bool microphone_can_tell(const microphone_record *record);

/* From a click being handed over until it is heard. False if the clicks are not heard. */
bool microphone_click_lag(const microphone_record *record, thock_figure *lag);

/* `taps` is what the same taps gave against the clicks. False unless both clicks and clacks were
 * found consistently. */
bool microphone_offset(const microphone_record *record, const thock_tap_result *taps,
                       thock_figure *audio);

#endif
