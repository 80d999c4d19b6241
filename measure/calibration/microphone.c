#include "measure/calibration/microphone.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"
#include "measure/calibration/sounds.h"

#include <string.h>

enum {
    PER_MS = ENVELOPE_BINS_PER_MS,
    EDGE_BINS = 2 * PER_MS, /* a click or a clack rises within this */
    TOP_BINS = 3 * PER_MS,

    CLICKS_TO_TELL = 6,
    CLICK_FROM_MS = -40,
    CLICK_TO_MS = 2100,
    CLICK_BINS = (CLICK_TO_MS - CLICK_FROM_MS) * PER_MS,
    DIRECT_SOUND_BINS = 60 * PER_MS, /* how long before its loudest echo a click may arrive */
    ECHO_BINS = CLICK_MS * PER_MS,   /* what sounds for longer than the click is its echo */

    CLACK_FROM_MS = -150, /* a slow key on a quick microphone */
    CLACK_TO_MS = 400,
    CLACK_BINS = (CLACK_TO_MS - CLACK_FROM_MS) * PER_MS,
    CLACK_REACH_MS = 20, /* so wide that a key whose delay varies too much shows it */
    REACH_BINS = 2 * CLACK_REACH_MS * PER_MS,
    MIN_CLACKS = 10
};

/* The quantiles taken over the beats. A clack lies at another place against each click, so the
 * lower quartile holds the click alone. */
static const double CLICK_SHARE = 0.25, CLACK_SHARE = 0.5;

/* The least peak-to-noise ratios, and the least shares of the peak that count as an onset. */
static const double CLICK_OVER_NOISE = 4, CLACK_OVER_NOISE = 3;
static const double DIRECT_OF_LOUDEST = 0.04, CLACK_OF_LOUDEST = 0.05;

/* Far from a loudspeaker, the direct sound is faint beside the echoes that follow it. */
static const double MASKING_OF_LOUDEST = 0.07, MASKED_ONSET_MS = 15;

/* An onset is where the level has made this much of its rise. That lies off the sound's true
 * start by an amount that the filters and the click's shape fix. */
static const double ONSET_OF_RISE = 0.3;
static const double CLICK_ONSET_DELAY_MS = 0.9, CLACK_ONSET_DELAY_MS = -0.4;

/* When the clacks count as consistent, and how sure the result then is. */
static const double MIN_SHARE_OF_CLACKS = 0.7;
static const double MAX_CLACK_SD_MS = 6, MIN_CLACK_SD_MS = 0.3, KEPT_SDS = 3;
static const double MAX_SD_OF_TAPS = 0.5;
static const double STANDARD_ERRORS = 2.3;
static const double ONSET_MARGIN_MS = 1.5;
static const double EARLIEST_BIAS_MS = -160, LATEST_BIAS_MS = 80; /* beyond what people do */

void microphone_note_click(microphone_record *record, int64_t handed_ns)
{
    if (record->click_count < ENVELOPE_MAX_MOMENTS)
        record->clicks_ns[record->click_count++] = handed_ns;
}

void microphone_note_tap(microphone_record *record, int key, int64_t at_ns)
{
    if (record->press_count == ENVELOPE_MAX_MOMENTS)
        return;
    record->presses_ns[record->press_count] = record->releases_ns[record->press_count] = at_ns;
    record->press_count++;
    record->pressed_key = key;
}

void microphone_note_release(microphone_record *record, int key, int64_t at_ns)
{
    if (record->press_count > 0 && key == record->pressed_key)
        record->releases_ns[record->press_count - 1] = at_ns;
}

bool microphone_can_tell(const microphone_record *record)
{
    return record->click_count >= CLICKS_TO_TELL &&
           envelope_end_ns(record->envelopes) >=
               record->clicks_ns[CLICKS_TO_TELL - 1] + CLICK_TO_MS * NS_PER_MS;
}

static size_t loudest(const float *levels, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (levels[i] > levels[best])
            best = i;
    return best;
}

