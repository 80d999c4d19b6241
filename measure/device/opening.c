/* The audio callbacks, and what other threads read of them. The callbacks publish through atomics
 * alone. With two streams, the reader lines the input up with the output by their clocks. */
#include "measure/device/opening.h"

#include "calib/os/clock.h"
#include "calib/support/units.h"
#include "measure/device/input_queue.h"
#include "measure/device/timing.h"
#include "measure/figure/course.h"
#include "measure/os/system.h"

#include <stdlib.h>
#include <string.h>

/* PulseAudio may stall for 2 s at the start, and then run well. */
static const int64_t STALL_NS = 3 * NS_PER_S, SILENT_NS = 150 * NS_PER_MS;
static const double MEAN_MEMORY_MS = 200, POLL_MS = 1;
/* After a discontinuity, two streams are lined up again once their clocks have had this long. */
static const int64_t LEAST_HOLD_NS = 450 * NS_PER_MS, LONGEST_HOLD_NS = 1500 * NS_PER_MS;

enum { NOT_YET = -1, PLAYED_CHANNELS = 2, LINE_SLOTS = 8 };

/* The output, or the input. Its frames count from its first callback. With one stream, the input
 * keeps only its reported latency here. */
typedef struct {
    double sample_rate;
    bool in_lockstep;

    /* The audio thread's. */
    thock_stream_clock clock;
    steadiness watch;
    size_t block_votes;

    /* Copies of the clock's line. A reader takes the latest, and so never waits for a writer that
     * was preempted. */
    struct {
        _Atomic int64_t frame, time_ns;
        _Atomic double ns_per_frame;
    } lines[LINE_SLOTS];
    atomic_size_t latest_line;

    _Atomic int64_t frames, last_callback_ns, last_xrun_frame;
    _Atomic int64_t first_frame;                       /* at which the sound began */
    _Atomic double jitter_ns, origin_ns, origin_sd_ns; /* see stream_origin */
    _Atomic double callback_ms;                        /* how long one takes, as a running mean */
    atomic_size_t usual_block_frames;
    atomic_uint xruns, shifts;
    _Atomic stream_state state;
    steady_figure reported_ms, queued_ms;
    atomic_bool is_busy;
} stream_end;

struct audio_opening {
    audio_backend *backend;
    live_config config;
    bool has_two_streams;
    size_t output_channels;
    int64_t started_ns;
    stream_end output, input;
    input_queue *queue;
    atomic_bool begun, closing, has_realtime;
    atomic_uint early_xruns; /* before the sound began */

    /* The reader's, with two streams. */
    unsigned shifts, input_xruns;         /* those that the alignment allows for */
    int64_t held_at_frame, held_since_ns; /* 0 unless the input waits to be lined up again */
    _Atomic double alignment_ms;          /* 0 until it has been lined up */
    int64_t frames_read;
    _Atomic int64_t realigned_frame;
    atomic_uint realignments;

    /* The output's audio thread's. */
    bool lost_input;
    float mono[AUDIO_MAX_BLOCK_FRAMES];
};

static void note_callback(stream_end *end, const audio_callback *callback)
{
    double block_ms = ms_from_frames((double)callback->frames, end->sample_rate);
    steady_figure_add(&end->reported_ms, callback->reported_ms, block_ms, callback->xrun);
    steady_figure_add(&end->queued_ms, callback->queued_ms, block_ms, callback->xrun);
    double weight = block_ms / (block_ms + MEAN_MEMORY_MS);
    end->callback_ms = end->callback_ms + (callback->last_took_ms - end->callback_ms) * weight;
}

/* Boyer and Moore's majority vote. */
static void count_block_size(stream_end *end, size_t frames)
{
    if (end->block_votes == 0)
        end->usual_block_frames = frames;
    if (frames == end->usual_block_frames)
        end->block_votes++;
    else
        end->block_votes--;
}

/* Updates and publishes the clock state. The caller adds to `frames` once the block is done. */
static audio_block begin_block(stream_end *end, const audio_callback *callback)
{
    thock_stream_clock_update(&end->clock, end->frames, callback->began_ns, callback->xrun);
    audio_block block = {.first_frame = end->frames,
                         .frames = callback->frames,
                         .began_ns = callback->began_ns,
                         .steady_ns = llround(end->clock.time_ns),
                         .ns_per_frame = end->clock.ns_per_frame,
                         .xrun = callback->xrun};

    size_t slot = (end->latest_line + 1) % LINE_SLOTS;
    end->lines[slot].frame = block.first_frame;
    end->lines[slot].time_ns = block.steady_ns;
    end->lines[slot].ns_per_frame = block.ns_per_frame;
    end->latest_line++;

    if (block.xrun) {
        end->last_xrun_frame = block.first_frame;
        end->xruns++;
    }
    end->shifts = end->clock.shifts;
    end->jitter_ns = end->clock.jitter_ns;
    stream_state state = steadiness_add(&end->watch, &block, end->sample_rate, end->in_lockstep);
    stream_origin origin = steadiness_origin(&end->watch);
    end->origin_ns = origin.ns;
    end->origin_sd_ns = origin.sd_ns;
    end->state = state;
    count_block_size(end, block.frames);
    end->last_callback_ns = block.began_ns;
    return block;
}

