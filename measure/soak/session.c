#include "measure/soak/session.h"

#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "calib/support/ring.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/device/live.h"
#include "measure/os/system.h"
#include "measure/soak/signal.h"

#include <stdlib.h>

enum {
    QUEUED_CALLBACKS = 1 << 14,
    READ_FRAMES = 1024,
    STRESS_THREADS_PER_CORE = 8,
    MAX_STRESS_THREADS = 512,
    NOT_YET = -1,
};

static const double poll_ms = 20, fade_ms = 20;
static const double patience_s = 6; /* for the signal to come back: some outputs wake slowly */

typedef struct {
    const soak_config *config;
    thock_signal signal;
    double sample_rate;
    thock_ring callbacks;

    /* Between the threads. */
    atomic_bool fading_out, stress_ends, cpu_granted;
    _Atomic int64_t stall_frame;
    float level; /* the audio thread's own */

    live_run *stream;
    soak_analysis *analysis;
    int64_t read_frames;
    thock_thread *stressors[MAX_STRESS_THREADS];
    int stressor_count;
} session;

static void prepare_thread(void *user)
{
    session *soak = user;
    soak->cpu_granted = soak->config->pinned && thock_os_pin_to_cpu(soak->config->cpu);
}

/* Real-time safe, but for the stall that was asked for. */
static void render(void *user, const audio_block *block, float *output)
{
    session *soak = user;
    int64_t cpu_before_ns = thock_os_thread_cpu_ns();
    int64_t frame = block->first_frame;
    double fade_step = (soak->fading_out ? -1 : 1) / frames_from_ms(fade_ms, soak->sample_rate);
    for (size_t i = 0; i < block->frames; i++) {
        soak->level = (float)clamp(soak->level + fade_step, 0, 1);
        output[i] = soak->level * soak->signal.samples[((uint64_t)frame + i) % soak->signal.count];
    }
    if (soak->config->stall_ms > 0 && soak->stall_frame == NOT_YET &&
        (double)frame >= soak->config->seconds / 2 * soak->sample_rate) {
        soak->stall_frame = frame;
        thock_os_sleep_ms(soak->config->stall_ms);
    }
    soak_callback callback = {.first_frame = frame,
                              .frames = (int64_t)block->frames,
                              .began_ns = block->began_ns,
                              .wall_ns = thock_now_ns() - block->began_ns,
                              .cpu_ns = thock_os_thread_cpu_ns() - cpu_before_ns,
                              .xrun = block->xrun};
    (void)thock_ring_write(&soak->callbacks, &callback, 1);
}

static void keep_busy(void *user)
{
    session *soak = user;
    if (soak->config->pinned)
        (void)thock_os_pin_to_cpu(soak->config->cpu);
    while (!atomic_load_explicit(&soak->stress_ends, memory_order_relaxed)) {
    }
}

static void start_stress(session *soak)
{
    int wanted = STRESS_THREADS_PER_CORE * (soak->config->pinned ? 1 : thock_os_core_count());
    while (soak->stressor_count < wanted && soak->stressor_count < MAX_STRESS_THREADS) {
        thock_thread *thread = thock_os_start_thread(keep_busy, soak);
        if (!thread)
            return;
        soak->stressors[soak->stressor_count++] = thread;
    }
}

static void end_stress(session *soak)
{
    soak->stress_ends = true;
    for (int i = 0; i < soak->stressor_count; i++)
        thock_os_join_thread(soak->stressors[i]);
}

/* Hands what has come in to the analysis, and returns how many frames that has had. */
static int64_t take_in(session *soak, int64_t total_frames)
{
    float samples[READ_FRAMES * AUDIO_MAX_INPUT_CHANNELS];
    double load = thock_os_load();
    for (size_t frames = READ_FRAMES; frames == READ_FRAMES;) {
        frames = live_read(soak->stream, samples, READ_FRAMES);
        for (soak_callback callback; thock_ring_read(&soak->callbacks, &callback, 1);)
            if (callback.first_frame < total_frames)
                soak_add_callback(soak->analysis, &callback, load);
        size_t wanted =
            (size_t)clamp((double)(total_frames - soak->read_frames), 0, (double)frames);
        soak->read_frames += (int64_t)frames;
        if (wanted > 0)
            soak_add_input(soak->analysis, samples, wanted);
    }
    return soak->read_frames;
}

static thock_status run_to_the_end(session *soak, thock_error *error)
{
    const soak_config *config = soak->config;
    for (;;) {
        /* The time counts from where the signal came back. */
        int64_t first_heard = soak_first_heard(soak->analysis);
        bool has_heard = first_heard >= 0;
        int64_t total_frames = has_heard
                                   ? first_heard + llround(config->seconds * soak->sample_rate)
                                   : llround(patience_s * soak->sample_rate);
        thock_os_sleep_ms(poll_ms);
        thock_status status = live_poll(soak->stream, error);
        int64_t frames = take_in(soak, total_frames);
        double elapsed_s = (double)frames / soak->sample_rate;
        if (frames >= total_frames && (has_heard || soak_first_heard(soak->analysis) < 0))
            return THOCK_OK;
        if (status != THOCK_OK)
            return status;
        if (config->progress)
            config->progress(config->user, elapsed_s, soak_glitch_count(soak->analysis));
        /* Only once the clean signal is known can its ruin be told from a missing cable. */
        if (config->stress && has_heard && !soak->stressor_count)
            start_stress(soak);
    }
}

