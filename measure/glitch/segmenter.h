/* Cuts a channel whose alignment is known into segments, and has them named as soon as they are
 * settled, so that only a bounded window of them is kept. */
#ifndef MEASURE_GLITCH_SEGMENTER_H
#define MEASURE_GLITCH_SEGMENTER_H

#include "measure/figure/gate.h"
#include "measure/glitch/residual.h"
#include "measure/glitch/segments.h"

enum { MAX_SEGMENTS = 256 };

/* What the segments that have been named add up to. */
typedef struct {
    int64_t plays;
    segment first, last; /* of the trusted ones */
    int64_t matched_frames, unchecked_frames, unchecked_end;
    double heard, error;                  /* energies, where it matched */
    thock_span gaps[CHECKED_LISTED_GAPS]; /* the first that were not checked */
    size_t gap_count;
} segment_tally;

/* Set the fields before the blank line, and zero the rest. */
typedef struct {
    naming_rules rules;
    const comparison *pair;
    const playback *model; /* that holds for the piece in hand */
    glitch_log *log;
    const glitch_log *source_log; /* the reference's own glitches, sorted; may be NULL */

    segment next; /* what the next segment inherits */
    segment segments[MAX_SEGMENTS];
    size_t count;
    segment_tally tally;
    step_run steps;
    double loudest_gain; /* of this play */
} segmenter;

/* The frames of the reference's sound that come before its first play, and after its last. */
static inline double missed_opening(const segmenter *cut)
{
    return cut->tally.first.source_first - (double)cut->rules.sounding.first;
}

static inline double missed_ending(const segmenter *cut)
{
    return (double)cut->rules.sounding.end - cut->tally.last.source_end;
}

/* A new model takes over from the one that began at `since`. */
typedef struct {
    int64_t frame, since;
    double jump;                  /* how much later it plays */
    bool is_restart;              /* no delay turns the one into the other */
    double new_gain;              /* if the old one had ended; else 0 */
    bool is_in_silence, is_guess; /* as in a segment */
} change;

/* Takes the next span, which `seen` shows with its margins; or one that repeats `unit` frames. */
void segmenter_add(segmenter *cut, view seen, thock_span span);
void segmenter_add_repeat(segmenter *cut, thock_span span, int64_t unit);

/* The sound broke at the end of the last span; or the old model was wrong all along. */
void segmenter_break(segmenter *cut, const change *made);
void segmenter_correct(segmenter *cut, const change *made);

void segmenter_finish(segmenter *cut);

#endif
