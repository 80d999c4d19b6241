#include "measure/device/timing.h"

#include "calib/support/units.h"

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
