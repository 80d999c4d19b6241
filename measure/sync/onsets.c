#include "measure/sync/onsets.h"

#include "calib/support/units.h"

#include <stdlib.h>

enum { BINS_PER_S = 100, REACH = SYNC_LONGEST_MS / 10 + 10, LAGS = 2 * REACH + 1 };

/* An onset is a rise over the loudest of the bins before it, in all the sound or in its treble. */
enum { BINS_BEFORE = 4, BANDS = 2, LEAST_SPREAD = 2 };
static const double FAINT_DB = 3, PLAIN_DB = 12, SILENCE_POWER = 1e-8;

/* In onsets: what the lag's moving by one bin must gain, and what its jumping anywhere must. */
static const float CREEP_COST = 0.15F, JUMP_COST = 3.5F;

/* Another lag is an alias at this share of the best fit. Aliases that all lie within ONE_SOUND_S
 * are parts of one sound. */
static const double ALIAS_SHARE = 0.85, ONE_SOUND_S = 0.4;

static double rise_db(const float *powers)
{
    double before = SILENCE_POWER;
    for (int i = 1; i <= BINS_BEFORE; i++)
        before = fmax(before, powers[-i]);
    return 10 * log10((fmaxf(powers[0], powers[1]) + SILENCE_POWER) / before);
}

thock_signal onset_strength(thock_signal sound, double sample_rate, double frame_s)
{
    double bin_frames = sample_rate / BINS_PER_S;
    thock_span all = thock_signal_span(sound);
    thock_signal strength =
        thock_signal_new((thock_span){(int64_t)ceil((double)all.first / bin_frames),
                                      (int64_t)floor((double)all.end / bin_frames)});
    size_t count = strength.count;
    float *powers = calloc(BANDS * count + 1, sizeof *powers);
    if (!powers) {
        thock_signal_free(&strength);
        return (thock_signal){0};
    }
    for (size_t bin = 0; strength.samples && bin < count; bin++) {
        double first = (double)(strength.first + (int64_t)bin) * bin_frames;
        thock_signal part =
            thock_signal_view(sound, (thock_span){llround(first), llround(first + bin_frames)});
        double energy = thock_signal_energy(part);
        powers[bin] = (float)(energy / bin_frames);
        if (part.count < 2)
            continue;
        /* The energy of the first difference. */
        const float *x = part.samples, *last = x + part.count - 1;
        powers[count + bin] =
            (float)((2 * (energy - thock_dot(x, x + 1, part.count - 1)) - *x * *x - *last * *last) /
                    bin_frames);
    }
    int64_t spread = (int64_t)clamp(frame_s * BINS_PER_S / 2 + 1, LEAST_SPREAD, 2 * LEAST_SPREAD);
    for (size_t bin = BINS_BEFORE; strength.samples && bin + 1 < count; bin++) {
        double db = fmax(rise_db(powers + bin), rise_db(powers + count + bin));
        double own = clamp((db - FAINT_DB) / (PLAIN_DB - FAINT_DB), 0, 1);
        for (int64_t off = -spread; own > 0 && off <= spread; off++) {
            size_t near = bin + (size_t)off;
            if (near < count) /* the slight peak centres a lag on its onsets */
                strength.samples[near] =
                    fmaxf(strength.samples[near],
                          (float)(own * (1 - 0.06 * pow((double)off / (double)spread, 2))));
        }
    }
    free(powers);
    return strength;
}

double onset_strength_at(thock_signal strength, double at_s)
{
    return thock_signal_at(strength, llround(at_s * BINS_PER_S));
}

/* Adds the strength at every lag from a moment. */
static void add_lags(thock_signal strength, double at_s, float *restrict sums)
{
    int64_t bin = llround(at_s * BINS_PER_S);
    thock_signal part = thock_signal_view(strength, thock_span_around(bin, REACH));
    for (size_t i = 0; i < part.count; i++)
        sums[part.first - bin + REACH + (int64_t)i] += part.samples[i];
}

static int highest(const float *sums)
{
    int best = 0;
    for (int lag = 1; lag < LAGS; lag++)
        best = sums[lag] > sums[best] ? lag : best;
    return best;
}

static double seconds_of(int lag)
{
    return (double)(lag - REACH) / BINS_PER_S;
}