static bool has_begun(const audio_opening *opening, stream_end *end)
{
    if (end->first_frame == NOT_YET && opening->begun)
        end->first_frame = end->frames;
    return end->first_frame != NOT_YET;
}

static void hear_apart(audio_opening *opening, const float *input, audio_callback callback)
{
    stream_end *end = &opening->input;
    if (end->frames == 0 && !opening->config.ordinary_priority)
        (void)thock_os_request_realtime();
    if (has_begun(opening, end))
        callback.xrun |= !input_queue_write(opening->queue, input, callback.frames);
    (void)begin_block(end, &callback);
    end->frames += (int64_t)callback.frames;
}

static void hear(void *user, const float *input, const audio_callback *callback)
{
    audio_opening *opening = user;
    opening->input.is_busy = true;
    if (!opening->closing && callback->frames > 0) {
        note_callback(&opening->input, callback);
        if (opening->has_two_streams)
            hear_apart(opening, input, *callback);
        else if (has_begun(opening, &opening->output))
            opening->lost_input = !input_queue_write(opening->queue, input, callback->frames);
    }
    opening->input.is_busy = false;
}

/* A block beyond AUDIO_MAX_BLOCK_FRAMES is rendered in parts. */
static void render(audio_opening *opening, audio_block part, float *output)
{
    size_t played_channels = min_size(opening->output_channels, PLAYED_CHANNELS);
    part.first_frame -= opening->output.first_frame;
    for (size_t left = part.frames; left > 0; left -= part.frames) {
        part.frames = min_size(left, AUDIO_MAX_BLOCK_FRAMES);
        memset(opening->mono, 0, part.frames * sizeof(float));
        opening->config.render(opening->config.user, &part, opening->mono);
        for (size_t i = 0; i < part.frames; i++, output += opening->output_channels)
            for (size_t channel = 0; channel < played_channels; channel++)
                output[channel] = opening->mono[i];

        int64_t part_ns = llround((double)part.frames * part.ns_per_frame);
        part.first_frame += (int64_t)part.frames;
        part.began_ns += part_ns;
        part.steady_ns += part_ns;
        part.xrun = false;
    }
}

static void play_block(audio_opening *opening, float *output, audio_callback callback)
{
    stream_end *end = &opening->output;
    if (end->frames == 0) {
        opening->has_realtime = !opening->config.ordinary_priority && thock_os_request_realtime();
        if (opening->config.prepare_thread)
            opening->config.prepare_thread(opening->config.user);
    }
    /* In one stream the input has decided already, so that both begin on the same block. */
    bool input_decides = opening->queue && !opening->has_two_streams;
    bool is_playing = input_decides ? end->first_frame != NOT_YET : has_begun(opening, end);
    callback.xrun |= opening->lost_input;
    note_callback(end, &callback);
    audio_block block = begin_block(end, &callback);
    if (is_playing)
        render(opening, block, output);
    else
        opening->early_xruns = end->xruns;
    end->frames += (int64_t)callback.frames;
}

static void play(void *user, float *output, const audio_callback *callback)
{
    audio_opening *opening = user;
    opening->output.is_busy = true;
    memset(output, 0, callback->frames * opening->output_channels * sizeof *output);
    if (!opening->closing && callback->frames > 0)
        play_block(opening, output, *callback);
    opening->output.is_busy = false;
}

static void init_end(stream_end *end, double sample_rate, bool in_lockstep)
{
    end->sample_rate = sample_rate;
    end->in_lockstep = in_lockstep;
    thock_stream_clock_init(&end->clock, sample_rate);
    end->lines[0].ns_per_frame = end->clock.ns_per_frame;
    end->first_frame = end->last_xrun_frame = NOT_YET;
}