static thock_status prepare(session *soak, soak_outcome *outcome, thock_notices *notices,
                            thock_error *error)
{
    live_config config = {.route = soak->config->route,
                          .input = AUDIO_NEEDS_INPUT,
                          .render = render,
                          .user = soak,
                          .seeks_underruns = true,
                          .ordinary_priority = soak->config->ordinary_priority,
                          .prepare_thread = prepare_thread};
    thock_status status = live_open(&config, &soak->stream, notices, error);
    if (status == THOCK_OK)
        status = live_wait_until_settled(soak->stream, error);
    if (status != THOCK_OK)
        return status;
    audio_stream_info info = outcome->stream = live_info(soak->stream);
    soak->sample_rate = info.sample_rate;
    soak->signal = soak_signal(info.sample_rate);
    soak->analysis = soak_analysis_create(info.sample_rate, (int)info.input_channels,
                                          info.reported_output_ms + info.reported_input_ms);
    if (!thock_ring_init(&soak->callbacks, QUEUED_CALLBACKS, sizeof(soak_callback)) ||
        !soak->signal.samples || !soak->analysis)
        return THOCK_OUT_OF_MEMORY(error);
    return live_begin(soak->stream, error);
}

static bool was_stall_heard(const soak_outcome *outcome)
{
    for (size_t i = 0; i < outcome->result.glitches.log.listed; i++)
        if (outcome->result.contexts[i].strain.wall_ms >= outcome->result.worst.wall_ms)
            return true;
    return false;
}

static void warn(const soak_config *config, const soak_outcome *outcome, thock_notices *notices)
{
    if (config->needs_realtime && !outcome->realtime_granted)
        THOCK_NOTIFY(notices, NOTICE_PRIORITY_REFUSED);
    if (config->pinned && !outcome->cpu_granted)
        THOCK_NOTIFY_WITH(notices, NOTICE_CPU_REFUSED,
                          .number = {(double)config->cpu, (double)thock_os_core_count()});
    if (!isnan(outcome->stalled_at_s) && !was_stall_heard(outcome))
        THOCK_NOTIFY_WITH(notices, NOTICE_STALL_UNHEARD, .number = {config->stall_ms});
}

/* `ending` is how the listening ended, and `error` holds its words. */
static thock_status conclude(session *soak, thock_status ending, soak_outcome *outcome,
                             thock_notices *notices, thock_error *error)
{
    outcome->stream = live_info(soak->stream);
    outcome->realtime_granted = live_has_realtime(soak->stream);
    outcome->cpu_granted = soak->cpu_granted;
    outcome->stalled_at_s =
        soak->stall_frame == NOT_YET ? NAN : (double)soak->stall_frame / soak->sample_rate;
    outcome->stress_threads = soak->stressor_count;
    outcome->ended_early = ending != THOCK_OK;
    if (ending != THOCK_OK && ending != THOCK_CANCELLED) {
        if (error && soak_first_heard(soak->analysis) >= 0)
            thock_append_to(error->message, sizeof error->message,
                            " The soak had run for %.0f s. Glitches until then: %zu.",
                            (double)soak->read_frames / soak->sample_rate,
                            soak_glitch_count(soak->analysis));
        return ending;
    }
    thock_status status =
        soak_conclude(soak->analysis, &outcome->result, notices, ending == THOCK_OK ? error : NULL);
    if (status != THOCK_OK)
        return ending == THOCK_OK ? status : ending;
    if (ending == THOCK_CANCELLED)
        THOCK_NOTIFY(notices, NOTICE_INTERRUPTED);
    warn(soak->config, outcome, notices);
    return THOCK_OK;
}

thock_status soak_run(const soak_config *config, soak_outcome *outcome, thock_notices *notices,
                      thock_error *error)
{
    session soak = {.config = config, .stall_frame = NOT_YET};
    *outcome = (soak_outcome){0};
    thock_status status = prepare(&soak, outcome, notices, error);
    if (status == THOCK_OK) {
        status = run_to_the_end(&soak, error);
        soak.fading_out = true;
        end_stress(&soak);
        thock_os_sleep_ms(3 * fade_ms);
        status = conclude(&soak, status, outcome, notices, error);
    }
    live_close(soak.stream);
    soak_analysis_destroy(soak.analysis);
    thock_ring_free(&soak.callbacks);
    thock_signal_free(&soak.signal);
    return status;
}
