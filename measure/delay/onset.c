#include "measure/delay/onset.h"

#include "measure/dsp/rank.h"

/* Levels, as shares of a path's strongest peak. */
static const double SURE_SHARE = 0.5;          /* -6 dB: the direct sound has come by then */
static const double USUAL_DIRECT_SHARE = 0.25; /* -12 dB: a direct sound is seldom weaker */
static const double DIRECT_SHARE = 0.1;        /* -20 dB: the weakest direct sound */
static const double COPY_SHARE = 0.35;         /* of a lone copy that a changing gain makes */

static const double PEAK_SIGMAS = 5.5; /* noise reaches this once in a thousand paths */
static const double LUCK_SIGMAS = 2;   /* how far noise may have pulled an arrival down */
static const double BACKGROUND_MARGIN = 1.3, REVERBERATION_MARGIN = 1.5, SURE_MARGIN = 4;
static const double HALL_MS = 150; /* the most by which the loudest echo comes late */

static double noise_ahead_of(const delay_response *response, int64_t lag)
{
    thock_span ahead = {lag - whole_frames(HALL_MS, response->sample_rate), lag};
    return thock_noise_floor(response->envelope,
                             thock_span_overlap(ahead, thock_signal_span(response->envelope)), 0.5);
}

/* In a hall the loudest echo can come later than a path's length, after other loud ones. */
static int64_t first_loud_lag(const delay_response *response, int64_t strongest, double loud)
{
    int64_t length = whole_frames(DELAY_PATH_MS, response->sample_rate), start = strongest;
    for (int64_t from = start + 1; start < from;) {
        from = start;
        start = thock_signal_first_reaching(response->envelope, (thock_span){from - length, from},
                                            loud);
    }
    return start;
}

/* The first lag from `lag` on that is far above all that came before its own rise, or that reaches
 * `sure_level`. `before` is the highest level ahead of `lag`. */
static int64_t first_sure_lag(const delay_response *response, int64_t lag, double before,
                              double least_level, double sure_level)
{
    int64_t rise = whole_frames(DELAY_PULSE_MS / 2, response->sample_rate);
    for (;; lag++) {
        before = fmax(before, delay_level_at(response, lag - rise));
        double needed = fmin(sure_level, fmax(least_level, SURE_MARGIN * before));
        if (delay_level_at(response, lag) >= needed)
            return lag;
    }
}

/* In an arena a far wall can answer louder than the direct sound came, long after it. What passes
 * for noise ahead of that echo is the hall's reverberation, and is missing further ahead. Returns
 * where it begins, or `earliest` if `noise` is the same there. */
static int64_t start_of_reverberation(const delay_response *response, int64_t edge,
                                      int64_t earliest, double top, double noise)
{
    int64_t first = response->envelope.first > edge ? response->envelope.first : edge;
    thock_span far = {first, first + whole_frames(DELAY_PATH_MS, response->sample_rate)};
    double far_noise = thock_noise_floor(response->envelope, far, 0.5);
    if (noise < REVERBERATION_MARGIN * far_noise)
        return earliest;
    return thock_signal_first_reaching(response->envelope,
                                       (thock_span){first < earliest ? first : earliest, earliest},
                                       fmax(DIRECT_SHARE * top, PEAK_SIGMAS * far_noise));
}

delay_onset delay_find_onset(const delay_response *response, int64_t lag, double periodicity,
                             int64_t edge)
{
    int64_t length = whole_frames(DELAY_PATH_MS, response->sample_rate);
    int64_t rise = whole_frames(DELAY_PULSE_MS / 2, response->sample_rate);
    int64_t hall = whole_frames(HALL_MS, response->sample_rate);
    int64_t strongest = delay_strongest_in(response, thock_span_around(lag, length));
    double top = delay_level_at(response, strongest), noise = noise_ahead_of(response, strongest);
    if (!(top > PEAK_SIGMAS * noise))
        return (delay_onset){false, lag, lag, lag - hall, noise, 0};

    int64_t start =
        first_loud_lag(response, strongest, fmax(DELAY_LOUD_SHARE * top, PEAK_SIGMAS * noise));
    noise = fmin(noise, noise_ahead_of(response, start));
    thock_span open = {start - length, strongest};
    /* What a codec or an automatic gain adds is no steady noise, and is known by its peaks. */
    double background = delay_level_in(response, (thock_span){open.first - length, open.first});
    double shows = fmin(top, fmax(PEAK_SIGMAS * noise, BACKGROUND_MARGIN * background));
    double least = fmax(DIRECT_SHARE * top, shows);

    int64_t past_edge = edge + 2 * rise;
    int64_t from = past_edge > open.first && past_edge < strongest ? past_edge : open.first;
    int64_t sure = first_sure_lag(response, from,
                                  delay_level_in(response, (thock_span){open.first - length, from}),
                                  fmax(least, COPY_SHARE * periodicity * top),
                                  fmax(clamp(periodicity, SURE_SHARE, 1) * top, shows));
    thock_span rising = {sure, sure + rise};
    sure = thock_signal_first_reaching(response->envelope, rising,
                                       SURE_SHARE * delay_level_in(response, rising));
    double hides = fmin(least, USUAL_DIRECT_SHARE * top - LUCK_SIGMAS * noise);
    int64_t hidden =
        delay_climb(response, thock_signal_first_reaching(response->envelope, open, hides));
    if (SURE_SHARE * top < shows)
        hidden = start - hall;
    return (delay_onset){
        .clear = true,
        .direct = delay_climb(response, sure),
        .earliest = delay_climb(
            response,
            start_of_reverberation(response, edge,
                                   thock_signal_first_reaching(response->envelope, open, least),
                                   top, noise)),
        .hidden = hidden,
        .noise = noise,
        .peak_to_noise = top / noise,
    };
}
