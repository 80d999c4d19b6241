#include "measure/delay/arrivals.h"

#include "measure/dsp/correlate.h"
#include "measure/dsp/spectrum.h"

/* Levels, as shares of a path's strongest peak. */
static const double LOUD_SHARE = 0.316;        /* -10 dB: echoes that chain back to their source */
static const double USUAL_DIRECT_SHARE = 0.25; /* -12 dB: a direct sound is seldom weaker */
static const double DIRECT_SHARE = 0.1;        /* -20 dB: the weakest direct sound */
static const double OTHER_PATH_SHARE = 0.026;  /* -30 dB, and a margin */

static const double PEAK_SIGMAS = 6, OTHER_PATH_SIGMAS = 8;
static const double SIDELOBE_MARGIN = 1.4, SIDELOBE_SIGMAS = 3.5;
static const double GHOST_SHARE = 0.4, ECHO_GHOST_GAIN = 3;
static const double BACKGROUND_MARGIN = 1.5;
static const double SKIRT_MS = 2; /* how long before its peak a pulse may begin */
enum { NEAREST_PARENT_FRAMES = 8, MIN_PIECE_REACH = 64, MAX_CANDIDATES = 200 };

static bool is_peak(const delay_response *response, int64_t lag)
{
    double level = delay_level_at(response, lag);
    return level >= delay_level_at(response, lag - 1) && level > delay_level_at(response, lag + 1);
}

/* The height, from 0 to 1, at which the pulse at `peak` rings `distance` ahead of itself. A narrow
 * band or a tonal reference makes it ring. With its phases set to zero, the response around it is
 * that pulse alone; an earlier arrival shows there at no more than half of its true height. */
static double ringing_share(const delay_response *response, int64_t peak, int64_t distance)
{
    int64_t reach = 4 * distance + MIN_PIECE_REACH;
    thock_signal piece = thock_signal_copy(response->wave, thock_span_around(peak, reach));
    thock_signal_fade(piece, (size_t)reach / 2);
    thock_spectrum spectrum = thock_spectrum_of(piece, 0);
    for (size_t bin = 0; bin < spectrum.bin_count; bin++)
        spectrum.bins[bin] = (thock_bin){hypotf(spectrum.bins[bin].re, spectrum.bins[bin].im), 0};
    spectrum.first = 0;
    thock_signal_replace(&piece, thock_spectrum_to_signal(&spectrum, thock_span_around(0, reach)));
    thock_signal_replace(&piece, thock_envelope(piece));

    double top = thock_signal_at(piece, 0);
    double ringing = thock_signal_peak(thock_signal_view(piece, thock_span_around(distance, 1)));
    thock_spectrum_free(&spectrum);
    thock_signal_free(&piece);
    return top > 0 ? ringing / top : 0;
}

/* Whether the peak at `lag` is only the ringing of a stronger one, up to `last`, with noise on top.
 */
static bool is_sidelobe(const delay_response *response, int64_t lag, int64_t last)
{
    double level =
        delay_level_at(response, lag) - SIDELOBE_SIGMAS * delay_noise_before(response, lag);
    int64_t tried = lag;
    for (int64_t reach = NEAREST_PARENT_FRAMES;; reach *= 2) {
        int64_t end = lag + reach < last ? lag + reach : last;
        int64_t parent = delay_strongest_in(response, (thock_span){lag, end + 1});
        if (parent != tried && is_peak(response, parent) &&
            level < SIDELOBE_MARGIN * delay_level_at(response, parent) *
                        ringing_share(response, parent, parent - lag))
            return true;
        if (end == last)
            return false;
        tried = parent;
    }
}

/* The first true peak above `threshold` in the path's length before `from`; else `from`. */
static int64_t first_peak_before(const delay_response *response, int64_t from, int64_t strongest,
                                 double threshold)
{
    int candidates = 0;
    int64_t lag = from - whole_frames(DELAY_PATH_MS, response->sample_rate);
    for (; lag < from && candidates < MAX_CANDIDATES; lag++)
        if (delay_level_at(response, lag) >= threshold && is_peak(response, lag)) {
            if (!is_sidelobe(response, lag, strongest))
                return lag;
            candidates++;
        }
    return from;
}

