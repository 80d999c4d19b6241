#include "measure/capture/run.h"

#include "calib/support/random.h"
#include "calib/support/text.h"
#include "measure/capture/desktop.h"

/* The game is heard and seen undisturbed first. After the last press, the sound that is still
 * with the server has to arrive. */
static const double LEAD_S = 1, MOST_LEAD_S = 5, TAIL_S = 0.5, POLL_S = 0.01,
                    PERMISSION_LIMIT_S = 60;

/* Long enough for a game that reads the keyboard 20 times a second. It varies, so that a sound
 * which follows the key's release can be told from one that follows its press. */
static const double LEAST_HOLD_MS = 55, MOST_HOLD_MS = 135;

/* A window that is only passed on the way to the game keeps the focus for less than SETTLE_S. */
static const double CLICK_LIMIT_S = 30, FOCUS_LIMIT_S = 2, SETTLE_S = 1;
enum { MOST_WINDOWS = 128, LOOK_EVERY_MS = 50 };

typedef struct {
    const capture_config *config;
    game_capture *capture;
    capture_desktop *desktop;
    capture_listener *listener;
    thock_random random;
    thock_status status;
    thock_error *error;
    size_t pressed; /* in all */
    capture_stage stage;
    enum { NOT_STOPPED, BY_USER, BY_FOCUS, BY_TIME } stopped_by;
} session;

static thock_status ask_for_click(const session *run)
{
    thock_os_sleep_ms(LOOK_EVERY_MS);
    if (run->config->progress(run->config->user, &(capture_progress){.stage = CAPTURE_WANTS_FOCUS}))
        return THOCK_OK;
    return THOCK_FAIL(run->error, THOCK_CANCELLED, "Stopped before the game was chosen.");
}

static thock_status focus_by_title(const session *run, capture_window *window)
{
    capture_window windows[MOST_WINDOWS];
    size_t count = capture_desktop_list(run->desktop, windows, MOST_WINDOWS);
    thock_status status =
        capture_match_title(windows, count, run->config->window, window, run->error);
    if (status == THOCK_NO_DISPLAY && run->error)
        thock_append_to(run->error->message, sizeof run->error->message, "%s",
                        capture_desktop_hidden_windows());
    if (status != THOCK_OK)
        return status;
    capture_desktop_focus(run->desktop, window);

    double end_s = capture_now_s() + (run->config->is_attended ? CLICK_LIMIT_S : FOCUS_LIMIT_S);
    while (status == THOCK_OK && capture_desktop_focused(run->desktop).id != window->id) {
        status = ask_for_click(run);
        if (status == THOCK_OK && capture_now_s() > end_s)
            return THOCK_FAIL(run->error, THOCK_NO_DISPLAY,
                              "The desktop would not give \"%s\" the focus, so no key was pressed. "
                              "Run the command again, and click on that window.",
                              window->title);
    }
    return status;
}

/* Through tmux or ssh, nothing ties a terminal to thock. So the window that has the focus at first
 * is taken only if it is known to play sound; otherwise the user must click on another. */
static thock_status take_focused(const session *run, capture_window *window)
{
    *window = capture_desktop_focused(run->desktop);
    uintptr_t first = window->id;
    if (first && !window->may_be_terminal &&
        capture_listener_hears(run->listener, window->process_id))
        return THOCK_OK;
    double since_s = capture_now_s(), end_s = since_s + CLICK_LIMIT_S;
    while (run->config->is_attended && capture_now_s() < end_s) {
        if (ask_for_click(run) != THOCK_OK)
            return THOCK_CANCELLED;
        uintptr_t before = window->id;
        *window = capture_desktop_focused(run->desktop);
        if (window->id != before)
            since_s = capture_now_s();
        if (window->id && window->id != first && !window->may_be_terminal &&
            capture_now_s() - since_s >= SETTLE_S)
            return THOCK_OK;
    }
    capture_window windows[MOST_WINDOWS];
    size_t count = capture_desktop_list(run->desktop, windows, MOST_WINDOWS);
    return THOCK_FAIL(run->error, THOCK_NO_DISPLAY,
                      "No game's window came into focus, so no key was pressed. Name it by its "
                      "title. The windows that thock can see: %s.%s",
                      capture_titles(windows, count, "").text, capture_desktop_hidden_windows());
}

