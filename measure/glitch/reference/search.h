/* Searches by correlation for an account of the recording from some frame on. */
#ifndef MEASURE_GLITCH_REFERENCE_SEARCH_H
#define MEASURE_GLITCH_REFERENCE_SEARCH_H

#include "measure/glitch/reference/compare.h"

enum {
    MAX_MATCHES = 8,
    MAX_PATTERN_FRAMES = 32768,
    NEAR_REACH_FRAMES = 8192,
    FAR_REACH_FRAMES = 65536,
    MAX_REPEAT_FRAMES = 2 * NEAR_REACH_FRAMES,
    HORIZON_FRAMES = MAX_REPEAT_FRAMES + 4096, /* accounts are held against each other this far */
};

/* Plans and room for one search at a time. NULL when memory runs out. */
typedef struct searcher searcher;

searcher *searcher_create(void);
void searcher_destroy(searcher *finder);

/* Room for MAX_PATTERN_FRAMES, and for that and 2 × FAR_REACH_FRAMES more. */
float *searcher_pattern(searcher *finder);
float *searcher_field(searcher *finder);

typedef struct {
    int64_t lag;     /* the pattern lies this much later in the field */
    double likeness; /* the correlation, from -1 to 1 */
} match;

typedef struct {
    match items[MAX_MATCHES]; /* the best first */
    size_t count;
} matches;

/* The best places of the pattern wholly inside the field. `sign` is the polarity; 0 takes both. */
matches find_matches(searcher *finder, thock_signal pattern, thock_signal field, int sign);

/* Flattens both by the pattern's spectrum, in place, which sharpens the peaks of a tonal sound. */
void whiten_both(searcher *finder, thock_signal pattern, thock_signal field);

typedef struct {
    playback model;
    agreement fit; /* all zero when nothing was found */
} account;

account account_from(const comparison *pair, playback model, thock_span span);

/* Replaces *best by an account that holds clearly longer, or as long with clearly less error. */
void keep_better(account *best, account other);

/* Whether it held long and well enough not to be the luckiest of many tries. */
bool is_convincing(const agreement *fit);

/* Whether no account that is further off could do clearly better. */
bool is_final(const agreement *fit);

/* Whether `old` does far worse over the same span: on a poor path, or in a sound that repeats, a
 * wrong account may hold where the right one just fails. */
bool is_clearly_better(const comparison *pair, const account *found, const playback *old);

/* `model` at another delay, up to `reach_frames` either way, over `span`. The nearest wins a tie.
 * FAR_REACH_FRAMES is for after a near search, and takes only an account that holds long. */
account search_delay(searcher *finder, const comparison *pair, playback model, thock_span span,
                     int64_t reach_frames);

/* The recording repeating itself over `span`, where `model` would not. */
account search_repeat(searcher *finder, const comparison *pair, const playback *model,
                      thock_span span);

/* Adds to *model the second copy that best explains what it leaves over `span`, if the two fit far
 * better than one over `fit_span`. */
bool search_second_copy(searcher *finder, const comparison *pair, playback *model, thock_span span,
                        thock_span fit_span);

#endif