delay_path delay_trace_path(const delay_response *response, int64_t strongest)
{
    double level = delay_level_at(response, strongest);
    double noise_limit = PEAK_SIGMAS * delay_noise_before(response, strongest);
    /* In a hall the loudest echo can come later than a path's length, after other loud ones. */
    int64_t start = strongest;
    for (int64_t from = start + 1; start < from;) {
        from = start;
        start = first_peak_before(response, from, strongest, fmax(LOUD_SHARE * level, noise_limit));
    }
    int64_t length = whole_frames(DELAY_PATH_MS, response->sample_rate);
    double background = delay_level_in(response, (thock_span){start - 2 * length, start - length});
    double threshold = fmax(fmax(DIRECT_SHARE * level, BACKGROUND_MARGIN * background),
                            PEAK_SIGMAS * delay_noise_before(response, start));
    return (delay_path){first_peak_before(response, start, strongest, threshold), strongest, level};
}

thock_span delay_path_lags(delay_path path, double sample_rate)
{
    int64_t skirt = whole_frames(SKIRT_MS, sample_rate);
    int64_t end = path.direct + whole_frames(DELAY_PATH_MS, sample_rate);
    return (thock_span){path.direct - skirt,
                        end > path.strongest + skirt ? end : path.strongest + skirt};
}

bool delay_reverberates(const delay_response *response, delay_path path)
{
    /* Noise, and the ringing of the reference, are as strong before the pulse as after it. */
    const double excess_power = 1.5;
    int64_t near = whole_frames(SKIRT_MS, response->sample_rate);
    int64_t far = whole_frames(DELAY_PATH_MS, response->sample_rate);
    thock_span before = {path.direct - far + 1, path.direct - near + 1};
    thock_span after = {path.direct + near, path.direct + far};
    return thock_signal_energy(thock_signal_view(response->wave, after)) >
           excess_power * thock_signal_energy(thock_signal_view(response->wave, before));
}

int64_t delay_earliest_direct(const delay_response *response, delay_path path)
{
    const double luck_sigmas = 2; /* how far noise may have pulled the direct sound down */
    double noise = delay_noise_before(response, path.direct);
    double threshold = USUAL_DIRECT_SHARE * path.level - luck_sigmas * noise;
    if (threshold >= PEAK_SIGMAS * noise || !delay_reverberates(response, path))
        return path.direct;
    return first_peak_before(response, path.direct, path.strongest, threshold);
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
    const delay_response *whole, *rest;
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
    return LOUD_SHARE * level > delay_level_in(hunt->rest, before) &&
           LOUD_SHARE * level >
               delay_level_in(hunt->whole, thock_span_overlap(before, hunt->taken));
}

/* Where the reference repeats itself, subtraction leaves a ghost of the main path, and one of the
 * echoes that came too late to be subtracted. Just ahead of the path it leaves some ringing. */
static bool is_ghost(const path_hunt *hunt, delay_path path)
{

    int64_t length = whole_frames(DELAY_PATH_MS, hunt->rest->sample_rate);
    int64_t distance = path.strongest - hunt->main.strongest;
    if (distance < 0 && distance > -length)
        return is_sidelobe(hunt->whole, path.strongest, hunt->main.strongest);
    thock_span distances = {distance - 3 * length, distance + length};
    if (distance > 0 && distances.first < length / 2)
        distances.first = length / 2;
    if (distance < 0 && distances.end > distance / 2)
        distances.end = distance / 2;
    double late_echo =
        delay_level_in(hunt->rest, (thock_span){hunt->taken.end, hunt->taken.end + length});
    double source = fmin(SIDELOBE_MARGIN * hunt->main.level,
                         GHOST_SHARE * hunt->main.level + ECHO_GHOST_GAIN * late_echo);
    return path.level < delay_self_likeness(hunt->pair, distances) * source;
}

size_t delay_find_other_paths(const delay_pair *pair, const delay_response *whole,
                              const delay_response *rest, thock_span lags, delay_path main,
                              delay_path *paths, size_t capacity)
{
    path_hunt hunt = {pair,
                      whole,
                      rest,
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
        double threshold = fmax(DIRECT_SHARE * path.level, delay_level_at(rest, head));
        path.direct = first_peak_before(rest, path.strongest, path.strongest, threshold);
        count = keep_strongest(path, paths, count, capacity);
    }
    return count;
}
