#include "measure/capture/key_names.h"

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