static bool goes_on(const session *run)
{
    return run->status == THOCK_OK && !run->stopped_by;
}

static void capture_until(session *run, double end_s)
{
    while (run->status == THOCK_OK && capture_now_s() < end_s) {
        if (!capture_desktop_wait(run->desktop, fmin(end_s, capture_now_s() + POLL_S)))
            run->status = THOCK_FAIL(run->error, THOCK_NO_DISPLAY,
                                     "The display closed during the run. Start it and the game "
                                     "again, then try again.");
        else if (run->capture->out_of_memory)
            run->status = THOCK_OUT_OF_MEMORY(run->error);
        else
            run->status = capture_listener_poll(run->listener, run->error);
        capture_progress progress = {run->stage, run->capture->window, run->capture->press_count,
                                     (double)run->capture->sound.count / run->capture->sample_rate};
        if (!run->config->progress(run->config->user, &progress)) {
            run->stopped_by = BY_USER;
            return;
        }
    }
}

static void await_permission(session *run)
{
    double began_s = capture_now_s();
    while (goes_on(run) && !capture_desktop_may_press(run->desktop)) {
        capture_until(run, capture_now_s() + POLL_S);
        if (capture_now_s() > began_s + LEAD_S)
            run->stage = CAPTURE_WANTS_PERMISSION;
        if (capture_now_s() > began_s + PERMISSION_LIMIT_S)
            run->status = THOCK_FAIL(run->error, THOCK_NO_DISPLAY,
                                     "The desktop did not let thock press keys. Allow that in its "
                                     "dialog and click on the game, or press the key by hand.");
    }
    if (run->stage == CAPTURE_WANTS_PERMISSION)
        capture_until(run, capture_now_s() + LEAD_S);
    run->stage = CAPTURE_RUNNING;
}

/* An output that was idle has mixed up to 2 s ahead, and its monitor gives nothing until then. */
static void capture_lead(session *run)
{
    const game_capture *capture = run->capture;
    double end_s = capture_now_s() + MOST_LEAD_S;
    while (goes_on(run) && (double)capture->sound.count < LEAD_S * capture->sample_rate &&
           capture_now_s() < end_s)
        capture_until(run, capture_now_s() + POLL_S);
}

static void press_keys(session *run)
{
    const capture_config *config = run->config;
    game_capture *capture = run->capture;
    while (goes_on(run) && capture->press_count < config->presses) {
        size_t key = run->pressed++ % config->keys.count;
        double at_s = capture_desktop_press(run->desktop, key);
        if (isnan(at_s)) {
            run->stopped_by = BY_FOCUS;
            return;
        }
        capture_press *press = &capture->presses[capture->press_count++];
        capture_until(run,
                      at_s + thock_random_between(&run->random, LEAST_HOLD_MS, MOST_HOLD_MS) / 1e3);
        *press = (capture_press){at_s, 1000 * (capture_now_s() - at_s), key};
        capture_desktop_release(run->desktop);
        /* A random gap puts the presses at every phase of the game's frames and of its music. */
        if (capture->press_count < config->presses)
            capture_until(run,
                          at_s + config->gap_ms * thock_random_between(&run->random, 1, 1.5) / 1e3);
    }
}

static void wait_for_presses(session *run)
{
    double end_s = capture_now_s() + CAPTURE_MAX_SECONDS;
    while (goes_on(run) && run->capture->press_count < run->config->presses) {
        capture_until(run, capture_now_s() + POLL_S);
        if (capture_now_s() > end_s)
            run->stopped_by = BY_TIME;
    }
}

