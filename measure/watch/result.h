/* From a capture to how late the game's sound and picture are. */
#ifndef MEASURE_WATCH_RESULT_H
#define MEASURE_WATCH_RESULT_H

#include "measure/capture/capture.h"
#include "measure/effect/search.h"
#include "measure/figure/change.h"
#include "measure/figure/gate.h"
#include "measure/watch/shares.h"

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

#endif
