/* Seeded trials of the glitch finder: one fault, or none, in a known sound on a known path. */
#ifndef TESTS_SUPPORT_RECALL_H
#define TESTS_SUPPORT_RECALL_H

#include "tests/support/spoilt.h"

typedef enum {
    RECALL_DIGITAL,
    RECALL_DRIFTING,
    RECALL_ANALOGUE,
    RECALL_MORE_BASS,
    RECALL_UNDER_A_VOICE,
    RECALL_LOOP_WITH_SHOTS,
    RECALL_NO_REFERENCE,
    RECALL_ONE_TONE,
    RECALL_TWO_TONES,
    RECALL_ROW_COUNT
} recall_row;

typedef struct {
    uint64_t first_seed;
    int trials;                 /* of each kind of fault, and of clean sound */
    double seconds;             /* of a made-up sound */
    const thock_signal *sounds; /* taken in turn in place of the made-up ones; may be NULL */
    int sound_count;
    bool lists_misses; /* on stdout, each with its seed */
} recall_config;

typedef struct {
    int tried[GLITCH_KIND_COUNT];
    int found[GLITCH_KIND_COUNT]; /* named, placed and measured; see is_fault */
    int all_tried, all_found;
    int unnoticed;               /* faults with which a gate of 0 would have passed */
    int wrong_entries;           /* in the trials with a fault, entries that are not that fault */
    int false_alarms;            /* entries in clean sound */
    double clean_s, unchecked_s; /* of the clean sound */
} recall_tally;

const char *recall_row_name(recall_row row);
recall_tally recall_run(recall_row row, const recall_config *config);

#endif
