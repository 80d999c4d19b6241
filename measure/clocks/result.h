/* Who owns the delay of each click, and of each clock. */
#ifndef MEASURE_CLOCKS_RESULT_H
#define MEASURE_CLOCKS_RESULT_H

#include "calib/support/summary.h"
#include "measure/device/output_share.h"
#include "measure/figure/course.h"
#include "measure/figure/gate.h"

typedef enum {
    GAME_CLOCK_PHYSICS,
    GAME_CLOCK_RENDER,
    GAME_CLOCK_TIMER,
    GAME_CLOCK_AUDIO
} game_clock;
enum { GAME_CLOCK_COUNT = 4 };

/* The loop that stands in for the game. 0 picks the default. */
typedef struct {
    double interval_ms; /* game time between hits; 200, and 350 on screen */
    double fps;         /* 144 */
    double physics_hz;  /* 60 */
    double frame_jitter_ms;
    double time_scale; /* 1 */
    double lookahead_ms;
} game_settings;

typedef enum {
    CLICK_PLANNED,
    CLICK_STARTED, /* the game's share is known, and the loopback is being searched */
    CLICK_HEARD,
    CLICK_MISSING,  /* handed to the driver, and not heard */
    CLICK_DROPPED,  /* the voice pool was full */
    CLICK_CANCELLED /* by a pause; it counts nowhere */
} click_state;

/* A time is NaN until it is known. */
typedef struct {
    game_clock clock;
    click_state state;
    uint64_t voice;
    int64_t due_ns;
    double clock_ms, buffer_ms, game_ms, mix_ms;
    double hardware_ms; /* the round trip */
    double hardware_uncertainty_ms;
    double flash_ms; /* from due to the frame that shows the hit, without the dial */
    double ahead_ms; /* how long before it was due the audio clock scheduled it */
    bool near_xrun;
} clocks_click;

typedef struct {
    game_clock clock;
    size_t scheduled, heard, missing, dropped, near_xrun;
    thock_summary clock_ms, buffer_ms, game_ms, hardware_ms, flash_ms, ahead_ms;
    thock_summary flash_to_click_ms; /* from the flash until the click is handed over */
    double steady_sd_ms;             /* of game_ms, between xruns */
    double hardware_uncertainty_ms;  /* of the median; it covers every click */
    double mix_ms;
} clock_split;

typedef struct {
    audio_stream_info stream;
    game_settings settings;
    clock_split splits[GAME_CLOCK_COUNT]; /* of the clocks that were used */
    size_t split_count;
    clocks_click *clicks;
    size_t click_count;
    delay_course course;          /* of the round trip, over all clicks */
    audio_output_share output_ms; /* NaN when no click was heard, or through a monitor */
    thock_notices notices;
} clocks_result;

const char *game_clock_name(game_clock clock);

/* Splits those of `clicks` that were played on `clock`. False when memory runs out. */
bool clocks_split(const clocks_click *clicks, size_t count, game_clock clock, clock_split *split);

/* Fills in the splits and notices of a result that has its stream, settings and clicks.
 * False when memory runs out. */
bool clocks_conclude(clocks_result *result);

/* The clock of which most clicks were heard. */
const clock_split *clocks_best_heard(const clocks_result *result);

/* The largest SD of the game's share. Tells `notices` if there are too few clicks to bound it. */
gate_evidence clocks_jitter(const clocks_result *result, thock_notices *notices);

void clocks_free_result(clocks_result *result);

#endif
