#include "measure/dsp/resample.h"

#include "calib/support/units.h"
#include "measure/dsp/correlate.h"
#include "measure/dsp/interpolate.h"
#include "measure/dsp/sinc.h"

#include <samplerate.h>

enum { DECIMATION_REACH = 4 }; /* in frames of the result */

thock_signal thock_resample(thock_signal signal, double ratio)
{
    if (!signal.samples)
        return (thock_signal){0};
    thock_signal result =
        thock_signal_new((thock_span){0, (int64_t)ceil((double)signal.count * ratio)});
    SRC_DATA job = {
        .data_in = signal.samples,
        .input_frames = (long)signal.count,
        .data_out = result.samples,
        .output_frames = (long)result.count,
        .src_ratio = ratio,
    };
    if (result.samples && src_simple(&job, SRC_SINC_MEDIUM_QUALITY, 1) != 0)
        thock_signal_free(&result);
    return result;
}

/* A new signal: the taps of a low-pass that delays nothing. */
static thock_signal new_low_pass(thock_sinc sinc)
{
    thock_signal taps = thock_signal_new(thock_span_around(0, llround(sinc.reach)));
    thock_sinc_taps(sinc, -sinc.reach, taps.samples, taps.count);
    return taps;
}

static int64_t resampling_reach(double ratio)
{
    return (int64_t)ceil(THOCK_INTERPOLATION_REACH / fmin(ratio, 1));
}

thock_span thock_resampling_input(thock_span span, double ratio)
{
    thock_span own = {llround((double)span.first / ratio), llround((double)span.end / ratio)};
    return thock_span_widened(own, 2 * resampling_reach(ratio));
}

thock_signal thock_resample_span(thock_signal signal, double ratio, thock_span span)
{
    thock_lag stretch = {.drift = ratio - 1};
    if (ratio >= 1)
        return thock_delayed(signal, stretch, span);
    thock_signal work =
        new_low_pass((thock_sinc){ratio, (double)resampling_reach(ratio), THOCK_WINDOW_KAISER});
    thock_signal_replace(&work, thock_convolve(signal, work, thock_signal_span(signal)));
    thock_signal_replace(&work, thock_delayed(work, stretch, span));
    return work;
}

thock_span thock_decimation_input(thock_span span, int factor)
{
    return (thock_span){(span.first - DECIMATION_REACH) * factor,
                        (span.end + DECIMATION_REACH) * factor};
}

thock_signal thock_decimate(thock_signal signal, int factor, thock_span span)
{
    if (factor == 1 || !signal.samples)
        return thock_signal_copy(signal, span);
    const double cutoff = 0.9; /* of the new half rate */
    thock_signal taps =
        new_low_pass((thock_sinc){cutoff / factor, DECIMATION_REACH * factor, THOCK_WINDOW_HANN});
    taps.count -= taps.count > 0; /* the last is 0, and without it they fill whole vectors */
    thock_signal result = taps.samples ? thock_signal_new(span) : (thock_signal){0};
    for (size_t i = 0; i < result.count; i++)
        result.samples[i] = (float)thock_signal_dot(
            thock_signal_shifted(taps, (result.first + (int64_t)i) * factor), signal);
    thock_signal_free(&taps);
    return result;
}
