/* Results in words for someone who has never heard of latency. */
#ifndef UI_RESULTS_CALIBRATION_WORDS_H
#define UI_RESULTS_CALIBRATION_WORDS_H

#include "measure/calibration/result.h"

enum { HEADLINE_BYTES = 64, VERDICT_BYTES = 640 };

typedef struct {
    char headline[HEADLINE_BYTES]; /* "Sound is 130 ms late" */
    char verdict[VERDICT_BYTES];   /* a few plain sentences, to go under it */
} step_words;

step_words describe_step(const step_result *result);

typedef struct {
    char value[HEADLINE_BYTES];      /* "130 ms late", or "not measured" */
    char detail[2 * HEADLINE_BYTES]; /* "give or take 20 ms, from your taps", or "" */
} figure_words;

figure_words describe_figure(thock_figure figure);

/* The whole of a profile, in a few sentences. */
void describe_profile(const thock_profile *profile, char verdict[VERDICT_BYTES]);

/* Likewise, taps that came from a file. */
void describe_taps(const thock_tap_result *taps, char verdict[VERDICT_BYTES]);

#endif
