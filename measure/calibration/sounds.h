/* What the calibration plays: a click, and the check's piece. */
#ifndef MEASURE_CALIBRATION_SOUNDS_H
#define MEASURE_CALIBRATION_SOUNDS_H

#include <stddef.h>

enum { CALIBRATION_BEAT_MS = 600 }; /* every step plays three beats and a rest */

/* The click is one pure pitch, so that a microphone can tell it from a key's clack, which spreads
 * over all pitches, even where the two overlap. */
enum { CLICK_PITCH_HZ = 1200, CLICK_MS = 30 };

/* From 0 at its start and end to nearly 1 at its peak, `age_ms` after it began. */
double click_sample(double age_ms);

/* The piece is a bar of count-in, then a tune over drums and a bass. Each beat is a sound of its
 * own, so that it is scheduled as a click is. */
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
