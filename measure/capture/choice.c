#include "measure/capture/choice.h"

#include "calib/support/text.h"
#include "measure/capture/now.h"

enum { MOST_WINDOWS = 128, MOST_NAMED = 8, LOOK_EVERY_MS = 50 };
static const double CLICK_LIMIT_S = 30, FOCUS_LIMIT_S = 2;

/* A window that is only passed on the way to the game must not get the keys. */
static const double SETTLE_S = 1;

typedef struct {
    char text[600];
} title_list;

static title_list titles_holding(const capture_window *windows, size_t count, const char *part)
{
    title_list list = {""};
    size_t named = 0;
    for (size_t i = 0; i < count; i++)
        if ((!*part || thock_contains_ignoring_case(windows[i].title, part)) &&
            named++ < MOST_NAMED) {
            char title[60];
            thock_copy_text(title, sizeof title, windows[i].title);
            thock_append_to(list.text, sizeof list.text, "%s\"%s\"", named > 1 ? ", " : "", title);
        }
    if (named == 0 || named > MOST_NAMED)
        thock_append_to(list.text, sizeof list.text, "%s", named ? " and more" : "none");
    return list;
}

thock_status capture_match_title(const capture_window *windows, size_t count, const char *title,
                                 capture_window *match, thock_error *error)
{
    size_t whole = 0, partial = 0;
    for (size_t i = 0; i < count; i++) {
        /* A terminal often shows the running command as its title, and so holds this one. */
        if (windows[i].may_be_terminal ||
            thock_contains_ignoring_case(windows[i].title, "--window"))
            continue;
        bool is_whole = thock_same_ignoring_case(windows[i].title, title);
        bool is_partial = !is_whole && thock_contains_ignoring_case(windows[i].title, title);
        whole += is_whole;
        partial += is_partial;
        if (is_whole || (is_partial && whole == 0))
            *match = windows[i];
    }
    if (whole == 1 || (whole == 0 && partial == 1))
        return THOCK_OK;
    if (whole + partial > 0)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "Several windows have \"%s\" in their title: %s. Give more of the title.",
                          title, titles_holding(windows, count, title).text);
    return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                      "No window has \"%s\" in its title. Start the game first. The windows that "
                      "thock can see: %s.%s",
                      title, titles_holding(windows, count, "").text,
                      capture_desktop_hidden_windows());
}

thock_status capture_check_reach(const capture_window *window, const capture_keys *keys,
                                 thock_error *error)
{
    if (!window->is_elevated || keys->count == 0)
        return THOCK_OK;
    return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                      "\"%s\" runs as administrator, so Windows keeps its keys from thock. Start "
                      "the game normally, or start thock as administrator too.",
                      window->title);
}

static thock_status cancelled(thock_error *error)
{
    return THOCK_FAIL(error, THOCK_CANCELLED, "Stopped before the game was chosen.");
}

static bool ask_for_click(const capture_config *config)
{
    thock_os_sleep_ms(LOOK_EVERY_MS);
    return config->progress(config->user, &(capture_progress){.stage = CAPTURE_WANTS_FOCUS});
}

static thock_status focus_by_title(const capture_config *config, capture_desktop *desktop,
                                   capture_window *window, thock_error *error)
{
    capture_window windows[MOST_WINDOWS];
    size_t count = capture_desktop_list(desktop, windows, MOST_WINDOWS);
    thock_status status = capture_match_title(windows, count, config->window, window, error);
    if (status != THOCK_OK)
        return status;
    capture_desktop_focus(desktop, window);

    double end_s = capture_now_s() + (config->is_attended ? CLICK_LIMIT_S : FOCUS_LIMIT_S);
    while (capture_desktop_focused(desktop).id != window->id) {
        if (!ask_for_click(config))
            return cancelled(error);
        if (capture_now_s() > end_s)
            return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                              "The desktop would not give \"%s\" the focus, so no key was pressed. "
                              "Run the command again, and click on that window.",
                              window->title);
    }
    return THOCK_OK;
}

static thock_status no_game_in_focus(capture_desktop *desktop, thock_error *error)
{
    capture_window windows[MOST_WINDOWS];
    size_t count = capture_desktop_list(desktop, windows, MOST_WINDOWS);
    return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                      "No game's window came into focus, so no key was pressed. Name it by its "
                      "title. The windows that thock can see: %s.%s",
                      titles_holding(windows, count, "").text, capture_desktop_hidden_windows());
}

static thock_status wait_for_click(const capture_config *config, capture_desktop *desktop,
                                   capture_window *window, thock_error *error)
{
    uintptr_t terminal = window->id;
    double since_s = capture_now_s(), end_s = since_s + CLICK_LIMIT_S;
    while (capture_now_s() < end_s) {
        if (!ask_for_click(config))
            return cancelled(error);
        uintptr_t before = window->id;
        *window = capture_desktop_focused(desktop);
        if (window->id != before)
            since_s = capture_now_s();
        if (window->id && window->id != terminal && !window->may_be_terminal &&
            capture_now_s() - since_s >= SETTLE_S)
            return THOCK_OK;
    }
    return no_game_in_focus(desktop, error);
}

thock_status capture_choose_window(const capture_config *config, capture_desktop *desktop,
                                   capture_listener *listener, capture_window *window,
                                   thock_error *error)
{
    if (config->window)
        return focus_by_title(config, desktop, window, error);
    *window = capture_desktop_focused(desktop);
    /* Through tmux or ssh, nothing ties a terminal to thock. So the window in focus is taken only
     * if it is known to play sound. */
    if (window->id && !window->may_be_terminal &&
        capture_listener_hears(listener, window->process_id))
        return THOCK_OK;
    return config->is_attended ? wait_for_click(config, desktop, window, error)
                               : no_game_in_focus(desktop, error);
}
