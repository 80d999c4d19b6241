/* Follows one channel of a recording along its source, and explains each departure from it.
 *
 *   follow.c    while the two agree: tracks delay, drift and gain, and learns the usual error
 *   explain.c   at a departure: tries each account, and takes the one that holds longest
 *   gain.c      the accounts that change the level alone: ramps, steps and clipping
 *   zipper.c    after the gain has moved: seeks the steps in it
 *   gap.c       until the source is heard again; gap_verdict.c then names what lay between
 *   relock.c    when no account is near: seeks the source anew
 *
 * Only an account that fits is reported. What nothing explains is counted as unmatched. */
#ifndef MEASURE_GLITCH_REFERENCE_FOLLOWER_H
#define MEASURE_GLITCH_REFERENCE_FOLLOWER_H

#include "measure/glitch/log.h"
#include "measure/glitch/reference/align.h"
#include "measure/glitch/reference/saturation.h"

enum {
    /* In a tone, the follower reads this far past the frame that it is asked to reach. */
    FOLLOWER_LOOKAHEAD_FRAMES = HORIZON_FRAMES + 2 * MAX_FIT_FRAMES,
    LOOK_BACK_FRAMES = 256, /* a fault may begin this long before it shows */
    MAX_KEPT_STEPS = 64,
};

typedef enum { FOLLOWER_LOST, FOLLOWER_FOLLOWING, FOLLOWER_IN_GAP } follower_state;
typedef enum { FILLED_BY_NOTHING, FILLED_BY_SILENCE, FILLED_BY_REPEAT } filler_kind;

/* From a departure until the source is heard again. */
typedef struct {
    int64_t first;
    filler_kind kind; /* of what it begins with */
    playback filler;
    thock_span filled;
    bool is_filling;
    bool follows_fade;
    int64_t unknown_frames;
    int64_t unmatched_before; /* the follower's count when it opened */
} gap;

typedef struct {
    int64_t frame;
    double gain_db;
    bool is_sharp; /* a ramp does not come near explaining it */
} gain_step;

typedef struct {
    gain_step items[MAX_KEPT_STEPS]; /* the first */
    size_t count;
    int64_t last_frame;
    double total_db;
} step_run;

typedef struct {
    /* Set these, and zero the rest. */
    comparison pair;
    searcher *finder;
    glitch_log *log;
    const glitch_log *source_log; /* the reference's own glitches, sorted; may be NULL */
    thock_span opening;           /* of the reference; see find_opening */
    double audible_power;         /* unmatched sound counts from this level */
    int64_t proof_frames;         /* that must agree before a departure is a glitch */
    bool is_endless;              /* the tone should never stop, so silence at the end is a fault */

    follower_state state;
    int64_t cursor;  /* all before it has been judged */
    int64_t settled; /* the account has been the same since this frame */
    playback model;
    double steady_gain;
    double lag_drift_covariance, drift_variance;
    int64_t proven_frames;
    gap open_gap;
    int64_t unbroken_since; /* only the gain has changed since this frame */
    thock_span regained;    /* in which it has, and steps have not been sought yet */
    step_run steps;
    clipped_passage clipping;
    saturation_sums saturation;
    int64_t far_search_frame; /* far searches are slow: each puts this off */
    thock_span doubled;
    int64_t effort_frames; /* of the reference, searched while lost */

    int64_t plays;
    double first_delay_frames, first_gain;
    int64_t matched_frames, unmatched_frames;
    double matched_energy, error_energy;
    int64_t cut_short_frame; /* where the sound stopped before the source did; 0 if it did not */
} follower;

/* Judges the recording up to `frame`, or somewhat further. Allocates nothing. */
void follower_advance(follower *follow, int64_t frame);

/* Judges the rest, and reports what was still open. */
void follower_finish(follower *follow);

/* How far the matched sound stood above all that differed from the source. */
double follower_match_db(const follower *follow);

/* Between the files above. */

void follower_report(follower *follow, glitch found);

/* Goes on from `frame` by another account. */
void follower_adopt(follower *follow, playback model, int64_t frame);

/* Takes a measured error of the delay, in frames, into the delay and the drift. */
void follower_correct_delay(follower *follow, double late_frames, double variance);

/* The largest change of delay, in frames, that may be only an error of its tracking. */
double follower_delay_doubt(const follower *follow);

/* Steps over sound that is unexplained, up to `frame`. */
void follower_pass_unmatched(follower *follow, int64_t frame);

/* Steps over a chunk that fits worse than usual, and learns from it. */
void follower_tolerate(follower *follow, int64_t frame);

/* Whether a search may go far now; if so, it is counted. */
bool follower_may_search_far(follower *follow);

/* Whether a found account is the present one retuned, or else clearly better than that. */
bool is_worth_adopting(const follower *follow, const account *found);

/* The present account with its gain and delay fitted anew, if that is enough. */
account retuned_account(const follower *follow, thock_span span);

void explain_departure(follower *follow, int64_t frame);

bool explain_as_clipping(follower *follow, int64_t frame);
account account_by_gain(const follower *follow, thock_span span);
void adopt_gain(follower *follow, const account *found);

void note_gain_change(follower *follow, int64_t frame);

/* Seeks steps in the changes so far: once the gain has come to rest, or now, up to `end`. */
void review_gain_changes(follower *follow);
void judge_gain_changes(follower *follow, int64_t end);
void end_step_run(follower *follow);

/* The silence, or held value, that starts near `frame`; an empty span if there is none. */
account find_silence(const follower *follow, int64_t frame);
void open_gap(follower *follow, int64_t frame, filler_kind kind, const account *filler);
void advance_in_gap(follower *follow);
void close_gap(follower *follow, playback model, int64_t frame);
void abandon_gap(follower *follow);

void advance_while_lost(follower *follow);

#endif
