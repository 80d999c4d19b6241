/* What was seen of a running game: its sound, its pictures and the key presses. It stays in
 * memory. Times are on the system's monotonic clock. */
#ifndef MEASURE_CAPTURE_CAPTURE_H
#define MEASURE_CAPTURE_CAPTURE_H

#include "calib/support/error.h"
#include "measure/dsp/signal.h"
#include "measure/figure/agreement.h"
#include "measure/picture/picture.h"

enum {
    CAPTURE_MIN_PRESSES = 8,
    CAPTURE_MAX_KEYS = 8,
    CAPTURE_MAX_SECONDS = 300,
    CAPTURE_NAME_BYTES = 256
};

typedef struct {
    double at_s;
    double held_ms; /* NaN when it is not known */
    size_t key;     /* its place among the keys that were named */
} capture_press;

/* A timestamp from the sound server: when a frame of the recording left its mixer. */
typedef struct {
    double frame, at_s;
} capture_stamp;

typedef enum {
    STAMPS_CENTRED, /* they scatter about the truth */
    STAMPS_BY_BLOCK /* dated when asked for; its frame is the end of the current block */
} capture_stamp_kind;

typedef struct {
    double *items;
    size_t count, capacity;
} capture_series;

/* {0} is empty. */
typedef struct {
    char window[CAPTURE_NAME_BYTES], output[CAPTURE_NAME_BYTES], server[CAPTURE_NAME_BYTES];
    double reach_ms; /* how long after a press its answer is sought; the next comes later */
    capture_press presses[MAX_CUES];
    size_t press_count;

    double sample_rate;
    thock_signal sound; /* mono, from frame 0 */
    size_t sound_capacity;
    capture_stamp *stamps;
    size_t stamp_count, stamp_capacity;
    capture_stamp_kind stamp_kind;
    double stamp_error_ms;            /* the systematic error of this system's stamps */
    bool has_lost_time;               /* some presses could not be dated, and were made again */
    bool stamps_count_output_latency; /* the part that the output reports */
    capture_series queues_ms; /* readings of how much of the game's sound waits to be played */

    picture_grid *pictures; /* each differs from the one before */
    size_t picture_count, picture_capacity;
    capture_series presents_s; /* every frame that the game presented, changed or not */
    double picture_gap_ms;     /* the least time between two readings of the window */
    double picture_error_ms;   /* how long before its date a picture may have been presented */

    bool out_of_memory; /* something could not be added */
} game_capture;

/* `samples` may be NULL for silence. */
void capture_add_sound(game_capture *capture, const float *samples, size_t frames);
void capture_add_stamp(game_capture *capture, capture_stamp stamp);
void capture_add_image(game_capture *capture, double at_s, picture_image image);
void capture_add_to_series(game_capture *capture, capture_series *series, double value);

/* A press that someone else made. It is left out if it comes too soon after `previous_s`, the
 * press before it, for their answers to be told apart. */
void capture_add_press_by_hand(game_capture *capture, size_t key, double at_s, double previous_s);

/* The readings of a screen that a compositor draws, which give the pictures' systematic error. */
typedef struct {
    double refresh_hz; /* 1 or less: not known */
    double presents, refreshes;
    double copies, copying_s, first_copy_s;
} capture_screen_stats;

/* A picture that has the time of its present, and covers so many of the screen's presents. */
void capture_note_present(game_capture *capture, capture_screen_stats *stats, size_t presents);

/* A picture that was copied at some time within a span, and has the time of its end. */
void capture_note_copy(game_capture *capture, capture_screen_stats *stats, double began_s,
                       double ended_s);

/* The time between the game's frames. NaN unless it draws at a steady rate. */
double capture_frame_ms(const game_capture *capture);

/* The systematic error of the pictures' times, in a game with such frames. */
double capture_picture_error_ms(const game_capture *capture, double frame_ms);

void capture_free(game_capture *capture);

/* From the recording's frames to the monotonic clock. The two run at slightly different rates, and
 * the server may lose a block, so each moment is placed by the stamps around it. */

#define CAPTURE_LOST_TIME                                                                         \
    "The sound server kept losing time, so its recording cannot be dated. Close other programs, " \
    "and try again."

typedef struct {
    double frames_per_s; /* by the monotonic clock */
    double error_ms;     /* of the least steady moment that was placed */
    double block_ms;     /* the server's; 0 unless its stamps come by block */
} capture_timeline;

/* Gives the frame that left the mixer at each of `moments_s`. It is NaN where the stamps before and
 * after disagree or scatter widely, or the recording does not cover the capture's reach from there.
 * False when memory runs out. */
bool capture_place_moments(const game_capture *capture, const double *moments_s, size_t count,
                           double *frames, capture_timeline *timeline);

#endif
