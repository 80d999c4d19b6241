/* A stream's pace in time: kept by the audio thread, and read by any other without a lock. */
#ifndef MEASURE_DEVICE_PACE_H
#define MEASURE_DEVICE_PACE_H

#include "measure/device/stream.h"
#include "measure/device/stream_clock.h"

#include <stdatomic.h>

enum { AUDIO_PACE_SLOTS = 8 };

typedef struct {
    int64_t frame, time_ns;
    double ns_per_frame;
} audio_line;

typedef struct {
    /* The audio thread's. */
    thock_stream_clock clock;
    int64_t first_ns, calm_since_ns, calm_since_frame;
    size_t last_block_frames, block_lead;

    /* A reader takes the latest slot, and so never waits for a writer that was preempted. */
    struct {
        _Atomic int64_t frame, time_ns;
        _Atomic double ns_per_frame;
    } lines[AUDIO_PACE_SLOTS];
    atomic_size_t latest_line;

    _Atomic int64_t frames, last_callback_ns, last_xrun_frame;
    _Atomic double jitter_ns;
    atomic_size_t usual_block_frames;
    atomic_uint xruns, shifts;
    atomic_bool settled;
} audio_pace;

/* `pace` comes zeroed. */
void audio_pace_init(audio_pace *pace, double sample_rate);

/* Audio thread. Takes note of a callback, and describes it. */
audio_block audio_pace_begin_block(audio_pace *pace, size_t frames, int64_t now_ns, bool xrun);

/* Audio thread. Only now do its frames count as rendered. */
void audio_pace_end_block(audio_pace *pace, size_t frames);

audio_line audio_pace_line(const audio_pace *pace);
audio_progress audio_pace_progress(const audio_pace *pace);

#endif