/* The lower quartile of a sample of the levels. */
static double noise_level(const float *levels, size_t count)
{
    enum { SAMPLES = 200 };
    double sample[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++)
        sample[i] = levels[i * count / SAMPLES];
    thock_sort(sample, SAMPLES);
    return fmax(sample[SAMPLES / 4], ENVELOPE_SILENCE);
}

/* The first place from `from` on where the level at least doubles, and rises by `min_rise`: in
 * bins, with a fraction. NaN if there is none. */
static double first_onset(const float *levels, size_t from, size_t count, double min_rise)
{
    for (size_t i = from; i + EDGE_BINS + TOP_BINS < count; i++) {
        double base = levels[i];
        if (!(levels[i + EDGE_BINS] - base >= fmax(min_rise, base)))
            continue;
        const float *after = levels + i + EDGE_BINS;
        double crossing = base + ONSET_OF_RISE * (after[loudest(after, TOP_BINS)] - base);
        while (!(levels[i + 1] >= crossing))
            i++;
        return (double)i +
               (isnan(levels[i]) ? 1 : (crossing - levels[i]) / (levels[i + 1] - levels[i]));
    }
    return NAN;
}

/* Whether noise before the onset could hide an earlier arrival, in a room that has echoes. */
static bool may_be_an_echo(const float *levels, size_t onset, double peak_level)
{
    if (onset < ECHO_BINS || onset + 2 * ECHO_BINS > CLICK_BINS)
        return false;
    const float *before = levels + onset - ECHO_BINS, *after = levels + onset + ECHO_BINS;
    return before[loudest(before, ECHO_BINS - EDGE_BINS)] > MASKING_OF_LOUDEST * peak_level &&
           after[loudest(after, ECHO_BINS)] > 2 * MASKING_OF_LOUDEST * peak_level;
}

bool microphone_click_lag(const microphone_record *record, thock_figure *lag)
{
    float levels[CLICK_BINS], clack_level;
    envelope_window window = {CLICK_BAND, CLICK_FROM_MS, CLICK_BINS};
    if (!envelope_quantile(record->envelopes, &window, record->clicks_ns, record->click_count,
                           CLICK_SHARE, levels))
        return false;
    size_t peak = loudest(levels, CLICK_BINS);
    double noise = noise_level(levels, CLICK_BINS);

    /* Through headphones only the keys are heard, and they too follow the clicks. */
    window = (envelope_window){CLACK_BAND, CLICK_FROM_MS + (double)peak / PER_MS, 1};
    if (levels[peak] < CLICK_OVER_NOISE * noise ||
        !envelope_quantile(record->envelopes, &window, record->clicks_ns, record->click_count,
                           CLICK_SHARE, &clack_level) ||
        clack_level > levels[peak])
        return false;

    double onset = first_onset(levels, peak - min_size(peak, DIRECT_SOUND_BINS), CLICK_BINS,
                               fmax(DIRECT_OF_LOUDEST * levels[peak], noise));
    if (!(onset <= (double)peak))
        return false;
    lag->ms = CLICK_FROM_MS + onset / PER_MS - CLICK_ONSET_DELAY_MS;
    lag->margin_ms =
        may_be_an_echo(levels, (size_t)onset, levels[peak]) ? MASKED_ONSET_MS : ONSET_MARGIN_MS;
    return true;
}

/* Each press's own clack, against the press and against the release. */
typedef struct {
    double after_press_ms[ENVELOPE_MAX_MOMENTS], after_release_ms[ENVELOPE_MAX_MOMENTS];
    size_t count;
} clack_list;

static void find_clacks(const microphone_record *record, double near_ms, double min_rise,
                        clack_list *clacks)
{
    float levels[REACH_BINS + EDGE_BINS + TOP_BINS];
    envelope_window window = {CLACK_BAND, near_ms - CLACK_REACH_MS, sizeof levels / sizeof *levels};
    clacks->count = 0;
    for (size_t i = 0; i < record->press_count; i++) {
        envelope_around(record->envelopes, &window, record->presses_ns[i], levels);
        double onset = first_onset(levels, 0, window.count, min_rise);
        if (isnan(onset))
            continue;
        double lag_ms = window.from_ms + onset / PER_MS - CLACK_ONSET_DELAY_MS;
        clacks->after_press_ms[clacks->count] = lag_ms;
        clacks->after_release_ms[clacks->count++] =
            lag_ms - ms_from_ns(record->releases_ns[i] - record->presses_ns[i]);
    }
}

