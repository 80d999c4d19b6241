/* How far the sound is from the picture, in a video or in a running game. Positive is late. */
#ifndef MEASURE_SYNC_SYNC_H
#define MEASURE_SYNC_SYNC_H

#include "calib/support/summary.h"
#include "measure/capture/capture.h"
#include "measure/effect/effect.h"
#include "measure/figure/change.h"
#include "measure/figure/course.h"
#include "measure/figure/gate.h"
#include "measure/picture/picture.h"

enum { SYNC_MAX_TRACKS = 8, SYNC_LEAST_HITS = 6 };

/* Pictures and sound on one timeline, each read forwards. */
typedef struct {
    bool (*read_picture)(void *user, picture_grid *picture); /* false at the end */
    /* Fills `to`, which is silent, with one track in mono. Frame 0 is at time 0. */
    void (*read_sound)(void *user, size_t track, thock_signal to);
    void *user;
    size_t track_count;
    double sample_rates[SYNC_MAX_TRACKS];
    bool is_dated_by_present; /* its pictures are the game's own frames, not a recorder's */
} sync_source;

/* In order: of two outcomes, the later one is reported. */
typedef enum {
    SYNC_SILENT,
    SYNC_UNRELATED,
    SYNC_ONLY_MOVEMENT, /* things move in time with the sound, and none flashes */
    SYNC_UNTIMED,       /* a place flashes with sounds that cannot be timed */
    SYNC_FOUND,
    SYNC_NO_MEMORY
} sync_outcome;

/* One place, and the sound that goes with it. */
typedef struct {
    picture_place place;
    picture_grid frame; /* of one flash */
    size_t track;
    delay_sample *hits; /* in order; the owner frees them */
    size_t hit_count, hit_capacity;
    size_t flash_count; /* timed or not */
    double from_s;      /* the place was watched from then on */
    double frame_ms;    /* the recorder's; 0 for pictures that are dated by their present */
    double period_ms;   /* of a beat that fits as well at each repeat; NaN if there is none */
    double error_ms;    /* systematic, of the sound's start */
    effect_method method;
} sync_pairing;

/* Finds what flashes with what sound, and times each hit, holding a minute at a time. Gives the
 * pairing with the most hits, and the last picture's time. */
sync_outcome sync_search(const sync_source *source, sync_pairing *pairing, double *seconds);

/* The drift and steps of hits that scatter widely, by least squares with one slope for all. */
typedef struct {
    delay_drift drift;
    delay_step steps[DELAY_MAX_STEPS];
    size_t step_count;
    double scatter_ms; /* the SD about those, less what the frames explain */
    bool is_unstable;  /* that is significant, and over a ms */
} sync_trend;

static inline bool sync_is_constant(const sync_trend *trend)
{
    return !trend->step_count && !delay_drifts(trend->drift);
}

/* A recorder's frames slide against the game's, which can look like a drift and steps of up to
 * `frame_ms`. Only more than that counts. Takes four hits or more. False when memory runs out. */
bool sync_find_trend(const delay_sample *hits, size_t count, double frame_ms, sync_trend *trend);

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

/* Completes a result from its search. `error_ms` is how far the source may misplace its sound. */
thock_status sync_judge(sync_outcome outcome, double error_ms, sync_result *result,
                        thock_notices *notices, thock_error *error);

void sync_free(sync_result *result);

/* The figure is the size of the median: that of the worst stretch, if the delay steps or drifts. */
gate_evidence sync_evidence(const sync_result *result);

#endif
