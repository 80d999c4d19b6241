/* Draws a frame ahead of its time and presents it on time, reading input all the while. SDL
 * stamps an event only when it is pumped, so no wait and no piece of work here is long.
 * Time and the window are passed in, so that it can be tested with neither. */
#ifndef UI_SCREEN_WINDOW_FRAME_LOOP_H
#define UI_SCREEN_WINDOW_FRAME_LOOP_H

#include "ui/screen/window/pacer.h"

typedef struct {
    int64_t (*now_ns)(void *context);
    void (*sleep_until)(void *context, int64_t wake_ns);
    /* Reads the waiting input, dated `stamp_ns`, and does the work that is due. */
    void (*serve)(void *context, int64_t stamp_ns);
    /* Decides what the frame that appears at `frame_ns` shows. */
    void (*compose)(void *context, int64_t frame_ns);
    /* Paints a little of it. False when it is complete. */
    bool (*paint)(void *context);
    void (*present)(void *context);
} frame_host;

typedef struct {
    const frame_host *host;
    void *context;
    pacer pace;
    int64_t served_ns;
    int64_t drawing_ns; /* what recent frames took to draw */
} frame_loop;

void frame_loop_start(frame_loop *loop, const frame_host *host, void *context, pacer pace);

/* Sleeps for `longest_ns` at most, then serves. */
void frame_loop_idle(frame_loop *loop, int64_t longest_ns);

/* Waits about 1 ms and returns false, or, if it is time to start on the next frame, shows it and
 * returns true; loop->pace.last_ns is then when it appears. See the pacer for `moment_ns`.
 * When the pacer needs its queue test, a step takes some 10 refreshes and returns false. */
bool frame_loop_step(frame_loop *loop, int64_t moment_ns);

#endif
