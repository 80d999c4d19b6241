/* Mono samples with a place on a timeline. A signal is silent outside its span. */
#ifndef MEASURE_DSP_SIGNAL_H
#define MEASURE_DSP_SIGNAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A function that returns a new signal returns {0} when memory runs out, or when it was given
 * such a signal. So a chain of steps needs one check, of `samples`, at its end. */
typedef struct {
    float *samples;
    int64_t first; /* the frame of samples[0]; in a correlation, its lag */
    size_t count;
} thock_signal;

/* The frames from `first` up to, and without, `end`. */
typedef struct {
    int64_t first, end;
} thock_span;

static inline size_t thock_span_frames(thock_span span)
{
    return span.end > span.first ? (size_t)(span.end - span.first) : 0;
}

static inline thock_span thock_span_around(int64_t centre, int64_t reach)
{
    return (thock_span){centre - reach, centre + reach + 1};
}

static inline thock_span thock_span_shifted(thock_span span, int64_t frames)
{
    return (thock_span){span.first + frames, span.end + frames};
}

static inline thock_span thock_span_widened(thock_span span, int64_t frames)
{
    return (thock_span){span.first - frames, span.end + frames};
}

static inline thock_span thock_span_overlap(thock_span a, thock_span b)
{
    int64_t first = a.first > b.first ? a.first : b.first;
    int64_t end = a.end < b.end ? a.end : b.end;
    return (thock_span){first, end > first ? end : first};
}

static inline thock_span thock_signal_span(thock_signal signal)
{
    return (thock_span){signal.first, signal.first + (int64_t)signal.count};
}

/* The same samples, `frames` later. */
static inline thock_signal thock_signal_shifted(thock_signal signal, int64_t frames)
{
    return (thock_signal){signal.samples, signal.first + frames, signal.count};
}

static inline float thock_signal_at(thock_signal signal, int64_t frame)
{
    uint64_t index = (uint64_t)(frame - signal.first);
    return index < signal.count ? signal.samples[index] : 0;
}

/* New, and silent. */
thock_signal thock_signal_new(thock_span span);

/* New, with zeros wherever `span` reaches past the signal. */
thock_signal thock_signal_copy(thock_signal signal, thock_span span);

/* Overwrites all of `to` with the same frames of `from`. */
void thock_signal_fill(thock_signal to, thock_signal from);

void thock_signal_free(thock_signal *signal);

/* Frees *signal and puts `next`, which may have been made from it, in its place. */
void thock_signal_replace(thock_signal *signal, thock_signal next);

/* The part of the signal within `span`. It shares the samples, so it is never freed. */
thock_signal thock_signal_view(thock_signal signal, thock_span span);

/* Fades both ends, in place. */
void thock_signal_fade(thock_signal signal, size_t frames);
void thock_signal_fade_ends(thock_signal signal, size_t in_frames, size_t out_frames);

/* Adds `gain` times `other`, in place, where the two meet. */
void thock_signal_add(thock_signal signal, thock_signal other, double gain);

/* The sum of the products, where the two meet. */
double thock_signal_dot(thock_signal a, thock_signal b);
double thock_signal_energy(thock_signal signal);
double thock_signal_rms(thock_signal signal);

/* The first frame of the largest magnitude; `first` in an empty signal. */
int64_t thock_signal_peak_frame(thock_signal signal);
double thock_signal_peak(thock_signal signal);
double thock_signal_peak_in(thock_signal signal, thock_span span);

/* The first frame in `span` whose magnitude is `level` or more; the span's end if there is none. */
int64_t thock_signal_first_reaching(thock_signal signal, thock_span span, double level);

double thock_dot(const float *a, const float *b, size_t count);

#endif
