#include "measure/delay/arrivals.h"

#include "measure/delay/onset.h"

static const double OTHER_PATH_SHARE = 0.026; /* -30 dB, and a margin */
static const double OTHER_PATH_SIGMAS = 8;
static const double DECAY_SHARE = 0.316; /* of a new path: the most that may come just before it */
static const double GHOST_MARGIN = 1.4, GHOST_SHARE = 0.4, ECHO_GHOST_GAIN = 3;
static const double SKIRT_MS = 2; /* how long before its peak a pulse may begin */

thock_span delay_path_lags(delay_path path, double sample_rate)
{
    int64_t skirt = whole_frames(SKIRT_MS, sample_rate);
    int64_t end = path.direct + whole_frames(DELAY_PATH_MS, sample_rate);
    return (thock_span){path.first - skirt,
                        end > path.strongest + skirt ? end : path.strongest + skirt};
}

bool delay_reverberates(const delay_response *response, int64_t direct)
{
    /* Noise, and the ringing of the reference, are as strong before the pulse as after it. */
    const double excess_power = 1.5;
    int64_t near = whole_frames(SKIRT_MS, response->sample_rate);
    int64_t far = whole_frames(DELAY_PATH_MS, response->sample_rate);
    thock_span before = {direct - far + 1, direct - near + 1};
    thock_span after = {direct + near, direct + far};
    return thock_signal_energy(thock_signal_view(response->wave, after)) >
           excess_power * thock_signal_energy(thock_signal_view(response->wave, before));
}

/* Keeps `paths` in order of level. */
static size_t keep_strongest(delay_path path, delay_path *paths, size_t count, size_t capacity)
{
    size_t place = count;
    for (; place > 0 && paths[place - 1].level < path.level; place--)
        if (place < capacity)
            paths[place] = paths[place - 1];
    if (place < capacity)
        paths[place] = path;
    return min_size(count + 1, capacity);
}

typedef struct {
    const delay_pair *pair;
    const delay_response *whole, *rest, *causal;
    delay_path main;
    thock_span taken; /* by the main path */
    double least_level;
} path_hunt;

/* Whether the peak at `lag` rises well above all that came in a path's length before it. */
static bool starts_a_path(const path_hunt *hunt, int64_t lag)
{
    double level = delay_level_at(hunt->rest, lag), rate = hunt->rest->sample_rate;
    if (level < hunt->least_level || (lag >= hunt->taken.first && lag < hunt->taken.end))
        return false;
    thock_span before = {lag - whole_frames(DELAY_PATH_MS, rate),
                         lag - whole_frames(SKIRT_MS, rate)};
    return DECAY_SHARE * level > delay_level_in(hunt->rest, before) &&
           DECAY_SHARE * level >
               delay_level_in(hunt->whole, thock_span_overlap(before, hunt->taken));
}

static bool shows_ahead(const path_hunt *hunt, delay_path path)
{
    const delay_response *causal = hunt->causal;
    int64_t skirt = whole_frames(SKIRT_MS, causal->sample_rate);
    double level = delay_level_in(causal, thock_span_around(path.strongest, skirt));
    return DECAY_SHARE * level > delay_level_in(causal, (thock_span){path.strongest - 10 * skirt,
                                                                     path.strongest - skirt});
}

/* Where the reference repeats itself, subtraction leaves a ghost of the main path, and one of the
 * echoes that came too late to be subtracted. Ahead of the path, the causal response has none. */
static bool is_ghost(const path_hunt *hunt, delay_path path)
{
    int64_t length = whole_frames(DELAY_PATH_MS, hunt->rest->sample_rate);
    int64_t distance = path.strongest - hunt->main.strongest;
    if (distance < 0 && path.strongest > hunt->causal->wave.first && !shows_ahead(hunt, path))
        return true;
    if (distance < 0 && distance > -length)
        return false;
    thock_span distances = {distance - 3 * length, distance + length};
    if (distance > 0 && distances.first < length / 2)
        distances.first = length / 2;
    if (distance < 0 && distances.end > distance / 2)
        distances.end = distance / 2;
    double late_echo =
        delay_level_in(hunt->rest, (thock_span){hunt->taken.end, hunt->taken.end + length});
    double source = fmin(GHOST_MARGIN * hunt->main.level,
                         GHOST_SHARE * hunt->main.level + ECHO_GHOST_GAIN * late_echo);
    return path.level < delay_self_likeness(hunt->pair, distances) * source;
}

size_t delay_find_other_paths(const delay_pair *pair, const delay_response *whole,
                              const delay_response *rest, const delay_response *causal,
                              thock_span lags, delay_path main, delay_path *paths, size_t capacity)
{
    path_hunt hunt = {pair,
                      whole,
                      rest,
                      causal,
                      main,
                      delay_path_lags(main, rest->sample_rate),
                      fmax(OTHER_PATH_SHARE * main.level,
                           OTHER_PATH_SIGMAS * delay_noise_before(rest, main.direct))};
    int64_t step = whole_frames(SKIRT_MS, rest->sample_rate);
    size_t count = 0;
    for (int64_t first = lags.first, end; first < lags.end; first = end) {
        end = first + step;
        int64_t head = delay_strongest_in(rest, (thock_span){first, end});
        if (!starts_a_path(&hunt, head))
            continue;
        end = head + whole_frames(DELAY_PATH_MS, rest->sample_rate);
        if (head < hunt.taken.first && end > hunt.taken.first)
            end = hunt.taken.first;
        delay_path path = {.strongest = delay_strongest_in(rest, (thock_span){head, end})};
        path.level = delay_level_at(rest, path.strongest);
        if (is_ghost(&hunt, path))
            continue;
        delay_onset onset = delay_find_onset(rest, path.strongest, 0, DELAY_NO_EDGE);
        path.direct = onset.direct > head && onset.direct <= path.strongest ? onset.direct : head;
        count = keep_strongest(path, paths, count, capacity);
    }
    return count;
}
