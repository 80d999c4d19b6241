/* Names what happened where one playback gave way to another. */
#ifndef MEASURE_GLITCH_REFERENCE_BREAKS_H
#define MEASURE_GLITCH_REFERENCE_BREAKS_H

#include "measure/glitch/common/log.h"
#include "measure/glitch/reference/rivals.h"

/* A stretch in which the source was absent, and what was heard in its place. */
typedef struct {
    thock_span span;
    double missing, heard, product; /* energies: of the source, had it run on; of the rest; both */
    double product_scatter;         /* the sum of the squares of that product, block by block */
    int64_t audible_frames;
} gap;

/* Changes of delay that follow each other closely, and so are one fault. */
typedef struct {
    thock_span span; /* from the first to the last; {0} for none */
    playback before;
    double last_frames;  /* the last change */
    int64_t unit_frames; /* the length that repeats, once that is known */
} jump_run;

/* Set the fields before the blank line, and zero the rest. */
typedef struct {
    const comparison *pair;
    glitch_log *log;
    int64_t proof_frames; /* that must be heard clearly before a break counts */
    bool is_endless;      /* the tone should never stop */
    playback home; /* the last playback of the source; at first, its channel, step and tone */

    int64_t plays, play_frame, unbroken_since;
    double first_delay_frames, first_gain, loudest_gain;
    int64_t clear_frames, clear_until; /* in this play, not covered and well above the error */
    int64_t unchecked_frames;
    int64_t other_sound_until; /* some has been heard lately, and may be heard again */
    int64_t unsure_until;      /* the place in the reference has yet to prove itself */
    gap open_gap;
    jump_run jumps;
    int64_t doubled_since, swapped_since; /* 0 when it is not */
} break_record;

/* Logs a glitch, unless it is too early to tell, or other sound could be its cause. */
void breaks_report(break_record *record, glitch found);

/* The source was absent for `span`, which follows the last. */
void breaks_note_absence(break_record *record, thock_span span, float held);

/* `next` takes over from home, or from the gap, at `frame`. Returns whether it only refines home.
 */
bool breaks_note_change(break_record *record, const playback *next, int64_t frame);

/* Adds the playbacks that would continue or end what is open. */
void breaks_suggest(const break_record *record, rival_query *query);

/* Reports what nothing after `frame` could change. */
void breaks_settle(break_record *record, int64_t frame);

/* Reports all that is open. Returns whether the recording ends in silence where there is source. */
bool breaks_finish(break_record *record, int64_t frame);

#endif
