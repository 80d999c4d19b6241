#include "measure/device/opening.h"

#include "calib/os/clock.h"
#include "calib/support/units.h"
#include "measure/device/input_queue.h"
#include "measure/device/pace.h"
#include "measure/device/timing.h"
#include "measure/figure/course.h"
#include "measure/os/system.h"

#include <stdlib.h>
#include <string.h>

/* PulseAudio may stall for 2 s at the start, and then run well. */
static const int64_t STALL_NS = 3 * NS_PER_S, SILENT_NS = 150 * NS_PER_MS;
static const double MEAN_MEMORY_MS = 200, POLL_MS = 1;
/* After a stumble, two streams are lined up again once their clocks have had this long. */
static const int64_t LEAST_HOLD_NS = 450 * NS_PER_MS, LONGEST_HOLD_NS = 1500 * NS_PER_MS;

enum { NOT_YET = -1, PLAYED_CHANNELS = 2 };

/* The output, or the input. With one stream, the input keeps only its reported latency here. */
typedef struct {
    audio_pace pace;
    _Atomic int64_t first_frame; /* at which the sound began, on the pace's count */
    steady_figure reported_ms, queued_ms;
    _Atomic double callback_ms; /* how long one takes, as a running mean */
    atomic_bool is_busy;
} stream_end;

struct audio_opening {
    audio_backend *backend;
    opening_sound sound;
    bool has_two_streams;
    size_t output_channels;
    int64_t started_ns;
    stream_end output, input;
    input_queue *queue;
    atomic_bool begun, closing, has_realtime;
    atomic_uint early_xruns; /* before the sound began */

    /* The reader's, with two streams. */
    unsigned stumbles;                    /* of both, that the alignment allows for */
    unsigned input_xruns;                 /* likewise */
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
    double block_ms = ms_from_frames((double)callback->frames, end->pace.sample_rate);
    steady_figure_add(&end->reported_ms, callback->reported_ms, block_ms, callback->xrun);
    steady_figure_add(&end->queued_ms, callback->queued_ms, block_ms, callback->xrun);
    double weight = block_ms / (block_ms + MEAN_MEMORY_MS);
    end->callback_ms = end->callback_ms + (callback->last_took_ms - end->callback_ms) * weight;
}

static bool has_begun(const audio_opening *opening, stream_end *end)
{
    if (end->first_frame == NOT_YET && opening->begun)
        end->first_frame = end->pace.frames;
    return end->first_frame != NOT_YET;
}

static void hear_apart(audio_opening *opening, const float *input, audio_callback callback)
{
    stream_end *end = &opening->input;
    if (end->pace.frames == 0 && !opening->sound.ordinary_priority)
        (void)thock_os_request_realtime();
    if (has_begun(opening, end))
        callback.xrun |= !input_queue_write(opening->queue, input, callback.frames);
    (void)audio_pace_begin_block(&end->pace, &callback);
    audio_pace_end_block(&end->pace, callback.frames);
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
        opening->sound.render(opening->sound.user, &part, opening->mono);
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
    if (end->pace.frames == 0) {
        opening->has_realtime = !opening->sound.ordinary_priority && thock_os_request_realtime();
        if (opening->sound.prepare_thread)
            opening->sound.prepare_thread(opening->sound.user);
    }
    /* In one stream the input has decided already, so that both begin on the same block. */
    bool input_decides = opening->queue && !opening->has_two_streams;
    bool is_playing = input_decides ? end->first_frame != NOT_YET : has_begun(opening, end);
    callback.xrun |= opening->lost_input;
    note_callback(end, &callback);
    audio_block block = audio_pace_begin_block(&end->pace, &callback);
    if (is_playing)
        render(opening, block, output);
    else
        opening->early_xruns = end->pace.xruns;
    audio_pace_end_block(&end->pace, callback.frames);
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
    audio_pace_init(&end->pace, sample_rate, in_lockstep);
    end->first_frame = NOT_YET;
}

thock_status opening_start(audio_backend *backend, opening_sound sound, audio_opening **opening,
                           thock_error *error)
{
    *opening = NULL;
    audio_opening *made = calloc(1, sizeof *made);
    if (!made) {
        (void)backend->close(backend);
        return THOCK_OUT_OF_MEMORY(error);
    }
    const audio_stream_info *info = &backend->info;
    made->backend = backend;
    made->sound = sound;
    made->has_two_streams = backend->input_rate > 0;
    made->output_channels = backend->channels[AUDIO_OUTPUT];
    made->realigned_frame = NOT_YET;
    double input_rate = made->has_two_streams ? backend->input_rate : info->sample_rate;
    init_end(&made->output, info->sample_rate, info->in_lockstep);
    init_end(&made->input, input_rate, false);
    if (info->input_channels > 0)
        made->queue = input_queue_create((input_format){
            backend->channels[AUDIO_INPUT], info->input_channels, input_rate, info->sample_rate});
    if (info->input_channels > 0 && !made->queue) {
        opening_close(made);
        return THOCK_OUT_OF_MEMORY(error);
    }
    thock_status status = backend->start(backend, (audio_client){hear, play, made}, error);
    made->started_ns = thock_now_ns();
    if (status == THOCK_OK)
        *opening = made;
    else
        opening_close(made);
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
    int64_t last_ns = end->pace.last_callback_ns;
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
    thock_status status = opening->backend->check(opening->backend, silence, error);
    if (status != THOCK_OK || silence != SILENCE_STALL)
        return status;
    const audio_stream_info *info = &opening->backend->info;
    return THOCK_FAIL(error, THOCK_DEVICE_LOST,
                      "\"%s\" has not responded for %.0f s. Check that it is plugged in and "
                      "switched on, and try again.",
                      output_ns > STALL_NS ? info->output : info->input, s_from_ns(STALL_NS));
}

