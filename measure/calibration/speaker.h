/* An open stream that plays the calibration's click at exact times, over a faint hiss that keeps
 * the output from going to sleep. */
#ifndef MEASURE_CALIBRATION_SPEAKER_H
#define MEASURE_CALIBRATION_SPEAKER_H

#include "measure/device/live.h"

typedef struct speaker speaker;

/* Starts the stream. `warnings` is as for live_open. Closing takes NULL. */
thock_status speaker_open(const audio_route *route, audio_input_need input, speaker **output,
                          thock_notices *notices, thock_error *error);
void speaker_close(speaker *output);

/* As live_poll. The sound begins once the stream has settled. */
thock_status speaker_poll(speaker *output, thock_error *error);
bool speaker_has_begun(const speaker *output);

live_run *speaker_stream(const speaker *output);

/* `level` is the click's peak, from above 0 to 1. The first is for a sound that has begun; the
 * second waits for that. A `piece_beat` from 0 plays that beat of the piece instead. */
void speaker_click_at(speaker *output, int64_t due_ns, int piece_beat, double level);
void speaker_click_now(speaker *output, double level);

/* Synthesises the check's piece, once, for a sound that has begun. Takes tens of ms. */
thock_status speaker_prepare_piece(speaker *output, thock_error *error);

/* Of the next click from speaker_click_at that has started. */
bool speaker_take_receipt(speaker *output, int64_t *due_ns, int64_t *handed_ns);

#endif
