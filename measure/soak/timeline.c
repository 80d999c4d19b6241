#include "measure/soak/timeline.h"

#include "calib/support/units.h"

static const soak_strain no_strain = {.load = NAN};

static void keep_worst(soak_strain *worst, const soak_strain *next)
{
    worst->late_ms = fmax(worst->late_ms, next->late_ms);
    worst->load = fmax(worst->load, next->load);
    worst->xrun |= next->xrun;
    if (next->wall_ms > worst->wall_ms) {
        worst->wall_ms = next->wall_ms;
        worst->cpu_ms = next->cpu_ms;
    }
}

/* Callbacks that come in bursts, or on a busy machine, are this late without having stalled. */
static const double min_stall_s = 0.1;

void timeline_settle(soak_timeline *timeline)
{
    if (timeline->open_stall.lost_s > min_stall_s) {
        timeline->stalled_s += timeline->open_stall.lost_s;
        if (timeline->stall_count < TIMELINE_STALLS)
            timeline->stalls[timeline->stall_count++] = timeline->open_stall;
    }
    timeline->open_stall = (soak_stall){0};
}

/* Sums the time that passed beyond the frames, from a late callback until the stream has played
 * on for a second and is no longer catching up. */
static void follow_stall(soak_timeline *timeline, const soak_callback *callback)
{
    const soak_callback *last = &timeline->last;
    soak_stall *open = &timeline->open_stall;
    double lost_s = s_from_ns(callback->began_ns - last->began_ns) -
                    (double)(callback->first_frame - last->first_frame) / timeline->sample_rate;
    if (!open->frame && lost_s > min_stall_s)
        open->frame = callback->first_frame;
    open->lost_s += open->frame ? lost_s : 0;
    if (open->frame && (double)(callback->first_frame - open->frame) > timeline->sample_rate &&
        lost_s >= 0)
        timeline_settle(timeline);
}

void timeline_add(soak_timeline *timeline, const soak_callback *callback, double load)
{
    const soak_callback *last = &timeline->last;
    soak_strain strain = {.wall_ms = ms_from_ns(callback->wall_ns),
                          .cpu_ms = ms_from_ns(earlier(callback->cpu_ns, callback->wall_ns)),
                          .load = load,
                          .xrun = callback->xrun};
    if (!timeline->callback_count) {
        timeline->worst = no_strain;
    } else if (last->first_frame + last->frames == callback->first_frame) {
        int64_t block_ns = ns_from_s((double)last->frames / timeline->sample_rate);
        int64_t due_ns = last->began_ns + later(block_ns, last->wall_ns);
        strain.late_ms = ms_from_ns(later(callback->began_ns - due_ns, 0));
    }
    if (timeline->callback_count)
        follow_stall(timeline, callback);
    int64_t slot = callback->first_frame / TIMELINE_SLOT_FRAMES;
    while (timeline->slot_count <= slot)
        timeline->slots[timeline->slot_count++ % TIMELINE_SLOTS] = no_strain;
    keep_worst(&timeline->slots[slot % TIMELINE_SLOTS], &strain);
    keep_worst(&timeline->worst, &strain);
    timeline->last = *callback;
    timeline->callback_count++;
    timeline->xrun_count += callback->xrun;
    timeline->frames += callback->frames;
    timeline->total_late_ms += strain.late_ms;
}

double timeline_block_ms(const soak_timeline *timeline)
{
    return ms_from_frames((double)timeline->frames / (double)later(timeline->callback_count, 1),
                          timeline->sample_rate);
}

static soak_blame blame_for(const soak_timeline *timeline, const soak_strain *strain)
{
    /* Some hosts call in bursts, so that being a block late is their habit. */
    const double unusual_lateness = 6;
    double block_ms = timeline_block_ms(timeline);
    double usual_late_ms = timeline->total_late_ms / (double)later(timeline->callback_count, 1);
    if (strain->wall_ms > fmax(block_ms, strain->late_ms))
        return 2 * strain->cpu_ms > strain->wall_ms ? SOAK_CALLBACK_BUSY : SOAK_CALLBACK_BLOCKED;
    if (strain->late_ms > fmax(block_ms, strain->xrun ? 0 : unusual_lateness * usual_late_ms))
        return SOAK_NOT_SCHEDULED;
    return strain->xrun ? SOAK_DRIVER : SOAK_ELSEWHERE;
}

soak_context timeline_context(const soak_timeline *timeline, thock_span span)
{
    soak_context context = {.strain = no_strain};
    int64_t first =
        later(span.first / TIMELINE_SLOT_FRAMES, later(timeline->slot_count - TIMELINE_SLOTS, 0));
    int64_t end = earlier(span.end / TIMELINE_SLOT_FRAMES + 1, timeline->slot_count);
    for (int64_t slot = first; slot < end; slot++)
        keep_worst(&context.strain, &timeline->slots[slot % TIMELINE_SLOTS]);
    context.blame = blame_for(timeline, &context.strain);
    return context;
}
