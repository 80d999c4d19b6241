/* The player's calibration, with no window and no device: time, keys and sound are passed in.
 *
 * A calibrator makes the calls of the last section. A screen starts the steps in any order: to
 * repeat one it starts it again, and to skip one it starts the next.
 * All times are on thock_now_ns, and all calls come from one thread. */
#ifndef MEASURE_CALIBRATION_FLOW_H
#define MEASURE_CALIBRATION_FLOW_H

#include "measure/calibration/microphone.h"
#include "measure/calibration/result.h"
#include "measure/device/stream.h"

typedef enum {
    PHASE_IDLE,
    PHASE_PREPARING, /* waits for the output or the microphone */
    PHASE_RUNNING,
    PHASE_PAUSED,
    PHASE_FINISHED /* the step's result is ready */
} calibration_phase;

/* The steps in which the player taps: sound, sight and check. */
typedef struct {
    thock_taps *run; /* NULL until it begins */
    thock_taps_progress progress;
    bool tapped;
    int64_t tap_ns;        /* of the latest tap */
    thock_notices notices; /* why the microphone was given up */
    microphone_record microphone;
    bool clicks_are_heard, started_afresh;
    int64_t first_beat_ns; /* of the check's piece */
    check_hits hits;
} tapping_step;

enum { DIAL_RECENT_FLASHES = 5 };

/* The dial step: a flash on each beat, and a click that the player moves against it. */
typedef struct {
    int start_ms, ms;
    bool has_early_mark;
    int early_mark_ms; /* where the player heard the click clearly before the flash */
    int64_t first_flash_ns;
    double flash_lateness_ms[DIAL_RECENT_FLASHES];
    size_t flashes;
} dial_step;

/* {0} is idle, and flow_leave frees what a step holds. Only the first two fields are set from
 * outside. */
typedef struct {
    bool microphone_allowed; /* by the player; it counts from the next start of the sound step */
    double queue_ms;         /* how much of the output's delay is thock's own queue */
    thock_profile base;
    calibration_findings findings, findings_before_step;
    step_result result; /* of the step that finished last */

    calibration_step step;
    calibration_phase phase;
    thock_profile start; /* flow_profile as the step started */
    tapping_step tapping;
    dial_step dial;
    int64_t clicked_ns, cued_ns; /* the beats whose click and whose cue were dealt with last */
} calibration_flow;

/* Forgets all that was found, and starts from this profile, or from nothing if it is NULL. */
void flow_reset(calibration_flow *flow, const thock_profile *profile);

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

/* The moment of the check's piece that a frame at `frame_ns` is to show as due. */
double flow_piece_shown_ms(const calibration_flow *flow, int64_t frame_ns);

/* The first beat of the running step after `after_ns`. */
bool flow_beat_after(const calibration_flow *flow, int64_t after_ns, thock_beat *beat);

/* When the next bounce or flash is due; false if none is. Present its frame as near to
 * that as the display allows, then say when it really was. */
bool flow_next_cue(const calibration_flow *flow, int64_t *due_ns);
void flow_cue_presented(calibration_flow *flow, int64_t presented_ns);

/* The profile that it started from, with the findings in it. */
thock_profile flow_profile(const calibration_flow *flow);

/* What the findings were made on. A name, such as "keyboard", may be NULL. */
typedef struct {
    const audio_stream_info *stream;
    const char *display, *input;
} calibration_setup;

/* Saves the findings under `name`, and keeps what else that profile holds. THOCK_NOT_MEASURED if no
 * offset was found, THOCK_SIMULATED for one from the virtual device, and the errors of
 * thock_profile_save. */
thock_status save_calibration(const calibration_flow *flow, const char *name,
                              const calibration_setup *setup, thock_error *error);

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

/* The step goes on by taps alone, and its result gives this reason. */
void flow_do_without_microphone(calibration_flow *flow, notice_id reason, notice_facts facts);

void flow_update(calibration_flow *flow, int64_t now_ns);

/* Takes the next click, if it is due by `until_ns`: at most FLOW_MAX_LOOKAHEAD_MS ahead. */
enum { FLOW_MAX_LOOKAHEAD_MS = 400 };
bool flow_take_click(calibration_flow *flow, int64_t until_ns, flow_click *click);
void flow_click_handed(calibration_flow *flow, int64_t due_ns, int64_t handed_ns);

void flow_hear(calibration_flow *flow, const heard_block *block);

/* Another output is in use: what was found by ear no longer holds. */
void flow_output_changed(calibration_flow *flow);

#endif
