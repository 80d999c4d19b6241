#include "measure/glitch/result.h"

#include "calib/support/summary.h"
#include "calib/support/units.h"

enum { MIN_SERIES = 3, MAX_INTERVALS = 2048, ANY_KIND = GLITCH_KIND_COUNT };

/* Clipping follows the content's own rhythm, and so does a fault in the source. */
static bool is_in_series(const glitch *found, int kind)
{
    return !found->in_source && found->kind != GLITCH_CLIPPING &&
           (kind == ANY_KIND || (int)found->kind == kind);
}

static size_t list_intervals(const glitch_log *log, int kind, double intervals[MAX_INTERVALS])
{
    const glitch *last = NULL;
    size_t count = 0;
    for (size_t i = 0; i < log->listed && count < MAX_INTERVALS; i++) {
        if (!is_in_series(&log->items[i], kind))
            continue;
        if (last)
            intervals[count++] = (double)(log->items[i].span.first - last->span.first);
        last = &log->items[i];
    }
    return count;
}

/* The period in frames, or 0. A glitch comes on a block's boundary, so a steady cause still
 * jitters by a block; and one that falls in a pause is not seen. */
static double find_period(const glitch_result *result, int kind)
{
    const double max_jitter_share = 0.05, few_jitter_share = 0.005, min_on_time = 0.6;
    const double min_on_grid = 0.8;
    double intervals[MAX_INTERVALS];
    size_t count = list_intervals(&result->log, kind, intervals);
    if (count + 1 < MIN_SERIES)
        return 0;
    thock_sort(intervals, count);
    double usual = intervals[(count - 1) / 2];
    double slack = usual * (count < MIN_SERIES + 1 ? few_jitter_share : max_jitter_share);
    double on_time = 0, on_grid = 0, frames = 0, periods = 0;
    for (size_t i = 0; usual > 0 && i < count; i++) {
        double multiple = round(intervals[i] / usual);
        if (multiple < 1 || fabs(intervals[i] - multiple * usual) > slack)
            continue;
        on_grid++;
        on_time += multiple == 1;
        frames += intervals[i];
        periods += multiple;
    }
    bool is_regular =
        on_time >= min_on_time * (double)count && on_grid >= min_on_grid * (double)count;
    return is_regular ? frames / periods : 0;
}

static void find_recurrence(glitch_result *result)
{
    glitch_log *log = &result->log;
    int series = ANY_KIND;
    double period = find_period(result, series);
    for (int kind = 0; period == 0 && kind < GLITCH_KIND_COUNT; kind++)
        period = find_period(result, series = kind);

    size_t count = 0;
    for (size_t i = 0; i < log->listed; i++) {
        log->items[i].recurs = period > 0 && is_in_series(&log->items[i], series);
        count += is_in_series(&log->items[i], ANY_KIND);
    }
    result->period_s = period > 0 ? period / result->sample_rate : NAN;
    result->recurrence = period > 0            ? GLITCHES_REGULAR
                         : count >= MIN_SERIES ? GLITCHES_INTERMITTENT
                         : log->count          ? GLITCHES_FEW
                                               : GLITCHES_NONE;
}

void glitch_list_gaps(glitch_result *result, const thock_span *gaps, size_t count)
{
    const double rate = result->sample_rate;
    result->gap_count = count;
    for (size_t i = 0; i < count; i++)
        result->gaps[i] = (checked_span){(double)gaps[i].first / rate, (double)gaps[i].end / rate};
}

void glitch_add_channel(glitch_result *result, const follower *follow)
{
    const segment_tally *tally = &follow->cut.tally;
    const double rate = result->sample_rate;
    if (tally->error > 0 && tally->heard > 0)
        result->match_db = fmin(result->match_db, 10 * log10(tally->heard / tally->error));
    if ((double)tally->unchecked_frames / rate <= result->unmatched_s)
        return;
    result->unmatched_s = (double)tally->unchecked_frames / rate;
    glitch_list_gaps(result, tally->gaps, tally->gap_count);
}

int64_t glitch_length_uncertainty(const glitch_result *result, const glitch *found)
{
    bool is_blurred =
        result->mode == GLITCH_IN_MUSIC ? !result->frame_bytes : result->unsought != 0;
    bool is_wait = found->delay_frames == found->frames; /* which the delay gives exactly */
    return found->kind == GLITCH_DROPOUT && is_blurred && !is_wait ? GLITCH_BLUR_FRAMES : 0;
}

gate_evidence glitch_evidence(const glitch_result *result)
{
    checked_span heard = {fmax(result->started_s, 0), fmin(result->stopped_s, result->duration_s)};
    checked_span asked = {result->is_live ? heard.from_s : 0, result->duration_s};
    checked_span examined[CHECKED_LISTED_GAPS + 1] = {heard};
    double unlisted_s = result->unmatched_s + result->rests_s;
    for (size_t i = 0; i < result->gap_count; i++) {
        examined[i].to_s = fmin(result->gaps[i].from_s, heard.to_s);
        examined[i + 1] = (checked_span){result->gaps[i].to_s, heard.to_s};
        unlisted_s -= result->gaps[i].to_s - result->gaps[i].from_s;
    }
    checked_part part = checked_spans(asked, examined, result->gap_count + 1);
    part.checked = fmax(part.checked - unlisted_s, 0);
    part.asked +=
        result->unrecorded_s + (isnan(result->started_s) ? result->reference_unheard_s : 0);
    return (gate_evidence){{part}, .part_count = 1, .figure = (double)result->log.count};
}

glitch_result glitch_empty_result(const glitch_audio *recording, glitch_mode mode)
{
    return (glitch_result){.mode = mode,
                           .sample_rate = recording->sample_rate,
                           .duration_s = (double)recording->frames / recording->sample_rate,
                           .channels = recording->channels,
                           .frame_bytes = recording->sample_bytes * (size_t)recording->channels,
                           .tone_hz = NAN,
                           .match_db = NAN,
                           .stopped_s = NAN,
                           .started_s = NAN,
                           .reference_at_s = NAN,
                           .reference_gain = NAN};
}

void glitch_conclude(glitch_result *result, thock_notices *notices)
{
    const double min_match_db = 20;
    const glitch_log *log = &result->log;
    glitch_log_sort(&result->log);
    result->log.audio = NULL;
    find_recurrence(result);
    if (result->unmatched_s > 0)
        THOCK_NOTIFY_WITH(notices, NOTICE_UNMATCHED,
                          .number = {result->unmatched_s, result->gaps[0].from_s, result->is_live});
    if (result->match_db < min_match_db && !result->unsought)
        THOCK_NOTIFY_WITH(notices, NOTICE_NOISY, .number = {result->match_db, result->is_live});
    if (log->count > log->listed)
        THOCK_NOTIFY_WITH(notices, NOTICE_TOO_MANY_GLITCHES,
                          .number = {(double)log->listed, (double)log->count});
}

void glitch_result_free(glitch_result *result)
{
    glitch_log_free(&result->log);
}