/* Keeps the presses whose answers had time to come. */
static void finish(session *run)
{
    game_capture *capture = run->capture;
    capture->press_count = min_size(capture->press_count, run->config->presses);
    size_t count = capture->press_count;
    double answer_s = capture->reach_ms / 1000 + TAIL_S;
    if (count > 0)
        capture_until(run, capture->presses[count - 1].at_s + answer_s);
    while (count > 0 && capture->presses[count - 1].at_s + answer_s > capture_now_s())
        count--;
    capture->press_count = count;
}

/* A press near which the sound server lost time cannot be timed, whatever the game did. While
 * they are few, such presses are taken back, to be made again. False if none was. */
static bool take_back_undated(session *run)
{
    game_capture *capture = run->capture;
    double moments_s[MAX_CUES], frames[MAX_CUES];
    capture_timeline timeline;
    size_t count = capture->press_count;
    for (size_t i = 0; i < count; i++)
        moments_s[i] = capture->presses[i].at_s;
    if (!goes_on(run) || !capture_place_moments(capture, moments_s, count, frames, &timeline) ||
        2 * keep_known(frames, count, moments_s) <= count)
        return false;
    capture->press_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(frames[i]))
            capture->presses[capture->press_count++] = capture->presses[i];
    return capture->press_count < count;
}

static void press_until_dated(session *run)
{
    enum { MOST_ROUNDS = 4 };
    int rounds = 0;
    do {
        press_keys(run);
        finish(run);
    } while (++rounds < MOST_ROUNDS && take_back_undated(run));
}

static thock_status start(session *run)
{
    capture_window window;
    thock_error *error = run->error;
    thock_status status = capture_desktop_open(&run->config->keys, &run->desktop, error);
    if (status == THOCK_OK)
        status = capture_listener_open(&run->listener, error);
    if (status == THOCK_OK)
        status = run->config->window ? focus_by_title(run, &window) : take_focused(run, &window);
    if (status == THOCK_OK)
        status = capture_check_reach(&window, &run->config->keys, error);
    if (status != THOCK_OK)
        return status;
    thock_copy_text(run->capture->window, sizeof run->capture->window, window.title);
    status = capture_listener_start(run->listener, window.process_id, run->capture, error);
    if (status != THOCK_OK)
        return status;
    return capture_desktop_attach(run->desktop, &window, run->config->by_hand, run->capture, error);
}

thock_status capture_run(const capture_config *config, game_capture *capture,
                         thock_notices *notices, thock_error *error)
{
    *capture = (game_capture){.reach_ms = config->gap_ms};
    session run = {.config = config,
                   .capture = capture,
                   .random = {(uint64_t)thock_now_ns()},
                   .error = error,
                   .stage = CAPTURE_RUNNING};
    run.status = start(&run);
    if (config->keys.count && !config->by_hand)
        await_permission(&run);
    capture_lead(&run);
    capture->press_count = 0; /* any by hand came too soon */
    if (config->keys.count == 0 && goes_on(&run))
        capture_until(&run, capture_now_s() + config->seconds - LEAD_S);
    else if (config->by_hand)
        wait_for_presses(&run);
    else
        press_until_dated(&run);
    finish(&run);
    capture_desktop_close(run.desktop);
    capture_listener_close(run.listener);

    capture->has_lost_time = run.pressed > config->presses;
    if (capture->has_lost_time)
        THOCK_NOTIFY(notices, NOTICE_SERVER_LOST_TIME);
    if (run.status != THOCK_OK || capture->press_count == config->presses)
        return run.status;
    static const notice_id reasons[] = {[NOT_STOPPED] = NOTICE_PRESSES_STOPPED,
                                        [BY_USER] = NOTICE_PRESSES_STOPPED,
                                        [BY_FOCUS] = NOTICE_PRESSES_LOST_FOCUS,
                                        [BY_TIME] = NOTICE_PRESSES_TIMED_OUT};
    THOCK_NOTIFY_WITH(notices, reasons[run.stopped_by],
                      .number = {(double)capture->press_count, (double)config->presses});
    if (capture->press_count >= CAPTURE_MIN_PRESSES)
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_CANCELLED,
                      "An answer takes at least %d presses. Try again, and leave the game in focus "
                      "until thock has finished.",
                      CAPTURE_MIN_PRESSES);
}
