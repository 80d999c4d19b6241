#include "measure/delay/arrivals.h"

#include "measure/dsp/rank.h"

#include <stdlib.h>

static const double OTHER_PATH_SHARE = 0.026; /* -30 dB, and a margin */
/* A ghost over the autocorrelation: a loudspeaker may pass only the bands that repeat. */
static const double GHOST_GAIN = 4;

void delay_add_path(delay_paths *paths, delay_arrival arrival)
{
    paths->count = 1 + THOCK_KEEP_BEST(paths->items + 1, paths->count - 1, DELAY_MAX_ARRIVALS - 1,
                                       arrival, level_db);
}

/* Where the reference repeats beyond chance, a codec or a changing gain leaves ghosts of the main
 * path: high ones at the distance at which it repeats, and lower ones elsewhere. */
static double ghost_share(thock_signal reference, int64_t distance, int64_t length)
{
    thock_span all = {length / 2, distance + 4 * length};
    thock_span near = thock_span_overlap(all, thock_span_around(distance, 2 * length));
    double chance = DELAY_CLEAR_SIGMAS / sqrt((double)reference.count);
    return fmax(GHOST_GAIN * (delay_autocorrelation(reference, near) - chance),
                delay_autocorrelation(reference, all) - chance);
}

/* A path starts with a peak 10 dB above all that came in a path's length before it, and shows in
 * the plain correlation too, as an artefact of the division does not. */
void delay_list_paths(const delay_pair *pair, const delay_response *correlation,
                      const delay_response *response, thock_span lags, delay_onset main,
                      double direct_lag, delay_paths *paths)
{
    int64_t pulse = whole_frames(DELAY_PULSE_MS, pair->sample_rate);
    int64_t length = whole_frames(DELAY_PATH_MS, pair->sample_rate);
    thock_span own = {main.earliest - pulse, main.direct + length};
    double top = delay_level_in(response, own);
    double least = fmax(OTHER_PATH_SHARE * top, DELAY_CLEAR_SIGMAS * main.noise);
    *paths = (delay_paths){.count = 1};
    for (int64_t first = lags.first, end; main.clear && first < lags.end; first = end) {
        end = first + pulse;
        int64_t head = delay_strongest_in(response, (thock_span){first, end});
        double level = delay_level_at(response, head);
        if (level < least || (head >= own.first && head < own.end) ||
            DELAY_LOUD_SHARE * level <=
                delay_level_in(response, (thock_span){head - length, head - pulse}))
            continue;
        end = head < own.first && head + length > own.first ? own.first : head + length;
        level = delay_level_in(response, (thock_span){head, end});
        if (2 * delay_level_in(correlation, (thock_span){head - pulse, end}) <
            level / top * delay_level_in(correlation, own))
            continue;
        if (level < top * ghost_share(pair->reference, llabs(head - main.direct), length))
            continue;
        head = delay_climb(response,
                           thock_signal_first_reaching(response->envelope, (thock_span){head, end},
                                                       DELAY_LOUD_SHARE * level));
        /* The recording may have room for less of this path than of the main one. */
        double covered =
            fmin(1, thock_signal_energy(delay_covered_reference(pair, head)) /
                        thock_signal_energy(delay_covered_reference(pair, main.direct)));
        delay_add_path(
            paths, (delay_arrival){.after_frames = delay_envelope_peak(response, head) - direct_lag,
                                   .level_db = db_from_gain(level / top / covered)});
    }
}

void delay_plot_paths(const delay_response *response, double direct_lag, delay_paths *paths)
{
    double earliest = 0, latest = 0;
    for (size_t i = 0; i < paths->count; i++) {
        earliest = fmin(earliest, paths->items[i].after_frames);
        latest = fmax(latest, paths->items[i].after_frames);
    }
    int64_t length = whole_frames(DELAY_PATH_MS, response->sample_rate);
    thock_span shown = thock_span_widened(
        (thock_span){llround(direct_lag + earliest), llround(direct_lag + latest) + length},
        length / 4);
    double peak = thock_signal_peak_in(response->wave, shown);
    int64_t step = (int64_t)(thock_span_frames(shown) / DELAY_PLOT_POINTS) + 1;
    delay_plot *plot = &paths->plot;
    *plot = (delay_plot){(double)shown.first + (double)(step - 1) / 2 - direct_lag, (double)step,
                         .count = 0};
    for (int64_t first = shown.first; peak > 0 && first < shown.end; first += step) {
        thock_signal part = thock_signal_view(response->wave, (thock_span){first, first + step});
        plot->values[plot->count++] =
            (float)(thock_signal_at(part, thock_signal_peak_frame(part)) / peak);
    }
}
