#include "measure/dsp/signal.h"

#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>

thock_signal thock_signal_new(thock_span span)
{
    size_t count = thock_span_frames(span);
    float *samples = calloc(count + 1, sizeof *samples); /* never NULL for being empty */
    return samples ? (thock_signal){samples, span.first, count} : (thock_signal){0};
}

thock_signal thock_signal_copy(thock_signal signal, thock_span span)
{
    thock_signal copy = signal.samples ? thock_signal_new(span) : (thock_signal){0};
    if (copy.samples)
        thock_signal_fill(copy, signal);
    return copy;
}

void thock_signal_fill(thock_signal to, thock_signal from)
{
    thock_signal part = thock_signal_view(from, thock_signal_span(to));
    if (part.count < to.count)
        memset(to.samples, 0, to.count * sizeof *to.samples);
    if (part.count)
        memcpy(to.samples + (part.first - to.first), part.samples, part.count * sizeof *to.samples);
}

void thock_signal_free(thock_signal *signal)
{
    thock_signal_replace(signal, (thock_signal){0});
}

void thock_signal_replace(thock_signal *signal, thock_signal next)
{
    free(signal->samples);
    *signal = next;
}

thock_signal thock_signal_view(thock_signal signal, thock_span span)
{
    span = thock_span_overlap(span, thock_signal_span(signal));
    size_t count = thock_span_frames(span);
    float *samples = count ? signal.samples + (span.first - signal.first) : signal.samples;
    return (thock_signal){samples, span.first, count};
}

static float fade_gain(size_t frame, size_t frames)
{
    return (float)(0.5 - 0.5 * cos(THOCK_PI * ((double)frame + 0.5) / (double)frames));
}

void thock_signal_fade_ends(thock_signal signal, size_t in_frames, size_t out_frames)
{
    for (size_t i = 0, frames = min_size(in_frames, signal.count / 2); i < frames; i++)
        signal.samples[i] *= fade_gain(i, frames);
    for (size_t i = 0, frames = min_size(out_frames, signal.count / 2); i < frames; i++)
        signal.samples[signal.count - 1 - i] *= fade_gain(i, frames);
}

void thock_signal_fade(thock_signal signal, size_t frames)
{
    thock_signal_fade_ends(signal, frames, frames);
}

void thock_signal_add(thock_signal signal, thock_signal other, double gain)
{
    other = thock_signal_view(other, thock_signal_span(signal));
    signal = thock_signal_view(signal, thock_signal_span(other));
    for (size_t i = 0; i < signal.count; i++)
        signal.samples[i] += (float)gain * other.samples[i];
}

double thock_signal_dot(thock_signal a, thock_signal b)
{
    thock_span both = thock_span_overlap(thock_signal_span(a), thock_signal_span(b));
    size_t count = thock_span_frames(both);
    return count ? thock_dot(a.samples + (both.first - a.first), b.samples + (both.first - b.first),
                             count)
                 : 0;
}

double thock_signal_energy(thock_signal signal)
{
    return thock_dot(signal.samples, signal.samples, signal.count);
}

double thock_signal_rms(thock_signal signal)
{
    return sqrt(thock_signal_energy(signal) / (double)signal.count);
}

int64_t thock_signal_peak_frame(thock_signal signal)
{
    size_t peak = 0;
    float largest = 0;
    for (size_t i = 0; i < signal.count; i++)
        if (fabsf(signal.samples[i]) > largest) {
            largest = fabsf(signal.samples[i]);
            peak = i;
        }
    return signal.first + (int64_t)peak;
}

double thock_signal_peak(thock_signal signal)
{
    return fabsf(thock_signal_at(signal, thock_signal_peak_frame(signal)));
}

double thock_signal_peak_in(thock_signal signal, thock_span span)
{
    return thock_signal_peak(thock_signal_view(signal, span));
}

int64_t thock_signal_first_reaching(thock_signal signal, thock_span span, double level)
{
    int64_t frame = span.first;
    while (frame < span.end && fabsf(thock_signal_at(signal, frame)) < level)
        frame++;
    return frame;
}

double thock_dot(const float *a, const float *b, size_t count)
{
    /* Left to itself, gcc vectorises this five times slower. Short runs keep the rounding small. */
    typedef float four_floats __attribute__((vector_size(4 * sizeof(float))));
    enum { LANES = 16, RUN = 512 };
    double total = 0;
    size_t done = 0;
    while (count - done >= LANES) {
        four_floats sums[4] = {{0}};
        size_t run_end = done + min_size(RUN, (count - done) / LANES * LANES);
        for (; done < run_end; done += LANES)
            for (size_t i = 0; i < 4; i++) {
                four_floats x, y;
                memcpy(&x, a + done + 4 * i, sizeof x);
                memcpy(&y, b + done + 4 * i, sizeof y);
                sums[i] += x * y;
            }
        four_floats sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        total += (double)(sum[0] + sum[1]) + (sum[2] + sum[3]);
    }
    for (; done < count; done++)
        total += (double)a[done] * b[done];
    return total;
}
