#include "measure/watch/capture/choice.h"

#include "calib/support/text.h"
#include "measure/watch/capture/now.h"

enum { MOST_WINDOWS = 128, MOST_NAMED = 8, LOOK_EVERY_MS = 50 };
static const double CLICK_LIMIT_S = 30, FOCUS_LIMIT_S = 2;

/* A window that is only passed on the way to the game must not get the keys. */
static const double SETTLE_S = 1;

typedef struct {
    char text[600];
} title_list;

static title_list titles_holding(const watch_window *windows, size_t count, const char *part)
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

thock_status watch_match_title(const watch_window *windows, size_t count, const char *title,
                               watch_window *match, thock_error *error)
{
    size_t whole = 0, partial = 0;
    for (size_t i = 0; i < count; i++) {
        /* A terminal often shows the running command as its title, and so holds this one. */
        if (thock_contains_ignoring_case(windows[i].title, "--window"))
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
                          "Several windows have \"%s\" in their title: %s. Give --window more of "
                          "the title, or leave it out and click on the game.",
                          title, titles_holding(windows, count, title).text);
    return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                      "No window has \"%s\" in its title. Start the game first. The windows that "
                      "thock can see: %s.%s",
                      title, titles_holding(windows, count, "").text,
                      watch_desktop_hidden_windows());
}

static thock_status cancelled(thock_error *error)
{
    return THOCK_FAIL(error, THOCK_CANCELLED, "Stopped before any key was pressed.");
}

static bool ask_for_click(const watch_config *config)
{
    thock_os_sleep_ms(LOOK_EVERY_MS);
    return config->progress(config->user, &(watch_progress){0});
}

static thock_status focus_by_title(const watch_config *config, watch_desktop *desktop,
                                   watch_window *window, thock_error *error)
{
    watch_window windows[MOST_WINDOWS];
    size_t count = watch_desktop_list(desktop, windows, MOST_WINDOWS);
    thock_status status = watch_match_title(windows, count, config->window, window, error);
    if (status != THOCK_OK)
        return status;
    watch_desktop_focus(desktop, window);
    double end_s = watch_now_s() + (config->is_attended ? CLICK_LIMIT_S : FOCUS_LIMIT_S);
    while (watch_desktop_focused(desktop).id != window->id) {
        if (!ask_for_click(config))
            return cancelled(error);
        if (watch_now_s() > end_s)
            return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                              "The desktop would not give \"%s\" the focus, so no key was pressed. "
                              "Run the command again, and click on that window.",
                              window->title);
    }
    return THOCK_OK;
}

static thock_status no_game_in_focus(watch_desktop *desktop, thock_error *error)
{
    watch_window windows[MOST_WINDOWS];
    size_t count = watch_desktop_list(desktop, windows, MOST_WINDOWS);
    return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                      "No game's window came into focus, so no key was pressed. Name it with "
                      "--window TITLE. The windows that thock can see: %s.%s",
                      titles_holding(windows, count, "").text, watch_desktop_hidden_windows());
}

static thock_status wait_for_click(const watch_config *config, watch_desktop *desktop,
                                   watch_window *window, thock_error *error)
{
    uintptr_t terminal = window->id;
    double since_s = watch_now_s(), end_s = since_s + CLICK_LIMIT_S;
    while (watch_now_s() < end_s) {
        if (!ask_for_click(config))
            return cancelled(error);
        uintptr_t before = window->id;
        *window = watch_desktop_focused(desktop);
        if (window->id != before)
            since_s = watch_now_s();
        if (window->id && window->id != terminal && watch_now_s() - since_s >= SETTLE_S)
            return THOCK_OK;
    }
    return no_game_in_focus(desktop, error);
}

thock_status watch_choose_window(const watch_config *config, watch_desktop *desktop,
                                 watch_listener *listener, watch_window *window, thock_error *error)
{
    if (config->window)
        return focus_by_title(config, desktop, window, error);
    *window = watch_desktop_focused(desktop);
    /* Someone who has just typed the command has the terminal in focus, which plays no sound. */
    if (config->is_attended && !watch_listener_hears(listener, window->process_id))
        return wait_for_click(config, desktop, window, error);
    return window->id ? THOCK_OK : no_game_in_focus(desktop, error);
}
