#include "measure/device/timing.h"

#include "calib/support/units.h"

/* The loop follows slow wander, and averages what is faster than this. */
static const double TIME_CONSTANT_NS = 1e9;
static const double MAX_RATE_ERROR = 0.005;

/* A callback further than this from the line is an outlier: it was held up, or the stream moved. */
static const double OUTLIER_JITTERS = 5;
static const double MIN_OUTLIER_NS = 100e3;
static const double FIRST_JITTER_NS = 1e6;

enum { OUTLIERS_TO_SHIFT = 4, JITTER_UPDATES = 64, QUICK_JITTER_UPDATES = 4 };

void thock_stream_clock_init(thock_stream_clock *clock, double sample_rate)
{
    *clock = (thock_stream_clock){.ns_per_frame = 1e9 / sample_rate,
                                  .nominal_ns_per_frame = 1e9 / sample_rate,
                                  .jitter_ns = FIRST_JITTER_NS};
}

/* The device's rate outlasts an xrun, so it is kept. */
static void anchor(thock_stream_clock *clock, int64_t now_ns)
{
    clock->time_ns = (double)now_ns;
    clock->updates_since_anchor = 1;
    clock->outliers = 0;
}

/* Callbacks that catch up after a hold-up come ever nearer the line; after a shift they agree. */
static bool stream_has_shifted(thock_stream_clock *clock, double error_ns, double limit_ns)
{
    if (fabs(error_ns) <= limit_ns) {
        clock->outliers = 0;
    } else if (clock->outliers > 0 && fabs(error_ns - clock->outlier_error_ns) <= limit_ns) {
        clock->outliers++;
    } else {
        clock->outliers = 1;
        clock->outlier_error_ns = error_ns;
    }
    return clock->outliers >= OUTLIERS_TO_SHIFT;
}

static void steer(thock_stream_clock *clock, double error_ns, double frames)
{
    /* A plain mean of what came since the anchor, until the loop's own gain is the larger. */
    double step = fmin(frames * clock->ns_per_frame / TIME_CONSTANT_NS, 0.5);
    double phase_gain = fmax(2 * step, 1 / (double)++clock->updates_since_anchor);
    clock->time_ns += phase_gain * error_ns;

    /* Critically damped. */
    double nominal = clock->nominal_ns_per_frame;
    clock->ns_per_frame = clamp(clock->ns_per_frame + step * step * error_ns / frames,
                                nominal * (1 - MAX_RATE_ERROR), nominal * (1 + MAX_RATE_ERROR));
}

void thock_stream_clock_update(thock_stream_clock *clock, int64_t frame, int64_t now_ns, bool xrun)
{
    double frames = (double)(frame - clock->frame);
    clock->frame = frame;
    if (clock->updates++ == 0 || frames <= 0) {
        anchor(clock, now_ns);
        return;
    }
    clock->time_ns += frames * clock->ns_per_frame;
    double error_ns = (double)now_ns - clock->time_ns;
    double limit_ns = fmax(OUTLIER_JITTERS * clock->jitter_ns, MIN_OUTLIER_NS);
    if (xrun || stream_has_shifted(clock, error_ns, limit_ns)) {
        anchor(clock, now_ns);
        clock->shifts++;
        return;
    }

    double weight = clock->updates < JITTER_UPDATES / 2 ? QUICK_JITTER_UPDATES : JITTER_UPDATES;
    clock->jitter_ns += (fmin(fabs(error_ns), limit_ns) - clock->jitter_ns) / weight;
    steer(clock, clamp(error_ns, -limit_ns, limit_ns), frames);
}
