/* The calls that a game makes as it runs. All of this file is real-time safe. */
#include "calib/trace/recorder.h"

#include "calib/os/clock.h"
#include "calib/support/text.h"

#include <stdlib.h>
#include <string.h>

/* Fill the slot's stamp, then publish it. When the queue is full,
 * counts a drop and returns NULL. A thread that stalls between the two holds up only the reader. */
static thock_stamp_slot *claim_slot(thock_stamp_queue *queue)
{
    size_t ticket = atomic_load_explicit(&queue->next_ticket, memory_order_relaxed);
    for (;;) {
        thock_stamp_slot *slot = &queue->slots[ticket & (queue->capacity - 1)];
        size_t lead = atomic_load_explicit(&slot->turn, memory_order_acquire) - ticket;
        if (lead > SIZE_MAX / 2) { /* negative: the slot still holds the last lap's stamp */
            atomic_fetch_add_explicit(&queue->dropped, 1, memory_order_relaxed);
            return NULL;
        }
        /* If another thread has taken this ticket, this fails and reads the next one. */
        if (atomic_compare_exchange_weak_explicit(&queue->next_ticket, &ticket, ticket + 1,
                                                  memory_order_relaxed, memory_order_relaxed))
            return slot;
    }
}

static void publish(thock_stamp_slot *slot)
{
    size_t ticket = atomic_load_explicit(&slot->turn, memory_order_relaxed);
    atomic_store_explicit(&slot->turn, ticket + 1, memory_order_release);
}

/* A reader refuses a plan or a stage that has no name. */
static const char *or_unnamed(const char *name)
{
    return name && *name ? name : "unnamed";
}

static void copy_name(thock_stamp_name to, const char *name)
{
    size_t length = name ? strlen(name) : 0;
    if (length == 0)
        to[0] = '\0';
    else if (length <= THOCK_TRACE_MAX_NAME_BYTES)
        memcpy(to, name, length + 1);
    else
        thock_copy_text(to, sizeof(thock_stamp_name), name); /* slower: cuts between characters */
}

static thock_stamp_slot *claim(thock_trace *trace, thock_stamp_type type, int64_t start_ns)
{
    thock_stamp_slot *slot = trace ? claim_slot(&trace->queue) : NULL;
    if (slot) {
        slot->stamp.type = type;
        slot->stamp.start_ns = start_ns;
    }
    return slot;
}

void thock_trace_plan_at(thock_trace *trace, int64_t job, const char *kind, int64_t voice,
                         int64_t at_ns)
{
    thock_stamp_slot *slot = claim(trace, THOCK_STAMP_PLAN, at_ns);
    if (!slot)
        return;
    slot->stamp.job = job;
    slot->stamp.voice = voice;
    copy_name(slot->stamp.name, or_unnamed(kind));
    publish(slot);
}

void thock_trace_plan(thock_trace *trace, int64_t job, const char *kind, int64_t voice)
{
    if (trace)
        thock_trace_plan_at(trace, job, kind, voice, thock_now_ns());
}

/* `cpu_ns` is negative if it was not measured. */
static void stamp_stage(thock_trace *trace, const thock_trace_stage *stage, int64_t end_ns,
                        int64_t cpu_ns)
{
    thock_stamp_slot *slot = claim(trace, THOCK_STAMP_STAGE, stage->start_ns);
    if (!slot)
        return;
    thock_stamp *stamp = &slot->stamp;
    stamp->job = stage->job;
    stamp->end_ns = end_ns > stage->start_ns ? end_ns : stage->start_ns;
    stamp->cpu_ns = cpu_ns;
    copy_name(stamp->name, or_unnamed(stage->name));
    copy_name(stamp->thread, stage->thread);
    copy_name(stamp->within, stage->within);
    publish(slot);
}

void thock_trace_add_stage(thock_trace *trace, const thock_trace_stage *stage)
{
    stamp_stage(trace, stage, stage->end_ns, stage->has_cpu_time ? stage->cpu_ns : -1);
}

thock_trace_span thock_trace_begin(const thock_trace *trace, int64_t job, const char *name,
                                   const char *thread)
{
    bool has_cpu_time = trace && !trace->skip_cpu_time && thread && *thread;
    /* The wall clock is read outside the CPU clock at both ends, so that it is never the less. */
    int64_t start_ns = trace ? thock_now_ns() : 0;
    int64_t cpu_start_ns = has_cpu_time ? thock_os_thread_cpu_ns() : 0;
    return (thock_trace_span){{.job = job,
                               .name = name,
                               .thread = thread,
                               .start_ns = start_ns,
                               .has_cpu_time = has_cpu_time},
                              cpu_start_ns};
}

thock_trace_span thock_trace_begin_wait(const thock_trace *trace, const thock_trace_span *parent,
                                        const char *name)
{
    thock_trace_span span = thock_trace_begin(trace, parent->stage.job, name, parent->stage.thread);
    span.stage.within = or_unnamed(parent->stage.name);
    return span;
}

void thock_trace_end(thock_trace *trace, const thock_trace_span *span)
{
    if (!trace || span->stage.start_ns == 0) /* 0: begun before the trace was opened */
        return;
    int64_t cpu_ns = span->stage.has_cpu_time ? thock_os_thread_cpu_ns() - span->cpu_start_ns : -1;
    stamp_stage(trace, &span->stage, thock_now_ns(), cpu_ns);
}

void thock_trace_audio_start_at(thock_trace *trace, int64_t voice, int64_t at_ns)
{
    thock_stamp_slot *slot = claim(trace, THOCK_STAMP_AUDIO_START, at_ns);
    if (!slot)
        return;
    slot->stamp.voice = voice;
    publish(slot);
}

void thock_trace_audio_start(thock_trace *trace, int64_t voice)
{
    if (trace)
        thock_trace_audio_start_at(trace, voice, thock_now_ns());
}

size_t thock_trace_dropped(const thock_trace *trace)
{
    return trace ? atomic_load_explicit(&trace->queue.dropped, memory_order_relaxed) : 0;
}
