/* Follows one channel of a recording along its source: a reference, or a steady tone.
 *
 * The recording is taken in steps. Where it departs from the present playback, rivals.c gathers
 * others, choice.c picks between them, and breaks.c names the change. What then plays in its place
 * is searched by blemishes.c and zipper.c. What other sound covers is counted as unchecked. */
#ifndef MEASURE_GLITCH_REFERENCE_FOLLOWER_H
#define MEASURE_GLITCH_REFERENCE_FOLLOWER_H

#include "measure/glitch/reference/breaks.h"
#include "measure/glitch/reference/zipper.h"

/* The follower reads this far past the frame that it is asked to reach. */
enum { FOLLOWER_LOOKAHEAD_FRAMES = VIEW_FRAMES + VIEW_FRAMES / 4 };

typedef struct {
    comparison pair;
    rivals *field;                /* may be shared with other followers */
    const glitch_log *source_log; /* the reference's own glitches, sorted; may be NULL */
    break_record record;          /* its `pair` is set by the follower */

    playback absence; /* in force in place of record.home, unless `is_playing` */
    bool is_playing;
    int64_t cursor;  /* all before it has been judged */
    int64_t settled; /* the playback has held since this frame */
    int hasty_changes;
    usual_error usual;
    int64_t filtered_until;
    int64_t lost_steps, far_frames;
    step_run steps;
    clipped_passage clipping;

    int64_t matched_frames;
    double matched_energy, error_energy;
    int64_t sounding_until; /* the source was last heard, at a fair share of its level */
    bool has_stopped;       /* after the finish: it fell silent before its time */
    bool is_unfinished;     /* likewise: the recording ends before the reference has played once */
} follower;

/* Judges the recording up to `frame`, or somewhat further. Allocates nothing. */
void follower_advance(follower *follow, int64_t frame);

/* Judges the rest, and reports what was still open. */
void follower_finish(follower *follow);

/* How far the matched sound stood above all that differed from the source. */
double follower_match_db(const follower *follow);

/* How long it was silent between `frame` and the first play, where the reference would have been
 * heard if that play had run from its start. */
int64_t follower_frames_missed_since(const follower *follow, int64_t frame);

#endif
