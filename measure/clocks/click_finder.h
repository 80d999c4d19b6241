/* Finds each click again in the loopback. */
#ifndef MEASURE_CLOCKS_CLICK_FINDER_H
#define MEASURE_CLOCKS_CLICK_FINDER_H

#include "measure/dsp/signal.h"
#include "measure/source/history.h"

/* The clicks that the loop plays in turn. They sound alike, but each has noise of its own, so
 * that with several on their way none is taken for another. */
enum { CLICK_VARIANTS = 96 };

typedef struct {
    double sample_rate;
    thock_signal sounds[CLICK_VARIANTS];
    /* Correlating a click with its filter gives one narrow peak, of height 1. */
    thock_signal filters[CLICK_VARIANTS];
} click_bank;

/* False when memory runs out; the bank is freed all the same. */
bool click_bank_init(click_bank *bank, double sample_rate);
void click_bank_free(click_bank *bank);

/* The path that a run of clicks came by. One click shows its loudest peak, which in a room may be
 * an echo. The sum of several shows how far ahead of that the direct sound is. */
typedef struct {
    double sample_rate;
    thock_signal sum;     /* of the responses, with that peak at 0 */
    int64_t clear_frames; /* ahead of that peak, in which no earlier click sounds */
    size_t clicks;
    double lead_frames; /* of the direct sound */
    double uncertainty_frames;
} click_path;

typedef struct {
    const click_bank *bank;
    stream_history input;
    size_t only_channel; /* from 1; 0: whichever holds the clicks most clearly */

    /* Where the last click's loudest peak was. The next is looked for there first. */
    click_path path;
    size_t channel;
    int64_t delay_frames;
    int64_t last_frame;   /* at which the click before was handed over */
    int64_t missed_frame; /* of the last click that was not there */
} click_finder;

typedef struct {
    enum { SEARCH_WAITING, SEARCH_FOUND, SEARCH_MISSING } outcome;
    double delay_frames, uncertainty_frames; /* of its direct sound */
    /* This click has told more about the path. So many of those found just before it take this
     * uncertainty too, and this much more delay. */
    size_t revised_clicks;
    double revision_frames;
} click_search;

/* False when memory runs out; the finder is freed all the same. */
bool click_finder_init(click_finder *finder, const click_bank *bank, size_t channels);
void click_finder_free(click_finder *finder);

/* Takes the next input, interleaved. */
void click_finder_hear(click_finder *finder, const float *samples, size_t frames);

/* Looks for the click of this variant that was handed to the driver at `frame`, up to 2.2 s later.
 * SEARCH_WAITING asks for more input. */
click_search click_finder_search(click_finder *finder, size_t variant, int64_t frame);

#endif
