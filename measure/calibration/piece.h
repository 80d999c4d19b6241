/* The piece that the check plays: a bar of count-in, then a tune on three beats and a rest, over
 * drums and a bass. Each beat is a sound of its own, so that it is scheduled as a click is. */
#ifndef MEASURE_CALIBRATION_PIECE_H
#define MEASURE_CALIBRATION_PIECE_H

#include "measure/calibration/step.h"

#include <stddef.h>

enum {
    PIECE_BARS = 9,
    PIECE_BAR_BEATS = 3,
    PIECE_BEATS = PIECE_BARS * PIECE_BAR_BEATS,
    PIECE_NOTES = PIECE_BEATS - PIECE_BAR_BEATS, /* that the player hits */
    PIECE_SOUND_MS = 2 * CALIBRATION_BEAT_MS     /* the third beat's holds the rest's drums */
};

/* From the first beat of the count-in. */
double piece_beat_ms(size_t beat);

/* How high the tune is on that note, from 0 to 1. */
double piece_height(size_t note);

/* Adds the beat's sound, whose peak is below 1, to `frames` zeroed samples. */
void piece_render(size_t beat, double sample_rate, float *samples, size_t frames);

#endif
