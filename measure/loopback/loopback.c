#include "measure/loopback/loopback.h"

#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "calib/support/ring.h"
#include "measure/device/live.h"
#include "measure/loopback/meter.h"
#include "measure/loopback/player.h"

#include <stdlib.h>

static const double POLL_MS = 5;
static const double FADE_OUT_MS = 20;
static const int64_t FURTHER_START_LIMIT_NS = 4 * NS_PER_S; /* unasked, none begins later */
enum { CHUNK_FRAMES = 1024, TRIES_WHEN_DRY = 2 };

struct loopback_test {
    loopback_config config;
    audio_kept_route kept;
    thock_thread *thread;
    atomic_bool cancelled;
    thock_mutex *progress_lock;
    loopback_progress progress;

    /* The test's thread has these to itself until it ends. */
    loopback_take *takes;
    size_t take_count, planned_runs;
    audio_stream_info stream;
    bool was_interrupted;
    thock_status status;
    thock_notices notices;
    thock_error error;
};

/* One opening of the stream. */
typedef struct {
    loopback_test *test;
    live_run *stream;
    probe_player player;
    thock_ring played; /* from the callback, in step with the stream's input */
    atomic_bool overflowed;
    loopback_meter *meter;
    unsigned xruns;
} one_start;

/* Real-time safe. */
static void render(void *user, const audio_block *block, float *output)
{
    one_start *run = user;
    player_render(&run->player, output, block->frames);
    if (!thock_ring_write(&run->played, output, block->frames))
        atomic_store(&run->overflowed, true);
}

static void publish(loopback_test *test, loopback_progress progress)
{
    progress.runs = test->planned_runs;
    progress.run = min_size(test->take_count, progress.runs - 1);
    progress.share_done = ((double)progress.run + progress.share_done) / (double)progress.runs;
    progress.simulated = test->stream.simulated;
    thock_os_lock(test->progress_lock);
    test->progress = progress;
    thock_os_unlock(test->progress_lock);
}

static void publish_phase(loopback_test *test, loopback_phase phase)
{
    publish(test, (loopback_progress){.phase = phase,
                                      .share_done = phase == LOOPBACK_ENDED,
                                      .output_db = -INFINITY,
                                      .input_db = -INFINITY,
                                      .reading_ms = NAN,
                                      .reading_uncertainty_ms = NAN});
}

/* False if what was played and what was heard have fallen out of step, since every later reading
 * would be wrong. */
static bool feed_meter(one_start *run)
{
    float played[CHUNK_FRAMES], heard[CHUNK_FRAMES * AUDIO_MAX_INPUT_CHANNELS];
    for (size_t frames; (frames = live_read(run->stream, heard, CHUNK_FRAMES)) > 0;) {
        if (thock_ring_read(&run->played, played, frames) != frames)
            return false;
        meter_feed(run->meter, played, heard, frames);
    }
    return !atomic_load(&run->overflowed);
}

static thock_status listen(one_start *run)
{
    loopback_test *test = run->test;
    thock_status status = live_begin(run->stream, &test->error);
    for (; status == THOCK_OK; status = live_poll(run->stream, &test->error)) {
        if (!feed_meter(run))
            return THOCK_FAIL(&test->error, THOCK_FULL,
                              "The analysis fell seconds behind the sound. Close other programs, "
                              "or choose a lower sample rate.");
        audio_progress stream = live_progress(run->stream);
        if (stream.xruns != run->xruns)
            meter_note_xrun(run->meter, stream.last_xrun_frame);
        run->xruns = stream.xruns;
        player_set_peak(&run->player, meter_output_peak(run->meter));
        meter_think(run->meter);
        player_set_peak(&run->player, meter_output_peak(run->meter));

        loopback_progress progress = meter_progress(run->meter);
        if (progress.phase == LOOPBACK_ENDED)
            break;
        publish(test, progress);
        thock_os_sleep_ms(POLL_MS);
    }
    player_set_peak(&run->player, 0);
    thock_os_sleep_ms(FADE_OUT_MS);
    return status;
}

static thock_status prepare(one_start *run)
{
    loopback_test *test = run->test;
    test->stream = live_info(run->stream);
    if (test->config.runs == 0 && test->config.seconds == 0 && !test->stream.in_lockstep)
        test->planned_runs = LOOPBACK_USUAL_RUNS;
    meter_config config = {test->stream.sample_rate,
                           test->stream.input_channels,
                           test->config.input_channel,
                           test->config.seconds,
                           test->take_count ? delay_latest_ms(&test->takes[0].reading, -INFINITY)
                                            : 0,
                           test->config.gated};
    run->meter = meter_create(&config);
    size_t ring_frames = (size_t)(4 * AUDIO_CAPTURE_SECONDS * config.sample_rate);
    if (!run->meter || !thock_ring_init(&run->played, ring_frames, sizeof(float)))
        return THOCK_OUT_OF_MEMORY(&test->error);
    /* New noise for each run, so that what is still on its way from the last one cannot match. */
    player_start(&run->player, config.sample_rate, (uint64_t)thock_now_ns());
    player_set_peak(&run->player, meter_output_peak(run->meter));
    return THOCK_OK;
}

