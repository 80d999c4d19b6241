#include "measure/watch/capture/run.h"

#include "calib/support/random.h"
#include "calib/support/text.h"
#include "measure/watch/capture/choice.h"
#include "measure/watch/capture/now.h"

/* The game is heard and seen undisturbed first. After the last press, the sound that is still
 * with the server has to arrive. */
static const double LEAD_S = 1, MOST_LEAD_S = 5, TAIL_S = 0.5, POLL_S = 0.01;

/* Long enough for a game that reads the keyboard 20 times a second. It varies, so that a sound
 * which follows the key's release gives itself away. */
static const double LEAST_HOLD_MS = 55, MOST_HOLD_MS = 135;

typedef struct {
    const watch_config *config;
    watch_capture *capture;
    watch_desktop *desktop;
    watch_listener *listener;
    thock_random random;
    thock_status status;
    thock_error *error;
    const char *stopped_by; /* why the run ends early, as the start of a sentence */
} session;

static bool goes_on(const session *run)
{
    return run->status == THOCK_OK && !run->stopped_by;
}

static void capture_until(session *run, double end_s)
{
    while (run->status == THOCK_OK && watch_now_s() < end_s) {
        if (!watch_desktop_wait(run->desktop, fmin(end_s, watch_now_s() + POLL_S)))
            run->status = THOCK_FAIL(run->error, THOCK_NO_DISPLAY,
                                     "The display closed during the run. Start it and the game "
                                     "again, then try again.");
        else if (run->capture->out_of_memory)
            run->status = THOCK_OUT_OF_MEMORY(run->error);
        else
            run->status = watch_listener_poll(run->listener, run->error);
        watch_progress progress = {run->capture->window, run->capture->press_count};
        if (!run->config->progress(run->config->user, &progress)) {
            run->stopped_by = "The run was stopped";
            return;
        }
    }
}

/* An output that was idle has mixed up to 2 s ahead, and its monitor gives nothing until then. */
static void capture_lead(session *run)
{
    const watch_capture *capture = run->capture;
    double end_s = watch_now_s() + MOST_LEAD_S;
    while (goes_on(run) && (double)capture->sound.count < LEAD_S * capture->sample_rate &&
           watch_now_s() < end_s)
        capture_until(run, watch_now_s() + POLL_S);
}

static void press_keys(session *run)
{
    const watch_config *config = run->config;
    watch_capture *capture = run->capture;
    while (goes_on(run) && capture->press_count < config->presses) {
        size_t key = capture->press_count % config->keys.count;
        double at_s = watch_desktop_press(run->desktop, key);
        if (isnan(at_s)) {
            run->stopped_by = "The game's window closed or lost the focus";
            return;
        }
        watch_press *press = &capture->presses[capture->press_count++];
        capture_until(run,
                      at_s + thock_random_between(&run->random, LEAST_HOLD_MS, MOST_HOLD_MS) / 1e3);
        *press = (watch_press){at_s, 1000 * (watch_now_s() - at_s), key};
        watch_desktop_release(run->desktop);
        /* A random gap puts the presses at every phase of the game's frames and of its music. */
        if (capture->press_count < config->presses)
            capture_until(run,
                          at_s + config->gap_ms * thock_random_between(&run->random, 1, 1.5) / 1e3);
    }
}

static void wait_for_presses(session *run)
{
    double end_s = watch_now_s() + WATCH_MAX_SECONDS;
    while (goes_on(run) && run->capture->press_count < run->config->presses) {
        capture_until(run, watch_now_s() + POLL_S);
        if (watch_now_s() > end_s)
            run->stopped_by = "The time for pressing keys ran out";
    }
}

/* Keeps the presses whose answers had time to come. */
static void finish(session *run)
{
    watch_capture *capture = run->capture;
    capture->press_count = min_size(capture->press_count, run->config->presses);
    size_t count = capture->press_count;
    double answer_s = capture->reach_ms / 1000 + TAIL_S;
    if (count > 0)
        capture_until(run, capture->presses[count - 1].at_s + answer_s);
    while (count > 0 && capture->presses[count - 1].at_s + answer_s > watch_now_s())
        count--;
    capture->press_count = count;
}

static thock_status start(session *run)
{
    watch_window window;
    thock_error *error = run->error;
    thock_status status = watch_desktop_open(&run->config->keys, &run->desktop, error);
    if (status == THOCK_OK)
        status = watch_listener_open(&run->listener, error);
    if (status == THOCK_OK)
        status = watch_choose_window(run->config, run->desktop, run->listener, &window, error);
    if (status != THOCK_OK)
        return status;
    thock_copy_text(run->capture->window, sizeof run->capture->window, window.title);
    status = watch_listener_start(run->listener, window.process_id, run->capture, error);
    if (status != THOCK_OK)
        return status;
    return watch_desktop_attach(run->desktop, &window, run->config->by_hand, run->capture, error);
}

thock_status watch_run(const watch_config *config, watch_capture *capture, thock_notices *notices,
                       thock_error *error)
{
    *capture = (watch_capture){.reach_ms = config->gap_ms};
    session run = {
        .config = config, .capture = capture, .random = {(uint64_t)thock_now_ns()}, .error = error};
    run.status = start(&run);
    capture_lead(&run);
    capture->press_count = 0; /* any by hand came too soon */
    if (config->by_hand)
        wait_for_presses(&run);
    else
        press_keys(&run);
    finish(&run);
    watch_desktop_close(run.desktop);
    watch_listener_close(run.listener);

    if (run.status != THOCK_OK || capture->press_count == config->presses)
        return run.status;
    if (capture->press_count < WATCH_MIN_PRESSES)
        return THOCK_FAIL(error, THOCK_CANCELLED,
                          "%s after %zu of %zu presses, and an answer takes at least %d. Run it "
                          "again, and leave the game in focus until thock has finished.",
                          run.stopped_by, capture->press_count, config->presses, WATCH_MIN_PRESSES);
    THOCK_NOTIFY_WITH(notices, NOTICE_PRESSES_CUT_SHORT,
                      .number = {(double)capture->press_count, (double)config->presses},
                      .text = {run.stopped_by});
    return THOCK_OK;
}
