#include "measure/device/pace.h"

#include "calib/support/units.h"

void audio_pace_init(audio_pace *pace, double sample_rate, bool in_lockstep)
{
    pace->sample_rate = sample_rate;
    pace->in_lockstep = in_lockstep;
    thock_stream_clock_init(&pace->clock, sample_rate);
    pace->lines[0].ns_per_frame = pace->clock.ns_per_frame;
    pace->last_xrun_frame = -1;
}

/* Boyer and Moore's majority vote. */
static void count_block_size(audio_pace *pace, size_t frames)
{
    if (pace->block_lead == 0)
        pace->usual_block_frames = frames;
    if (frames == pace->usual_block_frames)
        pace->block_lead++;
    else
        pace->block_lead--;
}

audio_block audio_pace_begin_block(audio_pace *pace, const audio_callback *callback)
{
    int64_t first_frame = pace->frames, now_ns = callback->began_ns;
    thock_stream_clock_update(&pace->clock, first_frame, now_ns, callback->xrun);
    audio_block block = {.first_frame = first_frame,
                         .frames = callback->frames,
                         .began_ns = now_ns,
                         .steady_ns = llround(pace->clock.time_ns),
                         .ns_per_frame = pace->clock.ns_per_frame,
                         .xrun = callback->xrun};

    size_t slot = (pace->latest_line + 1) % AUDIO_PACE_SLOTS;
    pace->lines[slot].frame = first_frame;
    pace->lines[slot].time_ns = block.steady_ns;
    pace->lines[slot].ns_per_frame = block.ns_per_frame;
    pace->latest_line++;

    if (block.xrun) {
        pace->last_xrun_frame = first_frame;
        pace->xruns++;
    }
    pace->shifts = pace->clock.shifts;
    pace->jitter_ns = pace->clock.jitter_ns;
    stream_state state = steadiness_add(&pace->watch, &block, pace->sample_rate, pace->in_lockstep);
    stream_origin origin = steadiness_origin(&pace->watch);
    pace->origin_ns = origin.ns;
    pace->origin_sd_ns = origin.sd_ns;
    pace->state = state;
    count_block_size(pace, block.frames);
    pace->last_callback_ns = now_ns;
    return block;
}

void audio_pace_end_block(audio_pace *pace, size_t frames)
{
    pace->frames += (int64_t)frames;
}

typedef struct {
    int64_t frame, time_ns;
    double ns_per_frame;
} audio_line;

static audio_line latest_line(const audio_pace *pace)
{
    for (;;) {
        size_t latest = pace->latest_line, slot = latest % AUDIO_PACE_SLOTS;
        audio_line line = {pace->lines[slot].frame, pace->lines[slot].time_ns,
                           pace->lines[slot].ns_per_frame};
        if (pace->latest_line - latest < AUDIO_PACE_SLOTS - 1)
            return line;
    }
}

double audio_pace_frame_at(const audio_pace *pace, int64_t time_ns)
{
    audio_line line = latest_line(pace);
    return (double)line.frame + (double)(time_ns - line.time_ns) / line.ns_per_frame;
}

int64_t audio_pace_time_of_ns(const audio_pace *pace, double frame)
{
    audio_line line = latest_line(pace);
    return line.time_ns + llround((frame - (double)line.frame) * line.ns_per_frame);
}
