/* How far the sound is from the picture, in a video or in a running game. Positive is late. */
#ifndef MEASURE_SYNC_SYNC_H
#define MEASURE_SYNC_SYNC_H

#include "calib/support/summary.h"
#include "measure/capture/capture.h"
#include "measure/figure/change.h"
#include "measure/figure/gate.h"
#include "measure/sync/search.h"
#include "measure/sync/trend.h"

typedef struct {
    sync_pairing pairing;
    sync_trend trend;
    thock_summary summary; /* of the hits, in ms */
    figure_sample sample;  /* likewise; its uncertainty is the error that all hits share */
    double uncertainty_ms; /* of the median: that error, and the hits' scatter */
    double seconds;
    double undated_s; /* of those, in which the sound server lost time */
    double aspect;    /* the picture's width over its height; NaN if it is not known */
    size_t track_count;
    bool is_live;
} sync_result;

/* `total_s` is NaN where the file does not say. False stops the work. */
typedef bool sync_progress(void *user, double done_s, double total_s);

/* `progress` may be NULL. THOCK_NO_SIGNAL and THOCK_AMBIGUOUS say why there is no answer, and a
 * stop is THOCK_CANCELLED. Free the result whether these fail or not. */
thock_status sync_video(const char *path, sync_progress *progress, void *user, sync_result *result,
                        thock_notices *notices, thock_error *error);
thock_status sync_capture(const game_capture *capture, sync_result *result, thock_notices *notices,
                          thock_error *error);

/* Completes a result from its search. `doubt_ms` is how far the source may misplace its sound. */
thock_status sync_judge(sync_outcome outcome, double doubt_ms, sync_result *result,
                        thock_notices *notices, thock_error *error);

void sync_free(sync_result *result);

/* The figure is the size of the median: that of the worst stretch, if the delay steps or drifts. */
gate_evidence sync_evidence(const sync_result *result);

#endif
