#include "measure/device/pace.h"

#include "calib/support/units.h"

/* A stream has settled after this long without an xrun or a gap; or, if it never manages that,
 * once it has had its chance. */
static const int64_t CALM_NS = 100 * NS_PER_MS, PATIENCE_NS = 3500 * NS_PER_MS;
static const int64_t GAP_NS = 100 * NS_PER_MS;

void audio_pace_init(audio_pace *pace, double sample_rate)
{
    thock_stream_clock_init(&pace->clock, sample_rate);
    pace->lines[0].ns_per_frame = pace->clock.ns_per_frame;
    pace->last_xrun_frame = -1;
}

static void watch_settling(audio_pace *pace, const audio_block *block)
{
    double last_block_ns = (double)pace->last_block_frames * block->ns_per_frame;
    bool gap = block->began_ns - pace->last_callback_ns > GAP_NS + llround(2 * last_block_ns);
    if (block->first_frame == 0)
        pace->first_ns = block->began_ns;
    if (block->first_frame == 0 || block->xrun || gap) {
        pace->calm_since_ns = block->began_ns;
        pace->calm_since_frame = block->first_frame;
    }
    /* By both counts, since a server fills its buffer in one burst. */
    double calm_sound_ns =
        (double)(block->first_frame - pace->calm_since_frame) * block->ns_per_frame;
    if ((block->began_ns - pace->calm_since_ns >= CALM_NS && calm_sound_ns >= (double)CALM_NS) ||
        block->began_ns - pace->first_ns >= PATIENCE_NS)
        pace->settled = true;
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
    pace->last_block_frames = frames;
}

audio_block audio_pace_begin_block(audio_pace *pace, size_t frames, int64_t now_ns, bool xrun)
{
    int64_t first_frame = pace->frames;
    thock_stream_clock_update(&pace->clock, first_frame, now_ns, xrun);
    audio_block block = {.first_frame = first_frame,
                         .frames = frames,
                         .began_ns = now_ns,
                         .steady_ns = llround(pace->clock.time_ns),
                         .ns_per_frame = pace->clock.ns_per_frame,
                         .xrun = xrun};

    size_t slot = (pace->latest_line + 1) % AUDIO_PACE_SLOTS;
    pace->lines[slot].frame = first_frame;
    pace->lines[slot].time_ns = block.steady_ns;
    pace->lines[slot].ns_per_frame = block.ns_per_frame;
    pace->latest_line++;

    if (xrun) {
        pace->last_xrun_frame = first_frame;
        pace->xruns++;
    }
    pace->shifts = pace->clock.shifts;
    pace->jitter_ns = pace->clock.jitter_ns;
    watch_settling(pace, &block);
    count_block_size(pace, frames);
    pace->last_callback_ns = now_ns;
    return block;
}

void audio_pace_end_block(audio_pace *pace, size_t frames)
{
    pace->frames += (int64_t)frames;
}

audio_line audio_pace_line(const audio_pace *pace)
{
    for (;;) {
        size_t latest = pace->latest_line, slot = latest % AUDIO_PACE_SLOTS;
        audio_line line = {pace->lines[slot].frame, pace->lines[slot].time_ns,
                           pace->lines[slot].ns_per_frame};
        if (pace->latest_line - latest < AUDIO_PACE_SLOTS - 1)
            return line;
    }
}

audio_progress audio_pace_progress(const audio_pace *pace)
{
    audio_progress progress = {.settled = pace->settled};
    progress.frames = pace->frames;
    progress.xruns = pace->xruns;
    progress.last_xrun_frame = pace->last_xrun_frame;
    progress.shifts = pace->shifts;
    progress.jitter_ms = pace->jitter_ns / (double)NS_PER_MS;
    return progress;
}
