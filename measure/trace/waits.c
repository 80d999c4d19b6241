#include "measure/trace/waits.h"

#include "measure/trace/order.h"

/* The stretch since the sound last held a thread. Its waits do not know their thread yet. */
typedef struct {
    size_t first_wait;
    double from_ms;
    double covered_until_ms;
    bool queued;
} gap;

typedef struct {
    double waited_ms, length_ms;
} gap_size;

static void add_wait(thock_waits *waits, gap *open, double from_ms, double to_ms)
{
    from_ms = fmax(from_ms, open->covered_until_ms);
    if (to_ms <= from_ms)
        return;
    waits->items[waits->count++] = (thock_wait){.from_ms = from_ms, .to_ms = to_ms};
    open->covered_until_ms = to_ms;
}

static void note_threadless(thock_waits *waits, gap *open, const thock_log_stage *stage)
{
    if (stage->name->is_queue && !open->queued && stage->start_ms >= open->from_ms) {
        waits->count = open->first_wait;
        open->covered_until_ms = open->from_ms;
        open->queued = true;
    }
    add_wait(waits, open, stage->start_ms, stage->end_ms);
}

/* Gives the gap's waits the thread of the stage that ends it, and opens the next gap. */
static void close_gap(thock_waits *waits, gap *open, const thock_log_stage *stage,
                      gap_size *largest)
{
    gap_size size = {0, fmax(stage->start_ms - open->from_ms, 0)};
    while (waits->count > open->first_wait &&
           waits->items[waits->count - 1].from_ms >= stage->start_ms)
        waits->count--;
    for (size_t i = open->first_wait; i < waits->count; i++) {
        thock_wait *wait = &waits->items[i];
        wait->thread = stage->thread;
        wait->to_ms = fmin(wait->to_ms, stage->start_ms);
        size.waited_ms += wait->to_ms - wait->from_ms;
    }
    if (size.waited_ms > largest->waited_ms ||
        (size.waited_ms == largest->waited_ms && size.length_ms > largest->length_ms)) {
        *largest = size;
        waits->awaited = stage;
        waits->joined_ms =
            size.waited_ms > 0 ? waits->items[open->first_wait].from_ms : open->from_ms;
    }

    /* A stage with no thread may run on past this one, as one that spans the whole job does. */
    double runs_on_until_ms = open->covered_until_ms;
    double from_ms = fmax(open->from_ms, stage->end_ms);
    *open = (gap){.first_wait = waits->count, .from_ms = from_ms, .covered_until_ms = from_ms};
    add_wait(waits, open, from_ms, runs_on_until_ms);
}

static int by_thread_then_time(const void *left, const void *right)
{
    const thock_wait *a = left, *b = right;
    return a->thread != b->thread ? THOCK_COMPARE(a->thread->index, b->thread->index)
                                  : THOCK_COMPARE(a->from_ms, b->from_ms);
}

bool thock_find_waits(const thock_log_job *sound, thock_waits *waits)
{
    *waits = (thock_waits){.items = malloc((sound->stage_count + 1) * sizeof *waits->items)};
    if (!waits->items)
        return false;
    gap open = {.from_ms = sound->planned_ms, .covered_until_ms = sound->planned_ms};
    gap_size largest = {0, -1};
    for (size_t i = 0; i < sound->stage_count; i++) {
        const thock_log_stage *stage = &sound->stages[i];
        if (stage->start_ms > sound->started_ms)
            break;
        if (stage->thread)
            close_gap(waits, &open, stage, &largest);
        else
            note_threadless(waits, &open, stage);
    }
    waits->count = open.first_wait; /* what follows its last thread waits for none */
    if (waits->count == 0)
        return true;

    waits->from_ms = waits->items[0].from_ms;
    waits->to_ms = waits->items[waits->count - 1].to_ms;
    thock_sort_by(waits->items, waits->count, sizeof *waits->items, by_thread_then_time);
    for (size_t i = 0; i < waits->count; i++) {
        waits->items[i].earlier_ms = waits->total_ms;
        waits->total_ms += waits->items[i].to_ms - waits->items[i].from_ms;
    }
    return true;
}

/* The length of the list up to a moment on a thread. */
static double length_until(const thock_waits *waits, const thock_log_name *thread, double at_ms)
{
    const thock_wait key = {.thread = thread, .from_ms = at_ms};
    size_t low = 0, high = waits->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (by_thread_then_time(&waits->items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return 0;
    const thock_wait *wait = &waits->items[low - 1];
    double to_ms = wait->thread == thread ? fmin(wait->to_ms, at_ms) : wait->to_ms;
    return wait->earlier_ms + (to_ms - wait->from_ms);
}

double thock_waited_ms(const thock_waits *waits, const thock_log_name *thread, double from_ms,
                       double to_ms)
{
    if (!thread || to_ms <= from_ms || to_ms <= waits->from_ms || from_ms >= waits->to_ms)
        return 0;
    return thock_log_span_ms(length_until(waits, thread, from_ms),
                             length_until(waits, thread, to_ms));
}

bool thock_is_in_line(const thock_log_job *job, const thock_log_name *thread, double at_ms)
{
    if (job->planned_ms > at_ms)
        return false;
    for (size_t i = 0; i < job->stage_count; i++) {
        const thock_log_stage *stage = &job->stages[i];
        if (stage->end_ms <= at_ms)
            continue;
        if (stage->thread)
            return stage->thread == thread;
        if (stage->name->is_queue && stage->start_ms > at_ms)
            return false;
    }
    return false;
}