thock_status opening_start(audio_backend *backend, const live_config *config,
                           audio_opening **opening, thock_error *error)
{
    audio_opening *made = *opening = calloc(1, sizeof *made);
    if (!made) {
        (void)backend->close(backend);
        return THOCK_OUT_OF_MEMORY(error);
    }
    const audio_stream_info *info = &backend->info;
    made->backend = backend;
    made->config = *config;
    made->has_two_streams = backend->input_rate > 0;
    made->output_channels = backend->channels[AUDIO_OUTPUT];
    made->realigned_frame = NOT_YET;
    double input_rate = made->has_two_streams ? backend->input_rate : info->sample_rate;
    init_end(&made->output, info->sample_rate, info->in_lockstep);
    init_end(&made->input, input_rate, false);
    if (info->input_channels > 0)
        made->queue = input_queue_create((input_format){
            backend->channels[AUDIO_INPUT], info->input_channels, input_rate, info->sample_rate});
    thock_status status;
    if (info->input_channels > 0 && !made->queue)
        status = THOCK_OUT_OF_MEMORY(error);
    else
        status = backend->start(backend, (audio_client){hear, play, made}, error);
    made->started_ns = thock_now_ns();
    if (status != THOCK_OK) {
        opening_close(made);
        *opening = NULL;
    }
    return status;
}

void opening_close(audio_opening *opening)
{
    if (!opening)
        return;
    opening->closing = true;
    while (opening->output.is_busy || opening->input.is_busy)
        thock_os_sleep_ms(POLL_MS);
    input_queue_destroy(opening->queue);
    if (opening->backend->close(opening->backend))
        free(opening);
}

static int64_t silence_ns(const audio_opening *opening, const stream_end *end)
{
    int64_t last_ns = end->last_callback_ns;
    return thock_now_ns() - (last_ns ? last_ns : opening->started_ns);
}

thock_status opening_check(audio_opening *opening, thock_error *error)
{
    int64_t output_ns = silence_ns(opening, &opening->output);
    int64_t input_ns = opening->has_two_streams ? silence_ns(opening, &opening->input) : 0;
    int64_t longest_ns = output_ns > input_ns ? output_ns : input_ns;
    audio_silence silence = longest_ns > STALL_NS    ? SILENCE_STALL
                            : longest_ns > SILENT_NS ? SILENCE_PAUSE
                                                     : SILENCE_NONE;
    audio_backend *backend = opening->backend;
    thock_status status = backend->check ? backend->check(backend, silence, error) : THOCK_OK;
    if (status != THOCK_OK || silence != SILENCE_STALL)
        return status;
    return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                      "\"%s\" has not responded for %.0f s. Check that it is plugged in and "
                      "switched on, and try again.",
                      output_ns > STALL_NS ? backend->info.output : backend->info.input,
                      s_from_ns(STALL_NS));
}

stream_state opening_state(const audio_opening *opening)
{
    stream_state output = opening->output.state;
    stream_state input = opening->has_two_streams ? opening->input.state : output;
    if (output == STREAM_RUNNING_DRY || input == STREAM_RUNNING_DRY)
        return STREAM_RUNNING_DRY;
    return output == input ? output : STREAM_UNSETTLED;
}

bool opening_has_realtime(const audio_opening *opening)
{
    return opening->has_realtime;
}

void opening_begin(audio_opening *opening)
{
    steady_figure_forget_start(&opening->output.reported_ms);
    steady_figure_forget_start(&opening->output.queued_ms);
    steady_figure_forget_start(&opening->input.reported_ms);
    opening->begun = true;
}

audio_stream_info opening_info(const audio_opening *opening)
{
    audio_stream_info info = opening->backend->info;
    info.buffer_frames = opening->output.usual_block_frames;
    double scatter_ms, output_ms = steady_figure_read(&opening->output.reported_ms, &scatter_ms);
    double input_ms = steady_figure_read(&opening->input.reported_ms, NULL);
    if (!isnan(output_ms))
        info.reported_output_ms = output_ms;
    if (!isnan(input_ms))
        info.reported_input_ms = input_ms;
    /* Outside lockstep, the callbacks may fall anywhere in a block at the next start. */
    double phase_ms =
        info.in_lockstep ? 0 : ms_from_frames((double)info.buffer_frames, info.sample_rate) / 2;
    info.reported_output_uncertainty_ms = fmax(scatter_ms, 0) + phase_ms;
    /* A stream that waits for its input does not keep its buffer full. */
    info.queue_ms = fmin(fmin(info.queue_ms, info.reported_output_ms),
                         steady_figure_read(&opening->output.queued_ms, NULL));
    info.alignment_ms = opening->alignment_ms;
    if (!info.in_lockstep)
        info.unevenness_ms = opening->output.jitter_ns / (double)NS_PER_MS;
    return info;
}

