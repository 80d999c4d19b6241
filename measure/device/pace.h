/* A stream's pace in time: kept by its audio thread, and read by any other without a lock. */
#ifndef MEASURE_DEVICE_PACE_H
#define MEASURE_DEVICE_PACE_H

#include "measure/device/backend.h"
#include "measure/device/timing.h"

#include <stdatomic.h>

enum { AUDIO_PACE_SLOTS = 8 };

/* Frames count from the first callback. */
typedef struct {
    double sample_rate;
    bool in_lockstep;

    /* The audio thread's. */
    thock_stream_clock clock;
    steadiness watch;
    size_t block_lead;

    /* A reader takes the latest slot, and so never waits for a writer that was preempted. */
    struct {
        _Atomic int64_t frame, time_ns;
        _Atomic double ns_per_frame;
    } lines[AUDIO_PACE_SLOTS];
    atomic_size_t latest_line;

    _Atomic int64_t frames, last_callback_ns, last_xrun_frame;
    _Atomic double jitter_ns, origin_ns, origin_sd_ns; /* see stream_origin */
    atomic_size_t usual_block_frames;
    atomic_uint xruns, shifts;
    _Atomic stream_state state;
} audio_pace;

/* `pace` comes zeroed. */
void audio_pace_init(audio_pace *pace, double sample_rate, bool in_lockstep);

/* Audio thread. Takes note of a callback, and describes it. */
audio_block audio_pace_begin_block(audio_pace *pace, const audio_callback *callback);

/* Audio thread. Only now do its frames count as done. */
void audio_pace_end_block(audio_pace *pace, size_t frames);

/* For moments near the present. */
double audio_pace_frame_at(const audio_pace *pace, int64_t time_ns);
int64_t audio_pace_time_of_ns(const audio_pace *pace, double frame);

#endif
