/* The one live run, which the loopback, the clocks, the soak and the calibration all use:
 *
 *     live_open; live_wait_until_settled; prepare for live_info's rate; live_begin;
 *     then live_poll and live_read every few ms; live_close.
 *
 * Until it has settled it plays silence, and is opened anew as often as it needs a larger buffer.
 * Output and input frames then share one count, from 0 at the first block that is rendered. A sound
 * written at frame N and read at frame M has a round trip of M - N.
 *
 * A run has one of four endings, which every call that can meet them returns alike:
 *     THOCK_OK           done: its owner closed it
 *     THOCK_CANCELLED    interrupted, by Ctrl-C or its `cancelled` flag
 *     THOCK_DEVICE_LOST  lost: a device or its server has gone
 *     THOCK_NOT_READY    it would not run steadily, so no figure may be taken from it
 *
 * No call hangs. One thread opens, polls and closes it, and one reads it. */
#ifndef MEASURE_DEVICE_LIVE_H
#define MEASURE_DEVICE_LIVE_H

#include "measure/device/stream.h"

#include <stdatomic.h>

typedef struct {
    audio_route route;
    audio_input_need input;
    audio_render *render;
    void *user;
    const atomic_bool *cancelled; /* may be NULL */
    /* For a run that is there to find underruns: a buffer that the route names is kept, and the run
     * goes on however often it runs dry. */
    bool seeks_underruns;
    bool ordinary_priority; /* do not ask for real-time priority */
    /* Runs on the audio thread before its first block. May be NULL. */
    void (*prepare_thread)(void *user);
} live_config;

typedef struct live_run live_run;

/* Copies the route. `notices` may be NULL, or must last as long as the run, which adds
 * `rate_changed`, `buffer_raised`, `buffer_ignored`, `host_changed`, `headset_microphone` and
 * `monitor_input`. */
thock_status live_open(const live_config *config, live_run **run, thock_notices *notices,
                       thock_error *error);

/* After this, `render` is not called again. Takes NULL. */
void live_close(live_run *run);

/* Call it every few tens of ms. It is quick, unless it has to open the stream anew. */
thock_status live_poll(live_run *run, thock_error *error);

bool live_has_settled(const live_run *run);
thock_status live_wait_until_settled(live_run *run, thock_error *error);

/* Once it has settled. Returns when the first block has been rendered, or the run has ended. */
thock_status live_begin(live_run *run, thock_error *error);

/* THOCK_BAD_ARGUMENT if the input has no such channel. They count from 1, and 0 is any. */
thock_status live_check_channel(const live_run *run, size_t channel, thock_error *error);

audio_stream_info live_info(const live_run *run);
bool live_has_realtime(const live_run *run);

/* The buffer with which to open the same route again: the one that worked or, if the run ended
 * for running dry, a larger one. */
double live_next_buffer_ms(const live_run *run);

/* The rest are for any thread, once it has begun. */
audio_progress live_progress(const live_run *run);

/* Takes up to `max_frames` of input, interleaved, in order from frame 0, without waiting. It never
 * runs ahead of what has been rendered. Input left unread for AUDIO_CAPTURE_SECONDS is lost: it
 * reads as silence and counts as an xrun, so that the count of frames stays true. */
size_t live_read(live_run *run, float *samples, size_t max_frames);

/* When a frame near the present was, or will be, handed to the driver; and the reverse. */
int64_t live_time_of_frame_ns(const live_run *run, double frame);
double live_frame_at(const live_run *run, int64_t time_ns);

#endif
