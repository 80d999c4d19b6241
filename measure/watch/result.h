/* From a capture to how late the game's sound and picture are. */
#ifndef MEASURE_WATCH_RESULT_H
#define MEASURE_WATCH_RESULT_H

#include "calib/support/summary.h"
#include "measure/capture/capture.h"
#include "measure/device/output_share.h"
#include "measure/effect/effect.h"
#include "measure/figure/change.h"
#include "measure/figure/gate.h"

#include <thock/profile.h>

/* Who owns how much of the time from key to sound. All figures are NaN where unknown. */

typedef enum {
    WATCH_SHARE_NONE, /* none is large enough to be worth changing */
    WATCH_SHARE_FRAME,
    WATCH_SHARE_BUFFER, /* the wait for a block and the queue, which one setting governs */
    WATCH_SHARE_SILENCE,
    WATCH_SHARE_LOGIC, /* the game holds up its picture as well */
    WATCH_SHARE_UNEXPLAINED,
    WATCH_SHARES
} watch_share;

typedef struct {
    thock_summary sound; /* from key to sound */
    double frame_ms, block_ms;
    double queued_ms; /* the mean of what the server says is waiting */
    double silence_ms;
    double picture_ms; /* the median from key to picture */
} watch_facts;

/* Two splits of the median: by stage, and by what a developer would change. */
typedef struct {
    double wait_ms; /* for the next frame, and then for the mixer's next block */
    double queue_ms, silence_ms, rest_ms;
    double by_cure_ms[WATCH_SHARES];
    watch_share first_to_change; /* the largest of those */
} watch_shares;

watch_shares watch_split(const watch_facts *facts);

/* What the output adds after the point at which the capture times a sound. THOCK_NOT_MEASURED for
 * a profile that does not tell. */
thock_status watch_hardware_share(const thock_profile *profile, bool has_counted_reported,
                                  audio_output_share *share, thock_error *error);

/* A mixer starts sounds only where a block starts, so the gaps between them are whole blocks. Gives
 * the block that nearly all the gaps are a multiple of, or NaN. `starts_ms` is in order, with NaN
 * for a sound that was not found, and has at most MAX_CUES. */
double watch_find_block_ms(const double *starts_ms, size_t count);

typedef struct {
    double at_s;
    size_t key;
    double sound_ms, picture_ms; /* NaN where nothing was found */
} watch_answer;

typedef struct {
    watch_answer presses[MAX_CUES];
    size_t press_count;
    thock_summary key_to_sound, key_to_picture, sound_after_picture;

    /* Each bounds the error that all presses share. The first is that of the sound. */
    double uncertainty_ms, picture_uncertainty_ms, after_picture_uncertainty_ms;

    /* The part of the sound's uncertainties and margins that allows for a soft beginning under
     * other sounds. It can only make the sound sooner. */
    double hidden_start_ms;

    /* How far the game's own medians may lie from these: each uncertainty, and the chance in
     * which presses were drawn. */
    double margin_ms, picture_margin_ms, after_picture_margin_ms;
    size_t outliers; /* sounds that come much later than the rest */
    double second_latest_ms;
    bool has_music; /* the game plays other sounds with no key pressed */
    effect_method method;
    double block_ms, frame_ms; /* NaN where unknown */
    watch_shares shares;
} watch_result;

/* `asset` may be NULL. THOCK_NO_SIGNAL and THOCK_AMBIGUOUS say why there is no answer. */
thock_status watch_analyze(const game_capture *capture, const effect_asset *asset,
                           watch_result *result, thock_notices *notices, thock_error *error);

figure_sample watch_sample_of(const watch_result *result);

/* The figure is the median, or the second latest sound if that is an outlier too. */
gate_evidence watch_evidence(const watch_result *result, size_t presses_asked);

/* Reads the first seconds of the sound's own file. One that is silent there is an error. */
thock_status watch_read_asset(const char *path, effect_asset *asset, thock_notices *notices,
                              thock_error *error);

#endif
