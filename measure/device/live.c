#include "measure/device/live.h"

#include "calib/os/clock.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/device/opening.h"
#include "measure/os/console.h"

#include <stdlib.h>

static const double POLL_MS = 2;
static const int64_t SETTLE_LIMIT_NS = 5 * NS_PER_S;

/* A buffer that runs dry is doubled, within these limits. */
static const double LEAST_RAISED_MS = 20, MAX_BUFFER_MS = 300;

struct live_run {
    live_config config;
    audio_kept_route kept;
    thock_notices *notices;
    audio_opening *opening; /* NULL after it failed to open again */
    audio_stream_info last_info;
    int64_t opened_ns;
    double buffer_ms, first_buffer_ms; /* as asked of the driver; 0 where it has no say */
    bool on_wasapi, without_wasapi, has_settled, ran_dry;
};

static bool is_virtual(const char *name)
{
    return name && thock_same_ignoring_case(name, AUDIO_VIRTUAL_DEVICE);
}

static thock_status open_backend(live_run *run, audio_backend **backend, thock_error *error)
{
    audio_request request = {run->kept.route, run->config.input, run->without_wasapi};
    const char *output = request.route.output;
    const char *input = request.input == AUDIO_NO_INPUT && output ? NULL : request.route.input;
    if (!is_virtual(output) && !is_virtual(input))
        return audio_open_portaudio(&request, backend, &run->on_wasapi, run->notices, error);
    if (output && input && is_virtual(output) != is_virtual(input))
        return THOCK_FAIL(error, THOCK_NO_DEVICE,
                          "The virtual device cannot be paired with a real one. Choose it for "
                          "both, or for neither.");
    return audio_open_virtual(&request, backend, error);
}

static thock_status open_once(live_run *run, thock_error *error)
{
    opening_close(run->opening);
    run->opening = NULL;
    audio_backend *backend;
    thock_status status = open_backend(run, &backend, error);
    if (status == THOCK_OK) {
        run->buffer_ms = backend->buffer_ms;
        status = opening_start(backend, &run->config, &run->opening, error);
    }
    if (status == THOCK_OK)
        run->last_info = opening_info(run->opening);
    run->opened_ns = thock_now_ns();
    return status;
}

/* Tries the next host API. Returns `failure`, which is WASAPI's, if that fails too. */
static thock_status fall_back_from_wasapi(live_run *run, thock_status failure)
{
    if (!run->on_wasapi || failure == THOCK_CANCELLED)
        return failure;
    run->without_wasapi = true;
    run->kept.route.buffer_ms = run->config.route.buffer_ms;
    if (open_once(run, NULL) != THOCK_OK)
        return failure;
    run->first_buffer_ms = run->buffer_ms;
    THOCK_NOTIFY_WITH(run->notices, NOTICE_HOST_CHANGED, .text = {run->last_info.host_api});
    return THOCK_OK;
}

thock_status live_open(const live_config *config, live_run **run, thock_notices *notices,
                       thock_error *error)
{
    live_run *made = *run = calloc(1, sizeof *made);
    if (!made)
        return THOCK_OUT_OF_MEMORY(error);
    made->config = *config;
    made->notices = notices;
    audio_keep_route(&made->kept, &config->route);
    thock_status status = open_once(made, error);
    if (status != THOCK_OK)
        status = fall_back_from_wasapi(made, status);
    if (status == THOCK_OK) {
        made->first_buffer_ms = made->buffer_ms;
    } else {
        live_close(made);
        *run = NULL;
    }
    return status;
}

void live_close(live_run *run)
{
    if (run)
        opening_close(run->opening);
    free(run);
}

/* 0 if the buffer cannot grow. */
static double larger_buffer_ms(const live_run *run)
{
    bool is_kept = run->config.seeks_underruns && run->config.route.buffer_ms > 0;
    double doubled_ms = round(fmax(2 * run->buffer_ms, LEAST_RAISED_MS));
    return run->buffer_ms == 0 || is_kept || doubled_ms > MAX_BUFFER_MS ? 0 : doubled_ms;
}

static thock_status fail_running_dry(const live_run *run, thock_error *error)
{
    if (run->buffer_ms == 0)
        return THOCK_FAIL(error, THOCK_NOT_READY,
                          "The sound on \"%s\" kept breaking up, so it cannot be timed. Close "
                          "other programs, or give the sound server a larger block.",
                          run->last_info.output);
    return THOCK_FAIL(error, THOCK_NOT_READY,
                      "The sound on \"%s\" kept breaking up, so it cannot be timed. The computer "
                      "is too busy, or the sound system's block has grown past the buffer. Close "
                      "other programs, or try a buffer longer than %.0f ms.",
                      run->last_info.output, run->buffer_ms);
}

