#include "measure/clocks/click_bank.h"

#include "calib/support/units.h"
#include "measure/dsp/spectrum.h"

#include <thock/mixer.h>

static const double CLICK_MS = 25, PITCH_HZ = 1500;
static const double FILTER_LEAD_MS = 10;

/* Bins this far below the click's typical power are not raised: they hold more noise than click. */
static const double WEAKEST_POWER = 0.3;

static thock_signal inverse_filter(thock_signal click, double sample_rate)
{
    thock_spectrum spectrum = thock_spectrum_of(click, 3 * click.count);
    if (!spectrum.bins)
        return (thock_signal){0};
    double mean_log_power = 0;
    for (size_t i = 0; i < spectrum.bin_count; i++)
        mean_log_power +=
            log(thock_bin_power(spectrum.bins[i]) + 1e-12) / (double)spectrum.bin_count;
    float floor_power = (float)(WEAKEST_POWER * exp(mean_log_power));
    for (size_t i = 0; i < spectrum.bin_count; i++)
        spectrum.bins[i] = thock_bin_scaled(spectrum.bins[i],
                                            1 / (thock_bin_power(spectrum.bins[i]) + floor_power));

    thock_span span = {-llround(frames_from_ms(FILTER_LEAD_MS, sample_rate)), (int64_t)click.count};
    thock_signal filter = thock_spectrum_to_signal(&spectrum, span);
    thock_spectrum_free(&spectrum);
    double peak = thock_signal_dot(filter, click);
    for (size_t i = 0; i < filter.count; i++)
        filter.samples[i] = (float)(filter.samples[i] / peak);
    return filter;
}

bool click_bank_init(click_bank *bank, double sample_rate)
{
    *bank = (click_bank){.sample_rate = sample_rate};
    thock_span span = {0, llround(frames_from_ms(CLICK_MS, sample_rate))};
    for (size_t grain = 0; grain < CLICK_GRAINS; grain++) {
        thock_signal click = bank->sounds[grain] = thock_signal_new(span);
        if (!click.samples)
            return false;
        thock_make_click(click.samples, click.count, sample_rate, PITCH_HZ, grain);
        bank->filters[grain] = inverse_filter(click, sample_rate);
        if (!bank->filters[grain].samples)
            return false;
    }
    return true;
}

void click_bank_free(click_bank *bank)
{
    for (size_t grain = 0; grain < CLICK_GRAINS; grain++) {
        thock_signal_free(&bank->sounds[grain]);
        thock_signal_free(&bank->filters[grain]);
    }
}
