/* What was seen of a running game: its sound, its pictures and the key presses. It stays in
 * memory. Times are on the system's monotonic clock. */
#ifndef MEASURE_WATCH_COMMON_CAPTURE_H
#define MEASURE_WATCH_COMMON_CAPTURE_H

#include "measure/dsp/signal.h"

enum {
    WATCH_MIN_PRESSES = 8,
    WATCH_MAX_PRESSES = 200,
    WATCH_MAX_KEYS = 8,
    WATCH_MAX_SECONDS = 300,
    WATCH_NAME_BYTES = 256,
    WATCH_COLUMNS = 64,
    WATCH_ROWS = 48,
    WATCH_CELLS = WATCH_COLUMNS * WATCH_ROWS
};

typedef struct {
    double at_s;
    double held_ms; /* NaN when it is not known */
    size_t key;     /* its place among the keys that were named */
} watch_press;

/* The sound server's word on when a frame of the recording left its mixer. */
typedef struct {
    double frame, at_s;
} watch_stamp;

typedef enum {
    WATCH_STAMPS_CENTRED, /* they scatter about the truth */
    WATCH_STAMPS_BY_BLOCK /* each is dated when asked for, and names the end of the block then
                             playing */
} watch_stamp_kind;

/* The window's brightness, in a grid too coarse to read. */
typedef struct {
    double at_s;
    uint8_t cells[WATCH_CELLS];
} watch_picture;

typedef struct {
    double *items;
    size_t count, capacity;
} watch_series;

/* {0} is empty. */
typedef struct {
    char window[WATCH_NAME_BYTES], output[WATCH_NAME_BYTES], server[WATCH_NAME_BYTES];
    double reach_ms; /* how long after a press its answer is sought; the next comes later */
    watch_press presses[WATCH_MAX_PRESSES];
    size_t press_count;

    double sample_rate;
    thock_signal sound; /* mono, from frame 0 */
    size_t sound_capacity;
    watch_stamp *stamps;
    size_t stamp_count, stamp_capacity;
    watch_stamp_kind stamp_kind;
    double stamp_doubt_ms;            /* what this system's stamps may all be out by */
    bool stamps_count_output_latency; /* the part that the output admits to */
    watch_series queues_ms; /* readings of how much of the game's sound waits to be played */

    watch_picture *pictures; /* each differs from the one before */
    size_t picture_count, picture_capacity;
    watch_series presents_s; /* every frame that the game presented, changed or not */
    double picture_gap_ms;   /* the least time between two looks at the window */

    bool out_of_memory; /* something could not be added */
} watch_capture;

/* 32 bits a pixel, with blue in the lowest byte. */
typedef struct {
    const uint32_t *pixels;
    size_t width, height, row_pixels;
} watch_image;

/* `samples` may be NULL for silence. */
void watch_add_sound(watch_capture *capture, const float *samples, size_t frames);
void watch_add_stamp(watch_capture *capture, watch_stamp stamp);
void watch_add_image(watch_capture *capture, double at_s, watch_image image);
void watch_add_to_series(watch_capture *capture, watch_series *series, double value);

/* A press that someone else made. It is left out if it comes too soon after `previous_s`, the
 * press before it, for their answers to be told apart. */
void watch_add_press_by_hand(watch_capture *capture, size_t key, double at_s, double previous_s);

void watch_capture_free(watch_capture *capture);

#endif