typedef struct {
    double mean_ms, sd_ms;
    size_t count;
} lag_cluster;

/* The lags within KEPT_SDS robust SDs of their median. */
static lag_cluster cluster_of(const double *lags_ms, size_t count)
{
    double kept[ENVELOPE_MAX_MOMENTS];
    memcpy(kept, lags_ms, count * sizeof *kept);
    double median_ms = thock_median(kept, count);
    double reach_ms = KEPT_SDS * fmax(thock_robust_sd(kept, count, median_ms), MIN_CLACK_SD_MS);

    lag_cluster cluster = {0};
    for (size_t i = 0; i < count; i++)
        if (fabs(lags_ms[i] - median_ms) <= reach_ms) {
            kept[cluster.count++] = lags_ms[i];
            cluster.mean_ms += lags_ms[i];
        }
    cluster.mean_ms /= (double)cluster.count;
    cluster.sd_ms = thock_summarize(kept, cluster.count).sd;
    return cluster;
}

/* A sound that follows the click scatters against the presses as much as the taps do, and one
 * that follows the release scatters less against that. */
static bool follows_the_press(const clack_list *clacks, size_t presses, double taps_sd_ms,
                              lag_cluster *cluster)
{
    if (clacks->count < MIN_CLACKS)
        return false;
    *cluster = cluster_of(clacks->after_press_ms, clacks->count);
    lag_cluster released = cluster_of(clacks->after_release_ms, clacks->count);
    return cluster->count >= MIN_CLACKS &&
           (double)cluster->count >= MIN_SHARE_OF_CLACKS * (double)presses &&
           cluster->sd_ms <= fmin(MAX_CLACK_SD_MS, MAX_SD_OF_TAPS * taps_sd_ms) &&
           cluster->sd_ms <= released.sd_ms + MIN_CLACK_SD_MS;
}

/* The earliest sound that goes with the presses. */
static bool clack_lag(const microphone_record *record, double taps_sd_ms, lag_cluster *cluster)
{
    float levels[CLACK_BINS];
    envelope_window window = {CLACK_BAND, CLACK_FROM_MS, CLACK_BINS};
    if (!envelope_quantile(record->envelopes, &window, record->presses_ns, record->press_count,
                           CLACK_SHARE, levels))
        return false;
    double min_rise = (CLACK_OVER_NOISE - 1) * noise_level(levels, CLACK_BINS);
    double min_level = fmax(min_rise, CLACK_OF_LOUDEST * levels[loudest(levels, CLACK_BINS)]);

    /* Keys with uneven delay spread the median envelope, so a mere threshold finds where to look.
     */
    for (size_t i = 1; i + REACH_BINS < CLACK_BINS; i++) {
        if (levels[i] < min_level || levels[i - 1] >= min_level)
            continue;
        double top = levels[i + loudest(levels + i, REACH_BINS / 2)];
        clack_list clacks;
        find_clacks(record, CLACK_FROM_MS + (double)i / PER_MS, fmax(min_rise, ONSET_OF_RISE * top),
                    &clacks);
        if (follows_the_press(&clacks, record->press_count, taps_sd_ms, cluster))
            return true;
    }
    return false;
}

bool microphone_offset(const microphone_record *record, const thock_tap_result *taps,
                       thock_figure *audio)
{
    thock_figure click;
    lag_cluster clack;
    if (!microphone_click_lag(record, &click) || !clack_lag(record, taps->sd_ms, &clack))
        return false;
    double offset_ms = click.ms - clack.mean_ms, bias_ms = taps->offset_ms - offset_ms;
    if (bias_ms < EARLIEST_BIAS_MS || bias_ms > LATEST_BIAS_MS)
        return false;
    double margin_ms = click.margin_ms + STANDARD_ERRORS * clack.sd_ms / sqrt((double)clack.count);
    *audio = (thock_figure){THOCK_METHOD_MICROPHONE, offset_ms, margin_ms};
    return true;
}
