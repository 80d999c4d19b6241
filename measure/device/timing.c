#include "measure/device/timing.h"

#include "calib/support/summary.h"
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

static const int64_t WINDOW_NS = 100 * NS_PER_MS, LOCKSTEP_CALM_NS = 25 * NS_PER_MS;
static const double LOST_SHARE = 0.03; /* of a window: 100 times the usual clock drift */
/* A stream runs dry if DRY_WINDOWS of the last REMEMBERED_WINDOWS had an xrun or lost time. */
enum { WINDOW_CALLBACKS = 4, REMEMBERED_WINDOWS = 8, DRY_WINDOWS = 5 };

static void close_window(steadiness *watch, const audio_block *block, double block_ns)
{
    double length_ns = (double)(block->began_ns - watch->window_began_ns);
    bool kept_time =
        watch->windows == 0 ||
        fabs(watch->least_lag_ns - watch->former_least_lag_ns) <= block_ns + LOST_SHARE * length_ns;
    watch->troubled = watch->troubled << 1 | (watch->had_xrun || !kept_time);
    watch->former_least_lag_ns = watch->least_lag_ns;
    watch->mean_lags_ns[watch->windows++ % STEADINESS_CALM_WINDOWS] =
        watch->lag_sum_ns / (double)watch->callbacks;
    watch->callbacks = 0;
}

static stream_state state_of(const steadiness *watch)
{
    unsigned troubled = 0;
    for (unsigned age = 0; age < REMEMBERED_WINDOWS; age++)
        troubled += watch->troubled >> age & 1;
    if (troubled >= DRY_WINDOWS && (watch->troubled & 1))
        return STREAM_RUNNING_DRY;
    /* The first window has none before it to be compared with. */
    bool calm = watch->windows > STEADINESS_CALM_WINDOWS &&
                watch->troubled % (1U << STEADINESS_CALM_WINDOWS) == 0;
    return calm && !watch->had_xrun ? STREAM_STEADY : STREAM_UNSETTLED;
}

stream_state steadiness_add(steadiness *watch, const audio_block *block, double sample_rate,
                            bool in_lockstep)
{
    double ns_per_frame = (double)NS_PER_S / sample_rate;
    if (watch->callbacks >= WINDOW_CALLBACKS &&
        block->began_ns - watch->window_began_ns >= WINDOW_NS)
        close_window(watch, block, (double)block->frames * ns_per_frame);
    if (watch->callbacks++ == 0) {
        watch->window_began_ns = block->began_ns;
        watch->had_xrun = false;
        watch->least_lag_ns = INFINITY;
        watch->lag_sum_ns = 0;
    }
    watch->had_xrun |= block->xrun;
    double lag_ns = (double)block->began_ns - (double)block->first_frame * ns_per_frame;
    watch->least_lag_ns = fmin(watch->least_lag_ns, lag_ns);
    watch->lag_sum_ns += lag_ns;

    stream_state state = state_of(watch);
    bool is_proven = in_lockstep && !watch->had_xrun && watch->callbacks >= WINDOW_CALLBACKS &&
                     block->began_ns - watch->window_began_ns >= LOCKSTEP_CALM_NS;
    return state == STREAM_UNSETTLED && is_proven ? STREAM_STEADY : state;
}

stream_origin steadiness_origin(const steadiness *watch)
{
    stream_origin origin = {0};
    for (size_t i = 0; i < STEADINESS_CALM_WINDOWS; i++)
        origin.ns += watch->mean_lags_ns[i] / STEADINESS_CALM_WINDOWS;
    for (size_t i = 0; i < STEADINESS_CALM_WINDOWS; i++)
        origin.sd_ns = hypot(origin.sd_ns, watch->mean_lags_ns[i] - origin.ns);
    origin.sd_ns /= sqrt(STEADINESS_CALM_WINDOWS - 1);
    return origin;
}

/* Two of a server's longest usual blocks. The first window is short, so that a stream in lockstep
 * has a figure when it settles. */
static const double WINDOW_MS = 85, FIRST_WINDOW_MS = 10;
static const double SCATTER_SDS = 3;

void steady_figure_add(steady_figure *figure, double reading, double block_ms, bool xrun)
{
    if (xrun)
        figure->sum = figure->filled_ms = 0;
    if (xrun || isnan(reading))
        return;
    figure->sum += reading * block_ms;
    figure->filled_ms += block_ms;
    if (figure->filled_ms < (figure->windows ? WINDOW_MS : FIRST_WINDOW_MS))
        return;
    figure->means[figure->windows % STEADY_FIGURE_WINDOWS] = figure->sum / figure->filled_ms;
    figure->windows++;
    figure->sum = figure->filled_ms = 0;
}

void steady_figure_forget_start(steady_figure *figure)
{
    size_t windows = figure->windows;
    figure->forgotten = windows - min_size(windows, STEADINESS_CALM_WINDOWS);
}

double steady_figure_read(const steady_figure *figure, double *scatter)
{
    double means[STEADY_FIGURE_WINDOWS];
    size_t forgotten = figure->forgotten, windows = figure->windows;
    size_t count = min_size(windows - forgotten, STEADY_FIGURE_WINDOWS);
    for (size_t i = 0; i < count; i++)
        means[i] = figure->means[(windows - 1 - i) % STEADY_FIGURE_WINDOWS];
    double median = count ? thock_median(means, count) : NAN;
    if (scatter)
        *scatter = count ? SCATTER_SDS * thock_robust_sd(means, count, median) : NAN;
    return median;
}
