#include "measure/device/rate_choice.h"

#include "calib/support/array.h"
#include "calib/support/text.h"

static const double USUAL_RATES[] = {48000, 44100, 96000, 88200, 192000, 32000, 24000, 16000, 8000};

static bool both_take(const audio_rate_query *query, double rate)
{
    return query->takes(query->user, AUDIO_OUTPUT, rate) &&
           (!query->input || query->takes(query->user, AUDIO_INPUT, rate));
}

static double other_common_rate(const audio_rate_query *query)
{
    if (both_take(query, query->output->sample_rate))
        return query->output->sample_rate;
    if (query->input && both_take(query, query->input->sample_rate))
        return query->input->sample_rate;
    for (size_t i = 0; i < THOCK_COUNT(USUAL_RATES); i++)
        if (both_take(query, USUAL_RATES[i]))
            return USUAL_RATES[i];
    return 0;
}

static void describe_rates(const audio_rate_query *query, audio_direction direction, char *text,
                           size_t capacity)
{
    const audio_device *device = direction == AUDIO_OUTPUT ? query->output : query->input;
    thock_append_to(text, capacity, " \"%s\" takes", device->name);
    size_t count = 0;
    for (size_t i = 0; i < THOCK_COUNT(USUAL_RATES); i++)
        if (query->takes(query->user, direction, USUAL_RATES[i]))
            thock_append_to(text, capacity, "%s %.0f", count++ ? "," : "", USUAL_RATES[i]);
    thock_append_to(text, capacity, "%s", count ? " Hz." : " none now, and may be in use.");
}

thock_status audio_choose_rate(const audio_rate_query *query, double wanted_rate, double *rate,
                               thock_warnings *warnings, thock_error *error)
{
    *rate = wanted_rate > 0 ? wanted_rate : query->output->sample_rate;
    if (both_take(query, *rate))
        return THOCK_OK;

    double other_rate = other_common_rate(query);
    if (other_rate > 0) {
        bool output_refused = !query->input || !query->takes(query->user, AUDIO_OUTPUT, *rate);
        thock_warn(warnings, "rate_changed", "\"%s\" does not take %.0f Hz, so %.0f Hz was used.",
                   (output_refused ? query->output : query->input)->name, *rate, other_rate);
        *rate = other_rate;
        return THOCK_OK;
    }
    char rates[768] = "";
    describe_rates(query, AUDIO_OUTPUT, rates, sizeof rates);
    if (query->input)
        describe_rates(query, AUDIO_INPUT, rates, sizeof rates);
    return THOCK_FAIL(error, THOCK_NO_DEVICE,
                      "No sample rate suits the stream.%s Set one rate for both in the system's "
                      "sound settings, or choose another device.",
                      rates);
}