static thock_status measure_once(loopback_test *test, loopback_take *take)
{
    publish_phase(test, LOOPBACK_OPENING);
    one_start run = {.test = test};
    live_config config = {.route = test->kept.route,
                          .input = AUDIO_NEEDS_INPUT,
                          .render = render,
                          .user = &run,
                          .cancelled = &test->cancelled};
    thock_status status = live_open(&config, &run.stream, &test->notices, &test->error);
    if (status != THOCK_OK)
        return status;
    status = live_wait_until_settled(run.stream, &test->error);
    if (status == THOCK_OK)
        status = live_check_channel(run.stream, test->config.input_channel, &test->error);
    if (status == THOCK_OK)
        status = prepare(&run);
    if (status == THOCK_OK)
        status = listen(&run);
    audio_stream_info stream = live_info(run.stream);
    test->kept.route.buffer_ms = live_next_buffer_ms(run.stream);
    live_close(run.stream);

    test->was_interrupted = status == THOCK_CANCELLED;
    if (status == THOCK_OK || (test->was_interrupted && run.meter))
        status = meter_finish(run.meter, take, &test->notices, &test->error);
    if (status == THOCK_OK)
        take->stream = stream;
    meter_destroy(run.meter);
    thock_ring_free(&run.played);
    return status;
}

static bool wants_another_run(const loopback_test *test, int64_t began_ns)
{
    bool is_overdue = test->config.runs == 0 && thock_now_ns() - began_ns > FURTHER_START_LIMIT_NS;
    return test->take_count < test->planned_runs && !test->was_interrupted && !is_overdue;
}

static void run_test(void *user)
{
    loopback_test *test = user;
    int64_t began_ns = thock_now_ns();
    for (int tries_left = TRIES_WHEN_DRY;;) {
        double buffer_ms = test->kept.route.buffer_ms;
        test->status = measure_once(test, &test->takes[test->take_count]);
        test->take_count += test->status == THOCK_OK;
        if (test->status == THOCK_NOT_READY && test->kept.route.buffer_ms > buffer_ms &&
            tries_left-- > 0) {
            /* The starts so far had a shorter buffer, and so another round trip. */
            test->take_count = 0;
            THOCK_NOTIFY_WITH(&test->notices, NOTICE_BUFFER_RAISED,
                              .number = {test->kept.route.buffer_ms});
        } else if (test->status != THOCK_OK || !wants_another_run(test, began_ns)) {
            break;
        }
    }
    if (test->was_interrupted && test->take_count > 0) {
        test->status = THOCK_OK;
        THOCK_NOTIFY(&test->notices, NOTICE_INTERRUPTED);
    }
    publish_phase(test, LOOPBACK_ENDED);
}

static void release(loopback_test *test)
{
    if (test->progress_lock)
        thock_os_destroy_mutex(test->progress_lock);
    free(test->takes);
    free(test);
}

thock_status loopback_start(const loopback_config *config, loopback_test **started,
                            thock_error *error)
{
    loopback_test *test = calloc(1, sizeof *test);
    if (!test)
        return THOCK_OUT_OF_MEMORY(error);
    test->config = *config;
    test->planned_runs = min_size(max_size(config->runs, 1), LOOPBACK_MAX_RUNS);
    audio_keep_route(&test->kept, &config->route);
    test->takes = calloc(max_size(test->planned_runs, LOOPBACK_USUAL_RUNS), sizeof *test->takes);
    test->progress_lock = thock_os_create_mutex();
    if (test->takes && test->progress_lock) {
        publish_phase(test, LOOPBACK_OPENING);
        test->thread = thock_os_start_thread(run_test, test);
    }
    if (!test->thread) {
        release(test);
        return THOCK_OUT_OF_MEMORY(error);
    }
    *started = test;
    return THOCK_OK;
}

loopback_progress loopback_poll(loopback_test *test)
{
    thock_os_lock(test->progress_lock);
    loopback_progress progress = test->progress;
    thock_os_unlock(test->progress_lock);
    return progress;
}

void loopback_cancel(loopback_test *test)
{
    atomic_store(&test->cancelled, true);
}

thock_status loopback_finish(loopback_test *test, loopback_result *result, thock_notices *notices,
                             thock_error *error)
{
    thock_os_join_thread(test->thread);
    thock_status status = test->status;
    thock_add_notices(notices, &test->notices);
    if (status == THOCK_OK)
        status = loopback_conclude(test->takes, test->take_count, test->config.distance_m, result,
                                   notices, error);
    else if (error)
        *error = test->error;
    if (status == THOCK_OK && test->config.runs)
        result->evidence.parts[0].asked = (double)test->planned_runs;
    release(test);
    return status;
}
