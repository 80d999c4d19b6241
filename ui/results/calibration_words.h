/* Results in words for someone who has never heard of latency. */
#ifndef UI_RESULTS_CALIBRATION_WORDS_H
#define UI_RESULTS_CALIBRATION_WORDS_H

#include "measure/calibration/result.h"
#include "ui/fields/prose.h"

enum { HEADLINE_BYTES = 64 };

typedef struct {
    prose headline;     /* "Your taps were 130 ms late" */
    prose verdict;      /* a few plain sentences, to go under it */
    const char *advice; /* static text: whether that is good and what to do; or "" */
    bool is_good;       /* the result can be relied on, and needs no second try */
} step_words;

/* thock's own queue is left out of the figures and the advice. */
step_words describe_step(const step_result *result);

/* The same as one paragraph. */
prose step_verdict(const step_result *result);

typedef struct {
    char value[HEADLINE_BYTES];      /* "130 ms late", or "not measured" */
    char detail[2 * HEADLINE_BYTES]; /* "give or take 20 ms, from your taps", or "" */
} figure_words;

figure_words describe_figure(thock_figure figure);

typedef enum { SOUND_OFFSET, PICTURE_OFFSET } offset_kind;

/* What to put before an offset's value, so that the two never say that a delay is early. */
const char *offset_label(offset_kind kind, thock_figure offset);

/* Whether it is good, and what else helps; "" for an absent one. */
const char *offset_advice(offset_kind kind, thock_figure offset);

/* The same two for how much later one output's sound is than another's: "180 ms later". */
figure_words describe_difference(thock_figure difference);
const char *difference_advice(thock_figure difference);

/* The whole of a profile, in a few sentences. */
prose describe_profile(const thock_profile *profile);

/* Of taps that came from a file. */
prose describe_taps(const thock_tap_result *taps);

#endif
