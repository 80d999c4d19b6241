#include "calib/taps/keys.h"

#include "calib/support/units.h"

/* A switch bounces for a few ms, and some systems repeat a key as a release and a press. */
static const int64_t BOUNCE_NS = 30 * NS_PER_MS;
static const int64_t DOUBLE_TAP_NS = 200 * NS_PER_MS;

/* The key's entry, or the stalest one, emptied for it. */
static struct thock_key_state *state_of(thock_key_filter *filter, int key, int64_t at_ns)
{
    struct thock_key_state *stalest = filter->recent;
    for (size_t i = 0; i < filter->count; i++) {
        if (filter->recent[i].key == key)
            return &filter->recent[i];
        if (filter->recent[i].event_ns < stalest->event_ns)
            stalest = &filter->recent[i];
    }
    if (filter->count < THOCK_TRACKED_KEYS)
        stalest = &filter->recent[filter->count++];
    *stalest = (struct thock_key_state){.key = key, .event_ns = at_ns - BOUNCE_NS};
    return stalest;
}

bool thock_key_is_tap(thock_key_filter *filter, int key, bool down, int64_t at_ns)
{
    struct thock_key_state *state = state_of(filter, key, at_ns);
    bool is_press = down && !state->down && at_ns - state->event_ns >= BOUNCE_NS;
    state->down = down;
    state->event_ns = at_ns;
    if (!is_press)
        return false;

    bool is_double = filter->pressed_before && at_ns - filter->press_ns < DOUBLE_TAP_NS;
    filter->pressed_before = true;
    filter->press_ns = at_ns;
    return !is_double;
}
