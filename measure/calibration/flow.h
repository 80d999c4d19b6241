/* The player's calibration, with no window and no device: time, keys and sound are passed in.
 *
 * A screen gets its flow from a calibrator, which makes the calls of the last section. It starts
 * the steps in any order: to repeat one it starts it again, and to skip one it starts the next.
 * All times are on thock_now_ns, and all calls come from one thread. */
#ifndef MEASURE_CALIBRATION_FLOW_H
#define MEASURE_CALIBRATION_FLOW_H

#include "measure/calibration/result.h"

typedef struct calibration_flow calibration_flow;

/* NULL when memory runs out. */
calibration_flow *flow_create(void);
void flow_destroy(calibration_flow *flow);

/* Forgets all that was found, and starts from this profile, or from nothing if it is NULL. */
void flow_reset(calibration_flow *flow, const thock_profile *profile);

/* Whether the player agreed to a microphone. It counts from the next start of the sound step. */
void flow_allow_microphone(calibration_flow *flow, bool allowed);

/* Starting or leaving drops the step under way, and keeps what earlier ones found. */
void flow_start(calibration_flow *flow, calibration_step step);
void flow_leave(calibration_flow *flow);

/* The taps so far are kept, but the check's piece starts again. Both do nothing where they make no
 * sense. */
void flow_pause(calibration_flow *flow, int64_t now_ns);
void flow_resume(calibration_flow *flow);

/* Every press and release of whatever taps, repeats and bounces too. `key` tells them apart. */
void flow_key(calibration_flow *flow, int key, bool down, int64_t at_ns);

/* Dial: positive makes the sound earlier against the flash. Confirming finishes the step, and
 * changes no offset unless the dial was moved. */
void flow_turn_dial(calibration_flow *flow, int by_ms);
void flow_confirm_dial(calibration_flow *flow);

/* The dial with a margin: mark where the click is clearly early, then where it is clearly late.
 * The second mark finishes the step with the middle. */
void flow_mark_dial(calibration_flow *flow);

/* What the player can choose once a step has finished: to forget what it found; to have their
 * habit in the offsets in place of the true delay; to add what the check found to be left. */
void flow_take_back_step(calibration_flow *flow);
void flow_use_own_feel(calibration_flow *flow);
void flow_apply_residual(calibration_flow *flow);

calibration_phase flow_phase(const calibration_flow *flow);

/* Where the step stands. It holds until the flow is next changed. */
typedef struct {
    calibration_step step;
    calibration_phase phase;

    /* Sound, sight and check. */
    thock_taps_progress progress;
    bool tapped;
    int64_t tap_ns; /* of the latest tap */
    bool listening, gave_up_microphone, started_afresh;

    /* Dial. */
    double dial_ms;
    bool has_early_mark;

    /* Check. */
    int64_t piece_shown_ns; /* when the piece's first beat is to be shown as due */
    const check_hits *hits;
} flow_status;

flow_status flow_status_of(const calibration_flow *flow);

/* The first beat of the running step after `after_ns`. */
bool flow_beat_after(const calibration_flow *flow, int64_t after_ns, thock_beat *beat);

/* When the next bounce or flash is due; false if none is. Present its frame as near to
 * that as the display allows, then say when it really was. */
bool flow_next_cue(const calibration_flow *flow, int64_t *due_ns);
void flow_cue_presented(calibration_flow *flow, int64_t presented_ns);

/* Of the step that finished last. */
const step_result *flow_result(const calibration_flow *flow);
const calibration_findings *flow_findings(const calibration_flow *flow);

/* The profile that it started from, with the findings in it. */
thock_profile flow_profile(const calibration_flow *flow);

/* For whatever makes the sound. */

typedef struct {
    int64_t due_ns; /* when to hand it to the driver */
    bool stressed;
    int piece_beat; /* in the check, the beat of the piece that stands for the click; else -1 */
} flow_click;

/* While it is PHASE_PREPARING: open or close the microphone as it wants, then begin. The first
 * beat comes a moment after `now_ns`. */
bool flow_wants_microphone(const calibration_flow *flow);
void flow_begin(calibration_flow *flow, int64_t now_ns);

/* How much of the output's delay is thock's own queue; NaN counts as none. */
void flow_set_queue(calibration_flow *flow, double queue_ms);

/* The step goes on by taps alone, and its result gives this reason. */
void flow_do_without_microphone(calibration_flow *flow, notice_id reason, notice_facts facts);

void flow_update(calibration_flow *flow, int64_t now_ns);

/* Takes the next click, if it is due by `until_ns`: at most FLOW_MAX_LOOKAHEAD_MS ahead. */
enum { FLOW_MAX_LOOKAHEAD_MS = 400 };
bool flow_take_click(calibration_flow *flow, int64_t until_ns, flow_click *click);
void flow_click_handed(calibration_flow *flow, int64_t due_ns, int64_t handed_ns);

/* Interleaved input, timed as the clicks are. */
typedef struct {
    const float *samples;
    size_t frames, channels;
    double sample_rate;
    int64_t first_ns;
} heard_block;

void flow_hear(calibration_flow *flow, const heard_block *block);

/* Another output is in use: what was found by ear no longer holds. */
void flow_output_changed(calibration_flow *flow);

#endif
