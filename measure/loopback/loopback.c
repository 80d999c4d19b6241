#include "measure/loopback/loopback.h"

#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "calib/support/ring.h"
#include "calib/support/text.h"
#include "measure/loopback/meter.h"
#include "measure/loopback/player.h"

#include <stdlib.h>

static const double POLL_MS = 5;
static const double FADE_OUT_MS = 20;
enum { CHUNK_FRAMES = 1024 };

struct loopback_test {
    loopback_config config;
    char output[AUDIO_MAX_NAME_BYTES], input[AUDIO_MAX_NAME_BYTES];
    thock_thread *thread;
    atomic_bool cancelled;
    thock_mutex *progress_lock;
    loopback_progress progress;

    /* The test's thread has these to itself until it ends. */
    loopback_take *takes;
    size_t take_count;
    audio_stream_info stream;
    thock_status status;
    thock_warnings warnings;
    thock_error error;
};

/* One opening of the stream. */
typedef struct {
    loopback_test *test;
    audio_stream *stream;
    probe_player player;
    thock_ring played; /* from the callback, in step with the stream's input */
    atomic_bool overflowed;
    loopback_meter *meter;
    unsigned xruns;
} live_run;

/* Real-time safe. */
static void render(void *user, const audio_block *block, float *output)
{
    live_run *run = user;
    if (!atomic_load(&run->test->cancelled))
        player_render(&run->player, output, block->frames);
    if (!thock_ring_write(&run->played, output, block->frames))
        atomic_store(&run->overflowed, true);
}

static void publish(loopback_test *test, loopback_progress progress)
{
    progress.run = min_size(test->take_count, test->config.runs - 1);
    progress.share_done = ((double)progress.run + progress.share_done) / (double)test->config.runs;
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

/* Feeds the meter the frames before `rendered`, for which both rings are sure to be ready. False
 * if they have fallen out of step, since every later reading would be wrong. */
static bool feed_meter(live_run *run, int64_t *fed, int64_t rendered)
{
    float played[CHUNK_FRAMES], heard[CHUNK_FRAMES * AUDIO_MAX_INPUT_CHANNELS];
    while (*fed < rendered) {
        size_t frames =
            audio_read(run->stream, heard, min_size(CHUNK_FRAMES, (size_t)(rendered - *fed)));
        if (!frames)
            break;
        if (thock_ring_read(&run->played, played, frames) != frames)
            return false;
        meter_feed(run->meter, played, heard, frames);
        *fed += (int64_t)frames;
    }
    return !atomic_load(&run->overflowed);
}

static thock_status listen(live_run *run)
{
    loopback_test *test = run->test;
    for (int64_t fed = 0; !atomic_load(&test->cancelled); thock_os_sleep_ms(POLL_MS)) {
        audio_progress stream;
        thock_status status = audio_poll(run->stream, &stream, &test->error);
        if (status != THOCK_OK)
            return status;
        if (!feed_meter(run, &fed, stream.frames))
            return THOCK_FAIL(&test->error, THOCK_FULL,
                              "The analysis fell seconds behind the sound. Close other programs, "
                              "or choose a lower --rate.");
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
    }
    thock_os_sleep_ms(FADE_OUT_MS);
    return THOCK_OK;
}

static thock_status prepare(live_run *run)
{
    loopback_test *test = run->test;
    test->stream = audio_info(run->stream);
    meter_config config = {test->stream.sample_rate, test->stream.input_channels,
                           test->config.input_channel, test->config.seconds};
    if (config.input_channel > config.channels)
        return THOCK_FAIL(&test->error, THOCK_BAD_ARGUMENT,
                          "There is no channel %zu: thock listens to %zu of \"%s\". Leave the "
                          "channel out, and it finds the right one.",
                          config.input_channel, config.channels, test->stream.input);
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
    live_run run = {.test = test};
    audio_stream_config config = {
        .route = test->config.route, .input = AUDIO_NEEDS_INPUT, .render = render, .user = &run};
    thock_status status = audio_open(&config, &run.stream, &test->warnings, &test->error);
    if (status != THOCK_OK)
        return status;
    status = prepare(&run);
    if (status == THOCK_OK)
        status = audio_start(run.stream, &test->error);
    if (status == THOCK_OK)
        status = listen(&run);
    test->stream = audio_info(run.stream);
    audio_close(run.stream);
    if (status == THOCK_OK)
        status = meter_finish(run.meter, take, &test->warnings, &test->error);
    meter_destroy(run.meter);
    thock_ring_free(&run.played);
    return status;
}

static void run_test(void *user)
{
    loopback_test *test = user;
    do {
        test->status = measure_once(test, &test->takes[test->take_count]);
        test->take_count += test->status == THOCK_OK;
    } while (test->status == THOCK_OK && test->take_count < test->config.runs &&
             !atomic_load(&test->cancelled));

    if (atomic_load(&test->cancelled) && test->take_count &&
        (test->status == THOCK_OK || test->status == THOCK_CANCELLED)) {
        test->status = THOCK_OK;
        thock_warn(&test->warnings, "interrupted", "Stopped early. This is what was seen so far.");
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

static const char *keep_name(char kept[AUDIO_MAX_NAME_BYTES], const char *name)
{
    if (!name)
        return NULL;
    thock_copy_text(kept, AUDIO_MAX_NAME_BYTES, name);
    return kept;
}

thock_status loopback_start(const loopback_config *config, loopback_test **started,
                            thock_error *error)
{
    loopback_test *test = calloc(1, sizeof *test);
    if (!test)
        return THOCK_OUT_OF_MEMORY(error);
    test->config = *config;
    test->config.runs = min_size(max_size(config->runs, 1), LOOPBACK_MAX_RUNS);
    test->config.route.output = keep_name(test->output, config->route.output);
    test->config.route.input = keep_name(test->input, config->route.input);
    test->takes = calloc(test->config.runs, sizeof *test->takes);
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

thock_status loopback_finish(loopback_test *test, loopback_result *result, thock_warnings *warnings,
                             thock_error *error)
{
    thock_os_join_thread(test->thread);
    thock_status status = test->status;
    thock_add_warnings(warnings, &test->warnings);
    if (status == THOCK_OK)
        status = loopback_conclude(test->takes, test->take_count, &test->stream,
                                   test->config.distance_m, result, warnings, error);
    else if (error)
        *error = test->error;
    release(test);
    return status;
}
