#include "measure/glitch/log.h"

#include "calib/support/units.h"

#include <stdlib.h>

/* Past the list, the newest entries are still kept, so that other channels can join them. */
enum { RECENT = 1024, MAX_STEP_FRAMES = 64, MIN_WAVEFORM_MARGIN_FRAMES = 100 };

static const double same_moment_s = 0.0011;
/* In a pause, each channel shows a fault only when its own sound comes back. */
static const double same_fault_s = 0.05;
static const double lasting_pause_s = 0.5;

bool glitch_log_init(glitch_log *log, const glitch_audio *audio)
{
    *log = (glitch_log){.audio = audio,
                        .items = calloc(GLITCH_MAX_LISTED + RECENT, sizeof *log->items),
                        .waveforms = calloc(GLITCH_MAX_WAVEFORMS, sizeof *log->waveforms)};
    if (log->items && log->waveforms)
        return true;
    glitch_log_free(log);
    return false;
}

void glitch_log_free(glitch_log *log)
{
    free(log->items);
    free(log->waveforms);
    *log = (glitch_log){0};
}

static glitch *entry_at(const glitch_log *log, size_t index)
{
    return &log->items[index < GLITCH_MAX_LISTED ? index : GLITCH_MAX_LISTED + index % RECENT];
}

static bool is_lasting(glitch_kind kind)
{
    return (kind >= GLITCH_CLIPPING && kind <= GLITCH_DOUBLE_TRIGGER) || kind >= GLITCH_SWAP;
}

static bool is_vague(glitch_kind kind)
{
    return kind == GLITCH_POP || kind == GLITCH_FAULT;
}

static bool is_next_repeat(const glitch *known, const glitch *found)
{
    return known->kind == GLITCH_STUTTER && llabs(known->frames - found->frames) <= 1 &&
           llabs(found->span.first - known->span.end) < MAX_STEP_FRAMES;
}

static bool is_same_fault(const glitch *known, const glitch *found, double sample_rate)
{
    double apart_s = fabs((double)(known->span.first - found->span.first)) / sample_rate;
    thock_span near =
        thock_span_widened(known->span, is_lasting(found->kind) && found->kind != GLITCH_ZIPPER
                                            ? llround(lasting_pause_s * sample_rate)
                                            : 0);
    bool overlaps = near.first < found->span.end && found->span.first < near.end;
    if (known->in_source != found->in_source)
        return false;
    /* Where clipping is too slight or too mixed to be told, it leaves clicks and steps. */
    if (known->kind == GLITCH_CLIPPING &&
        (found->kind == GLITCH_POP || found->kind == GLITCH_ZIPPER))
        return found->span.first < known->span.end + llround(lasting_pause_s * sample_rate);
    if (known->kind != found->kind)
        return !is_lasting(known->kind) && !is_lasting(found->kind) && apart_s < same_moment_s;
    if (apart_s < same_moment_s || overlaps || is_next_repeat(known, found))
        return true;
    return !(known->channels & found->channels) && found->kind != GLITCH_POP &&
           llabs(known->frames - found->frames) <= 1 && apart_s < same_fault_s &&
           (found->kind == GLITCH_SKIP || found->delay_frames != 0 || is_lasting(found->kind));
}

static void tally(glitch_log *log, const glitch *found, int change)
{
    log->kind_counts[found->kind] += (size_t)change;
    log->faint_counts[found->kind] += (size_t)(found->is_faint ? change : 0);
}

static void join(glitch_log *log, glitch *known, glitch found)
{
    tally(log, known, -1);
    found.channels = known->channels |= found.channels;
    found.waveform = known->waveform;
    found.order = known->order;
    bool says_more = known->is_faint != found.is_faint
                         ? known->is_faint
                         : is_vague(known->kind) && !is_vague(found.kind);
    if (says_more) {
        *known = found;
    } else if (is_next_repeat(known, &found)) {
        known->span.end = found.span.end;
        known->delay_frames += found.delay_frames;
    } else if (known->kind == found.kind && is_lasting(found.kind)) {
        bool is_length = known->frames == known->span.end - known->span.first;
        known->span = span_hull(known->span, found.span);
        known->frames = is_length ? known->span.end - known->span.first : known->frames;
        known->count += found.kind == GLITCH_CLIPPING ? found.count : 0;
        known->peak = fmax(known->peak, found.peak);
    }
    tally(log, known, 1);
}

static void draw_waveform(const glitch_audio *audio, int channel, const glitch *found,
                          glitch_waveform *waveform)
{
    int64_t frames = found->span.end - found->span.first;
    int64_t margin = later(frames / 2, MIN_WAVEFORM_MARGIN_FRAMES) + found->distance_frames;
    int64_t step = earlier((frames + 2 * margin) / GLITCH_WAVEFORM_POINTS + 1, MAX_STEP_FRAMES);
    int64_t shown = step * GLITCH_WAVEFORM_POINTS;
    waveform->step_frames = step;
    waveform->first_frame = later(0, found->span.first - later((shown - frames) / 2, shown / 4));
    for (int point = 0; point < GLITCH_WAVEFORM_POINTS; point++) {
        float samples[MAX_STEP_FRAMES];
        glitch_read(audio, channel, span_from(waveform->first_frame + point * step, step), samples);
        waveform->min[point] = waveform->max[point] = samples[0];
        for (int64_t i = 1; i < step; i++) {
            waveform->min[point] = fminf(waveform->min[point], samples[i]);
            waveform->max[point] = fmaxf(waveform->max[point], samples[i]);
        }
    }
}

void glitch_log_add(glitch_log *log, int channel, glitch found)
{
    found.channels = UINT32_C(1) << channel;
    found.waveform = NULL;
    found.order = log->count;
    for (size_t back = 1; back <= min_size(log->count, RECENT); back++) {
        glitch *known = entry_at(log, log->count - back);
        if (is_same_fault(known, &found, log->audio->sample_rate)) {
            join(log, known, found);
            return;
        }
    }
    if (log->count < GLITCH_MAX_WAVEFORMS) {
        draw_waveform(log->audio, channel, &found, &log->waveforms[log->count]);
        found.waveform = &log->waveforms[log->count];
    }
    *entry_at(log, log->count++) = found;
    log->listed = min_size(log->count, GLITCH_MAX_LISTED);
    tally(log, &found, 1);
    log->in_source_count += found.in_source;
}

static int compare_times(const void *left, const void *right)
{
    const glitch *a = left, *b = right;
    if (a->span.first != b->span.first)
        return a->span.first < b->span.first ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

void glitch_log_sort(glitch_log *log)
{
    qsort(log->items, log->listed, sizeof *log->items, compare_times);
}

void glitch_log_drop_faint(glitch_log *log, uint32_t kinds)
{
    size_t kept = 0;
    for (size_t i = 0; i < log->listed; i++)
        if (!log->items[i].is_faint || !(kinds >> log->items[i].kind & 1))
            log->items[kept++] = log->items[i];
    log->listed = kept;
    for (int kind = 0; kind < GLITCH_KIND_COUNT; kind++) {
        size_t dropped = kinds >> kind & 1 ? log->faint_counts[kind] : 0;
        log->count -= dropped;
        log->kind_counts[kind] -= dropped;
        log->faint_counts[kind] -= dropped;
    }
}
