#include "measure/delay/response.h"

#include "measure/dsp/correlate.h"
#include "measure/dsp/rank.h"

static const double ROUNDING_NOISE = 1e-6; /* of float transforms, against the peak */

void delay_pair_free(delay_pair *pair)
{
    thock_signal_free(&pair->reference);
    thock_signal_free(&pair->recording);
}

thock_signal delay_covered_reference(const delay_pair *pair, int64_t lag)
{
    return thock_signal_view(pair->reference,
                             thock_span_shifted(thock_signal_span(pair->recording), -lag));
}

thock_span delay_arrival_span(thock_signal reference, thock_span lags, double sample_rate)
{
    thock_span played = thock_signal_span(reference);
    return thock_span_widened((thock_span){played.first + lags.first, played.end + lags.end},
                              whole_frames(4 * DELAY_PATH_MS, sample_rate));
}

double delay_autocorrelation(thock_signal sound, thock_span distances)
{
    thock_signal sums = thock_correlate(sound, sound, distances);
    /* Without the memory to tell, assume the worst. */
    double share = sums.samples ? thock_signal_peak(sums) / thock_signal_energy(sound) : 1;
    thock_signal_free(&sums);
    return share;
}

delay_response delay_response_from(thock_signal wave, double sample_rate)
{
    return (delay_response){wave, thock_envelope(wave), sample_rate};
}

delay_response delay_response_of(const delay_pair *pair, thock_span lags)
{
    lags.first -= whole_frames(3 * DELAY_PATH_MS, pair->sample_rate);
    lags.end += whole_frames(DELAY_PATH_MS, pair->sample_rate);
    return delay_response_from(thock_correlate(pair->reference, pair->recording, lags),
                               pair->sample_rate);
}

void delay_response_free(delay_response *response)
{
    thock_signal_free(&response->wave);
    thock_signal_free(&response->envelope);
}

double delay_envelope_peak(const delay_response *response, int64_t lag)
{
    double before = delay_level_at(response, lag - 1), after = delay_level_at(response, lag + 1);
    double bend = 2 * delay_level_at(response, lag) - before - after;
    return (double)lag + (bend > 0 ? clamp((after - before) / (2 * bend), -0.5, 0.5) : 0);
}

int64_t delay_climb(const delay_response *response, int64_t lag)
{
    int64_t step = delay_level_at(response, lag + 1) >= delay_level_at(response, lag - 1) ? 1 : -1;
    while (delay_level_at(response, lag + step) > delay_level_at(response, lag))
        lag += step;
    return lag;
}

double delay_noise_before(const delay_response *response, int64_t lag)
{
    int64_t end = lag - whole_frames(DELAY_PATH_MS, response->sample_rate);
    thock_span lags = {end - whole_frames(2 * DELAY_PATH_MS, response->sample_rate), end};
    return fmax(thock_noise_floor(response->envelope, lags, 0.5),
                ROUNDING_NOISE * delay_level_at(response, lag));
}

int64_t delay_strongest_in(const delay_response *response, thock_span lags)
{
    return thock_signal_peak_frame(thock_signal_view(response->envelope, lags));
}

int64_t delay_strongest_outside(const delay_response *response, thock_span lags, thock_span own)
{
    thock_span before = {lags.first, own.first}, after = {own.end, lags.end};
    return delay_strongest_in(
        response,
        delay_level_in(response, before) > delay_level_in(response, after) ? before : after);
}