stream_state opening_state(const audio_opening *opening)
{
    stream_state output = opening->output.pace.state;
    stream_state input = opening->has_two_streams ? opening->input.pace.state : output;
    if (output == STREAM_RUNNING_DRY || input == STREAM_RUNNING_DRY)
        return STREAM_RUNNING_DRY;
    return output == input ? output : STREAM_UNSETTLED;
}

double opening_buffer_ms(const audio_opening *opening)
{
    return opening->backend->buffer_ms;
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
    info.buffer_frames = opening->output.pace.usual_block_frames;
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
    /* A stream that its input paces does not keep its buffer full. */
    info.queue_ms = fmin(fmin(info.queue_ms, info.reported_output_ms),
                         steady_figure_read(&opening->output.queued_ms, NULL));
    info.alignment_ms = opening->alignment_ms;
    if (!info.in_lockstep)
        info.unevenness_ms = opening->output.pace.jitter_ns / (double)NS_PER_MS;
    return info;
}

audio_progress opening_progress(const audio_opening *opening)
{
    const audio_pace *pace = &opening->output.pace;
    audio_progress progress = {.last_xrun_frame = NOT_YET,
                               .shifts = pace->shifts,
                               .jitter_ms = pace->jitter_ns / (double)NS_PER_MS};
    int64_t first_frame = opening->output.first_frame;
    if (first_frame == NOT_YET)
        return progress;
    progress.frames = pace->frames - first_frame;
    progress.xruns = pace->xruns - opening->early_xruns + opening->realignments;
    int64_t flagged = pace->last_xrun_frame - first_frame, realigned = opening->realigned_frame;
    progress.last_xrun_frame = flagged > realigned ? flagged : realigned;
    return progress;
}

static double began_at_ms(const stream_end *end)
{
    return end->pace.origin_ns / (double)NS_PER_MS +
           ms_from_frames((double)end->first_frame, end->pace.sample_rate);
}

static void align(audio_opening *opening)
{
    const audio_pace *input = &opening->input.pace, *output = &opening->output.pace;
    double rate = output->sample_rate;
    /* The SD of one window stands in for that of their mean, since so few give it poorly. */
    double doubt_ms = ms_from_frames(1, rate) +
                      DELAY_COVERAGE_SIGMAS * hypot(input->origin_sd_ns, output->origin_sd_ns) /
                          (double)NS_PER_MS;
    bool is_first = opening->alignment_ms == 0;
    double later_ms = began_at_ms(&opening->input) - began_at_ms(&opening->output);
    bool moved = input_queue_align(opening->queue, frames_from_ms(later_ms, rate),
                                   is_first ? 0 : frames_from_ms(doubt_ms, rate));
    /* On one thread or core, one callback waits for the other every time. No scatter shows that. */
    double waited_ms = fmax(opening->input.callback_ms, opening->output.callback_ms);
    if (is_first || moved)
        opening->alignment_ms = fmax(opening->alignment_ms, doubt_ms + waited_ms);
    if (!is_first && (moved || input->xruns != opening->input_xruns)) {
        opening->realigned_frame = opening->held_at_frame;
        opening->realignments++;
    }
    opening->input_xruns = input->xruns;
}

/* A stream's frames count time only between its stumbles. So two streams are lined up at the start,
 * and after a stumble the input is held back until they can be lined up again. */
static bool is_aligned(audio_opening *opening)
{
    const stream_end *input = &opening->input, *output = &opening->output;
    if (input->first_frame == NOT_YET || output->first_frame == NOT_YET)
        return false;
    unsigned stumbles = input->pace.shifts + output->pace.shifts;
    bool is_first = opening->alignment_ms == 0, is_steady = opening_state(opening) == STREAM_STEADY;
    int64_t now_ns = output->pace.last_callback_ns;
    if (!opening->held_since_ns && (!is_steady || (!is_first && stumbles != opening->stumbles))) {
        opening->held_since_ns = now_ns;
        opening->held_at_frame = opening_progress(opening).frames;
    }
    if (opening->held_since_ns &&
        now_ns - opening->held_since_ns < (is_steady ? LEAST_HOLD_NS : LONGEST_HOLD_NS))
        return false;
    if (is_first || opening->held_since_ns)
        align(opening);
    opening->stumbles = stumbles;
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

int64_t opening_time_of_frame_ns(const audio_opening *opening, double frame)
{
    return audio_pace_time_of_ns(&opening->output.pace,
                                 frame + (double)opening->output.first_frame);
}

double opening_frame_at(const audio_opening *opening, int64_t time_ns)
{
    return audio_pace_frame_at(&opening->output.pace, time_ns) -
           (double)opening->output.first_frame;
}