static void warn_once_settled(const live_run *run)
{
    const audio_stream_info *info = &run->last_info;
    if (run->buffer_ms > run->first_buffer_ms)
        THOCK_NOTIFY_WITH(run->notices, NOTICE_BUFFER_RAISED, .number = {run->buffer_ms});
    if (run->config.route.buffer_ms > 0 && run->buffer_ms == 0 && !info->simulated)
        THOCK_NOTIFY(run->notices, NOTICE_BUFFER_IGNORED);
    if (info->input_is_headset)
        THOCK_NOTIFY_WITH(run->notices, NOTICE_HEADSET_MICROPHONE, .text = {info->input});
    if (info->input_may_be_headset)
        THOCK_NOTIFY_WITH(run->notices, NOTICE_MAYBE_HEADSET, .text = {info->input});
    if (info->input_is_monitor)
        THOCK_NOTIFY_WITH(run->notices, NOTICE_MONITOR_INPUT, .text = {info->input});
}

/* `status` is that of the opening. */
static thock_status settle(live_run *run, thock_status status, thock_error *error)
{
    stream_state state = opening_state(run->opening);
    if (status == THOCK_OK && state == STREAM_STEADY) {
        run->has_settled = true;
        warn_once_settled(run);
        return THOCK_OK;
    }
    double larger_ms = larger_buffer_ms(run);
    bool has_stopped = status == THOCK_NOT_READY;
    bool is_overdue = thock_now_ns() - run->opened_ns > SETTLE_LIMIT_NS;
    if (status == THOCK_OK && (is_overdue || (state == STREAM_RUNNING_DRY && larger_ms > 0)))
        status = fail_running_dry(run, error);
    /* Some cards stall in duplex. Each try takes seconds, so the next has two streams and a larger
     * buffer. */
    run->kept.route.two_streams |= has_stopped;
    if (status == THOCK_NOT_READY && larger_ms > 0) {
        run->kept.route.buffer_ms = larger_ms;
        status = open_once(run, error);
    }
    return status == THOCK_OK ? status : fall_back_from_wasapi(run, status);
}

thock_status live_poll(live_run *run, thock_error *error)
{
    if (thock_os_interrupted() || (run->config.cancelled && *run->config.cancelled))
        return THOCK_FAIL(error, THOCK_CANCELLED, "Stopped before anything was measured.");
    if (!run->opening)
        return THOCK_FAIL(error, THOCK_DEVICE_LOST, "The device is closed. Try again.");
    thock_status status = opening_check(run->opening, error);
    if (!run->has_settled)
        return settle(run, status, error);
    /* In lockstep an xrun holds both ends up alike, so a delay in frames stays true. */
    bool goes_on = run->config.seeks_underruns || run->last_info.in_lockstep;
    if (status == THOCK_OK && !goes_on && opening_state(run->opening) == STREAM_RUNNING_DRY)
        status = fail_running_dry(run, error);
    run->ran_dry = status == THOCK_NOT_READY;
    return status;
}

bool live_has_settled(const live_run *run)
{
    return run->has_settled;
}

thock_status live_wait_until_settled(live_run *run, thock_error *error)
{
    thock_status status;
    while ((status = live_poll(run, error)) == THOCK_OK && !run->has_settled)
        thock_os_sleep_ms(POLL_MS);
    return status;
}

thock_status live_begin(live_run *run, thock_error *error)
{
    opening_begin(run->opening);
    thock_status status;
    while ((status = live_poll(run, error)) == THOCK_OK && live_progress(run).frames == 0)
        thock_os_sleep_ms(POLL_MS);
    return status;
}

thock_status live_check_channel(const live_run *run, size_t channel, thock_error *error)
{
    if (channel <= run->last_info.input_channels)
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                      "There is no channel %zu: the input \"%s\" has %zu. Leave the channel out, "
                      "and thock finds the right one.",
                      channel, run->last_info.input, run->last_info.input_channels);
}

audio_stream_info live_info(const live_run *run)
{
    return run->opening ? opening_info(run->opening) : run->last_info;
}

bool live_has_realtime(const live_run *run)
{
    return run->opening && opening_has_realtime(run->opening);
}

double live_next_buffer_ms(const live_run *run)
{
    return fmax(run->kept.route.buffer_ms, run->ran_dry ? larger_buffer_ms(run) : 0);
}

audio_progress live_progress(const live_run *run)
{
    return opening_progress(run->opening);
}

size_t live_read(live_run *run, float *samples, size_t max_frames)
{
    return opening_read(run->opening, samples, max_frames);
}

int64_t live_time_of_frame_ns(const live_run *run, double frame)
{
    return opening_time_of_frame_ns(run->opening, frame);
}

double live_frame_at(const live_run *run, int64_t time_ns)
{
    return opening_frame_at(run->opening, time_ns);
}
