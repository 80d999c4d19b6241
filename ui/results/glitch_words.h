/* The names of glitches, the verdict on them, and where each says to look. */
#ifndef UI_RESULTS_GLITCH_WORDS_H
#define UI_RESULTS_GLITCH_WORDS_H

#include "measure/glitch/result.h"

typedef struct {
    char text[512];
} glitch_words;

/* As in the JSON. */
const char *glitch_kind_name(glitch_kind kind);

glitch_words glitch_verdict(const glitch_result *result);
glitch_words glitch_cause(const glitch_result *result, const glitch *found);

/* The engines whose block the glitch's length is a multiple of; "" if there is none. */
glitch_words glitch_block_hint(const glitch_result *result, const glitch *found);

#endif