audio_progress opening_progress(const audio_opening *opening)
{
    const stream_end *output = &opening->output;
    audio_progress progress = {.last_xrun_frame = NOT_YET,
                               .shifts = output->shifts,
                               .jitter_ms = output->jitter_ns / (double)NS_PER_MS};
    int64_t first_frame = opening->output.first_frame;
    if (first_frame == NOT_YET)
        return progress;
    progress.frames = output->frames - first_frame;
    progress.xruns = output->xruns - opening->early_xruns + opening->realignments;
    int64_t flagged = output->last_xrun_frame - first_frame, realigned = opening->realigned_frame;
    progress.last_xrun_frame = flagged > realigned ? flagged : realigned;
    return progress;
}

static double began_at_ms(const stream_end *end)
{
    return end->origin_ns / (double)NS_PER_MS +
           ms_from_frames((double)end->first_frame, end->sample_rate);
}

static void align(audio_opening *opening)
{
    const stream_end *input = &opening->input, *output = &opening->output;
    double rate = output->sample_rate;
    /* Three windows give the SD of their mean poorly, so that of one window is used. */
    double uncertainty_ms =
        ms_from_frames(1, rate) + DELAY_COVERAGE_SIGMAS *
                                      hypot(input->origin_sd_ns, output->origin_sd_ns) /
                                      (double)NS_PER_MS;
    bool is_first = opening->alignment_ms == 0;
    double later_ms = began_at_ms(input) - began_at_ms(output);
    bool moved = input_queue_align(opening->queue, frames_from_ms(later_ms, rate),
                                   is_first ? 0 : frames_from_ms(uncertainty_ms, rate));
    /* On one thread or core, one callback waits for the other every time. No scatter shows that. */
    double waited_ms = fmax(input->callback_ms, output->callback_ms);
    if (is_first || moved)
        opening->alignment_ms = fmax(opening->alignment_ms, uncertainty_ms + waited_ms);
    if (!is_first && (moved || input->xruns != opening->input_xruns)) {
        opening->realigned_frame = opening->held_at_frame;
        opening->realignments++;
    }
    opening->input_xruns = input->xruns;
}

/* A stream's frames count time only between discontinuities. So two streams are lined up at the
 * start, and after each one the input is held back until they can be lined up again. */
static bool is_aligned(audio_opening *opening)
{
    const stream_end *input = &opening->input, *output = &opening->output;
    if (input->first_frame == NOT_YET || output->first_frame == NOT_YET)
        return false;
    unsigned shifts = input->shifts + output->shifts;
    bool is_first = opening->alignment_ms == 0, is_steady = opening_state(opening) == STREAM_STEADY;
    int64_t now_ns = output->last_callback_ns;
    if (!opening->held_since_ns && (!is_steady || (!is_first && shifts != opening->shifts))) {
        opening->held_since_ns = now_ns;
        opening->held_at_frame = opening_progress(opening).frames;
    }
    if (opening->held_since_ns &&
        now_ns - opening->held_since_ns < (is_steady ? LEAST_HOLD_NS : LONGEST_HOLD_NS))
        return false;
    if (is_first || opening->held_since_ns)
        align(opening);
    opening->shifts = shifts;
    opening->held_since_ns = 0;
    return true;
}

size_t opening_read(audio_opening *opening, float *samples, size_t max_frames)
{
    if (!opening->queue || (opening->has_two_streams && !is_aligned(opening)))
        return 0;
    size_t rendered = (size_t)(opening_progress(opening).frames - opening->frames_read);
    size_t frames = input_queue_read(opening->queue, samples, min_size(max_frames, rendered));
    opening->frames_read += (int64_t)frames;
    return frames;
}

typedef struct {
    int64_t frame, time_ns;
    double ns_per_frame;
} clock_line;

/* With its frame counted from where the sound began. Tries again if the writer came round to the
 * slot meanwhile. */
static clock_line latest_line(const stream_end *end)
{
    for (;;) {
        size_t latest = end->latest_line, slot = latest % LINE_SLOTS;
        clock_line line = {end->lines[slot].frame - end->first_frame, end->lines[slot].time_ns,
                           end->lines[slot].ns_per_frame};
        if (end->latest_line - latest < LINE_SLOTS - 1)
            return line;
    }
}

int64_t opening_time_of_frame_ns(const audio_opening *opening, double frame)
{
    clock_line line = latest_line(&opening->output);
    return line.time_ns + llround((frame - (double)line.frame) * line.ns_per_frame);
}

double opening_frame_at(const audio_opening *opening, int64_t time_ns)
{
    clock_line line = latest_line(&opening->output);
    return (double)line.frame + (double)(time_ns - line.time_ns) / line.ns_per_frame;
}
