/* The first pass: follows one channel of a recording along its source, a reference or a steady
 * tone, and cuts it into segments. Those are named as soon as they are settled, so that only a
 * bounded window of them is kept. */
#ifndef MEASURE_GLITCH_FOLLOWER_H
#define MEASURE_GLITCH_FOLLOWER_H

#include "measure/figure/gate.h"
#include "measure/glitch/hypotheses.h"
#include "measure/glitch/residual.h"
#include "measure/glitch/segments.h"

enum {
    FOLLOWER_LOOKAHEAD_FRAMES = 2 * VIEW_FRAMES, /* it reads this far past what it must reach */
    MAX_SEGMENTS = 256
};

/* What the segments that have been named add up to. */
typedef struct {
    int64_t plays;
    segment first, last; /* of the trusted ones */
    int64_t matched_frames, unchecked_frames;
    double expected, error;               /* energies, where it matched */
    thock_span gaps[CHECKED_LISTED_GAPS]; /* the first that were not checked */
    size_t gap_count;
} follower_tally;

/* After follower_init, the fields before the blank line say what to follow. */
typedef struct follower {
    comparison pair;
    naming_rules rules;
    playback model;   /* the last that played the source; at first, its channel, step and tone */
    hypotheses *room; /* may be shared with other followers, as may the next three */
    glitch_log *log;
    const glitch_log *source_log;     /* the reference's own glitches, sorted; may be NULL */
    int64_t *far_frames;              /* as in change_query */
    const struct follower *neighbour; /* another channel's, whose place is likely; may be NULL */

    playback absence;       /* in force in place of the model, unless `is_playing` */
    playback earlier_model; /* before the last run of jumps */
    bool is_playing, has_played, is_faded_out;
    int64_t cursor;  /* all before it is in a segment */
    int64_t settled; /* the model has held since this frame, refinements aside */
    int64_t absent_since, clear_until, covered_until, last_other_frame, unsure_until;
    int hasty_changes, lost_steps; /* each in a row */
    int64_t other_frames;          /* in this step */
    usual_error usual;
    double loudest_gain, last_jump;
    double product, product_scatter; /* of the absent source and what is heard; by block, squared */
    int64_t judged_steps, altered_steps;
    step_run steps;
    segment next; /* what the next segment inherits */
    segment segments[MAX_SEGMENTS];
    size_t segment_count;
    follower_tally tally;
} follower;

void follower_init(follower *follow, const glitch_audio *recording, int channel, hypotheses *room,
                   glitch_log *log);

/* Judges the recording up to `frame`, or somewhat further. Allocates nothing. */
void follower_advance(follower *follow, int64_t frame);

/* Judges and names the rest. */
void follower_finish(follower *follow);

/* Whether this channel is far better explained by its own model than by its neighbour's timing and
 * polarity, where both were last heard clearly. */
bool follower_differs(const follower *follow, const follower *neighbour);

#endif
