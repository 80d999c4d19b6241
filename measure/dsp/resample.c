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
    int64_t reach = resampling_reach(ratio);
    thock_signal work = thock_signal_new(thock_span_around(0, reach));
    thock_sinc_taps((thock_sinc){ratio, (double)reach, THOCK_WINDOW_KAISER}, (double)-reach,
                    work.samples, work.count);
    thock_signal_replace(&work, thock_convolve(signal, work, thock_signal_span(signal)));
    thock_signal_replace(&work, thock_delayed(work, stretch, span));
    return work;
}

thock_span thock_decimation_input(thock_span span, int factor)
{
    return (thock_span){(span.first - DECIMATION_REACH) * factor,
                        (span.end + DECIMATION_REACH) * factor};
}

static thock_signal new_low_pass(int factor)
{
    const double cutoff = 0.9; /* of the new half rate */
    int64_t reach = (int64_t)DECIMATION_REACH * factor;
    thock_signal taps = thock_signal_new((thock_span){-reach, reach});
    thock_sinc_taps((thock_sinc){cutoff / factor, (double)reach, THOCK_WINDOW_HANN}, (double)-reach,
                    taps.samples, taps.count);
    return taps;
}

thock_signal thock_decimate(thock_signal signal, int factor, thock_span span)
{
    if (factor == 1 || !signal.samples)
        return thock_signal_copy(signal, span);
    thock_signal taps = new_low_pass(factor);
    thock_signal result = taps.samples ? thock_signal_new(span) : (thock_signal){0};
    for (size_t i = 0; i < result.count; i++) {
        thock_span under =
            thock_span_shifted(thock_signal_span(taps), (result.first + (int64_t)i) * factor);
        thock_signal near = thock_signal_view(signal, under);
        if (near.count)
            result.samples[i] = (float)thock_dot(
                near.samples, taps.samples + (near.first - under.first), near.count);
    }
    thock_signal_free(&taps);
    return result;
}
