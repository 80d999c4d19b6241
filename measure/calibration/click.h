/* The calibration's click. It is one pure pitch, so that a microphone can tell it from a key's
 * clack, which spreads over all pitches, even where the two overlap. */
#ifndef MEASURE_CALIBRATION_CLICK_H
#define MEASURE_CALIBRATION_CLICK_H

enum { CLICK_PITCH_HZ = 1200, CLICK_MS = 30 };

/* From 0 at its start and end to nearly 1 at its peak, `age_ms` after it began. */
double click_sample(double age_ms);

#endif
