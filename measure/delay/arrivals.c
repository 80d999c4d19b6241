#include "measure/delay/arrivals.h"

#include "measure/dsp/correlate.h"
#include "measure/dsp/spectrum.h"

/* Levels, as shares of a path's strongest peak. */
static const double LOUD_SHARE = 0.316;        /* -10 dB: echoes that chain back to their source */
static const double USUAL_DIRECT_SHARE = 0.25; /* -12 dB: a direct sound is seldom weaker */
static const double DIRECT_SHARE = 0.1;        /* -20 dB: the weakest direct sound */
static const double OTHER_PATH_SHARE = 0.026;  /* -30 dB, and a margin */

static const double PEAK_SIGMAS = 6;
static const double SIDELOBE_MARGIN = 1.4;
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

/* Whether the peak at `lag` is only the ringing of a stronger one, up to `last`. */
static bool is_sidelobe(const delay_response *response, int64_t lag, int64_t last)
{
    double level = delay_level_at(response, lag);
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

static bool reverberates(const delay_response *response, delay_path path, double noise)
{
    const double excess_power = 1.4;
    int64_t first = path.direct + whole_frames(SKIRT_MS, response->sample_rate);
    int64_t length = whole_frames(DELAY_PATH_MS, response->sample_rate);
    thock_signal after = thock_signal_view(response->wave, (thock_span){first, first + length});
    return thock_signal_energy(after) > excess_power * noise * noise * (double)after.count;
}

int64_t delay_earliest_direct(const delay_response *response, delay_path path)
{
    const double luck_sigmas = 2; /* how far noise may have pulled the direct sound down */
    double noise = delay_noise_before(response, path.direct);
    double threshold = USUAL_DIRECT_SHARE * path.level - luck_sigmas * noise;
    if (threshold >= PEAK_SIGMAS * noise || !reverberates(response, path, noise))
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

/* Whether the peak at `lag` rises well above all that came in the path's length before it. */
static bool stands_out(const delay_response *rest, int64_t lag, delay_path main)
{
    thock_span before = {lag - whole_frames(DELAY_PATH_MS, rest->sample_rate),
                         lag - whole_frames(SKIRT_MS, rest->sample_rate)};
    return LOUD_SHARE * delay_level_at(rest, lag) > delay_level_in(rest, before) &&
           !(lag >= main.direct && before.first <= main.strongest);
}

size_t delay_find_other_paths(const delay_pair *pair, const delay_response *rest, thock_span lags,
                              delay_path main, delay_path *paths, size_t capacity)
{
    const double ghost_share = 0.5; /* of a repeat in the reference, that subtraction may leave */
    int64_t block = whole_frames(SKIRT_MS, rest->sample_rate);
    int64_t length = whole_frames(DELAY_PATH_MS, rest->sample_rate);
    thock_span taken = delay_path_lags(main, rest->sample_rate);
    size_t count = 0;
    for (int64_t first = lags.first; first < lags.end; first += block) {
        int64_t head = delay_strongest_in(rest, (thock_span){first, first + block});
        if (delay_level_at(rest, head) < OTHER_PATH_SHARE * main.level ||
            (head >= taken.first && head < taken.end) || !stands_out(rest, head, main))
            continue;
        int64_t end =
            head < taken.first && head + length > taken.first ? taken.first : head + length;
        int64_t strongest = delay_strongest_in(rest, (thock_span){head, end});
        double level = delay_level_at(rest, strongest);
        first = end - block;
        if (level <
            ghost_share * main.level * delay_self_likeness(pair, strongest - main.strongest))
            continue;
        double threshold = fmax(DIRECT_SHARE * level, fmin(level, delay_level_at(rest, head)));
        delay_path path = {first_peak_before(rest, strongest, strongest, threshold), strongest,
                           level};
        count = keep_strongest(path, paths, count, capacity);
    }
    return count;
}
