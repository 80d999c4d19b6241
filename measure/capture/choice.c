/* The keys and the window that the user named. */
#include "measure/capture/desktop.h"

#include "calib/support/array.h"
#include "calib/support/text.h"

#include <string.h>

static const struct {
    const char *name, *other_name;
} USUAL_KEYS[] = {
    {"space", "spacebar"}, {"Return", "enter"},  {"Escape", "esc"},
    {"Tab", ""},           {"BackSpace", ""},    {"Up", ""},
    {"Down", ""},          {"Left", ""},         {"Right", ""},
    {"Control_L", "ctrl"}, {"Shift_L", "shift"}, {"Alt_L", "alt"},
    {"click", ""},
};

bool capture_is_click(const char *name)
{
    return strcmp(name, "click") == 0;
}

static const char *proper_name(const char *typed)
{
    for (size_t i = 0; i < THOCK_COUNT(USUAL_KEYS); i++)
        if (thock_same_ignoring_case(typed, USUAL_KEYS[i].name) ||
            thock_same_ignoring_case(typed, USUAL_KEYS[i].other_name))
            return USUAL_KEYS[i].name;
    return typed;
}

thock_status capture_parse_keys(const char *list, capture_keys *keys, thock_error *error)
{
    *keys = (capture_keys){0};
    for (const char *rest = list;; rest++) {
        const char *start = rest;
        size_t length = strcspn(rest, ",");
        rest += length;
        thock_trim(&start, &length);
        char typed[sizeof keys->names[0]];
        if (length == 0 || length >= sizeof typed || keys->count == CAPTURE_MAX_KEYS)
            return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                              "Name 1 to %d keys, with commas between them, such as space or "
                              "Down,Up. The comma's own key is called comma.",
                              CAPTURE_MAX_KEYS);
        thock_print_to(typed, sizeof typed, "%.*s", (int)length, start);
        thock_copy_text(keys->names[keys->count++], sizeof typed, proper_name(typed));
        if (!*rest)
            return THOCK_OK;
    }
}

thock_status capture_unknown_key(const char *name, thock_error *error)
{
    thock_nearest_name nearest = {.typed = name};
    for (size_t i = 0; i < THOCK_COUNT(USUAL_KEYS); i++)
        thock_offer_name(&nearest, USUAL_KEYS[i].name);
    if (nearest.best && nearest.best_edits < strlen(nearest.best))
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT, "There is no key \"%s\". Did you mean %s?",
                          name, nearest.best);
    return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                      "There is no key \"%s\". Keys have the names that X gives them, such as "
                      "space, Return, Down, a, 1, slash and F5.",
                      name);
}

enum { MOST_NAMED = 8 };

window_titles capture_titles(const capture_window *windows, size_t count, const char *part)
{
    window_titles list = {""};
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
                          title, capture_titles(windows, count, title).text);
    return THOCK_FAIL(error, THOCK_NO_DISPLAY,
                      "No window has \"%s\" in its title. Start the game first. The windows that "
                      "thock can see: %s.",
                      title, capture_titles(windows, count, "").text);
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