/* Hoeffding's bound, against the mean over all lags: it holds however the onsets are spread. */
static onset_fit fit_of(const float *sums, size_t count)
{
    int best = highest(sums);
    double share = fmin(sums[best] / (double)count, 0.999), usual = 0;
    for (int lag = 0; lag < LAGS; lag++)
        usual += sums[lag];
    usual /= LAGS * (double)count;
    double divergence = share * log(share / usual) + (1 - share) * log((1 - share) / (1 - usual));
    return (onset_fit){seconds_of(best),
                       sums[best] > 0 && share > usual ? (double)count * divergence : 0};
}

/* A step leaves two lags that each fit half, so the halves are also tried apart. Their second
 * choice of a lag, one of some 100, is taken off the evidence. */
onset_fit onset_best_lag(thock_signal strength, const double *moments_s, size_t count)
{
    float early[LAGS] = {0}, late[LAGS] = {0};
    for (size_t i = 0; i < count; i++)
        add_lags(strength, moments_s[i], i < count / 2 ? early : late);
    onset_fit first = fit_of(early, count / 2), second = fit_of(late, count - count / 2);
    onset_fit apart = {first.evidence > second.evidence ? first.lag_s : second.lag_s,
                       first.evidence + second.evidence - log(100)};
    for (int lag = 0; lag < LAGS; lag++)
        early[lag] += late[lag];
    onset_fit whole = fit_of(early, count);
    return apart.evidence > whole.evidence ? apart : whole;
}

/* The Viterbi path that gathers the most strength. */
bool onset_follow(thock_signal strength, const double *moments_s, size_t count, double lag_s,
                  double *lags_s)
{
    int16_t(*came_from)[LAGS] = calloc(count + 1, sizeof *came_from);
    if (!came_from)
        return false;
    float totals[2][LAGS];
    for (int lag = 0; lag < LAGS; lag++)
        totals[0][lag] = fabs(seconds_of(lag) - lag_s) * BINS_PER_S < 1 ? 0 : -JUMP_COST;
    for (size_t i = 0; i < count; i++) {
        const float *before = totals[i % 2];
        float *after = totals[(i + 1) % 2];
        int leader = highest(before);
        for (int lag = 0; lag < LAGS; lag++) {
            after[lag] = before[leader] - JUMP_COST;
            came_from[i][lag] = (int16_t)leader;
            for (int from = lag - (lag > 0); from <= lag + 1 && from < LAGS; from++) {
                float total = before[from] - (from == lag ? 0 : CREEP_COST);
                if (total >= after[lag]) {
                    after[lag] = total;
                    came_from[i][lag] = (int16_t)from;
                }
            }
        }
        add_lags(strength, moments_s[i], after);
    }
    int lag = highest(totals[count % 2]);
    for (size_t i = count; i-- > 0; lag = came_from[i][lag])
        lags_s[i] = seconds_of(lag);
    free(came_from);
    return true;
}

onset_aliases onset_find_aliases(thock_signal strength, const double *sounds_s, size_t count,
                                 double lag_s)
{
    float sums[LAGS] = {0};
    for (size_t i = 0; i < count; i++)
        add_lags(strength, sounds_s[i] - lag_s, sums);
    /* A steady beat loses a hit at one end for each beat that it is shifted. */
    double own = sums[(int)clamp(round(lag_s * BINS_PER_S) + REACH, 0, LAGS - 1)];
    double least = fmax(own / 2, fmin(ALIAS_SHARE * own, own - JUMP_COST));
    double first_s = NAN, last_s = NAN, nearest_s = INFINITY, period_s = NAN;
    for (int lag = 0, from = 0; lag <= LAGS; lag++) {
        if (lag < LAGS && sums[lag] > least)
            continue;
        if (lag > from) {
            double middle_s = (seconds_of(from) + seconds_of(lag - 1)) / 2;
            period_s = fmin(period_s, middle_s - last_s);
            first_s = fmin(first_s, middle_s);
            last_s = middle_s;
            nearest_s = fabs(middle_s) < fabs(nearest_s) ? middle_s : nearest_s;
        }
        from = lag + 1;
    }
    if (last_s - first_s > ONE_SOUND_S)
        return (onset_aliases){period_s, nearest_s - lag_s};
    return (onset_aliases){NAN, last_s > first_s ? first_s - lag_s : 0};
}
