/* Explains one late sound: where its time went, and who held its thread meanwhile. */
#include "measure/trace/steps.h"

#include "calib/support/array.h"
#include "calib/support/units.h"
#include "measure/trace/log.h"

typedef struct {
    const thock_log_name *thread;
    double from_ms, to_ms;
    double earlier_ms; /* the length of all the waits before it in the list */
} wait_span;

typedef struct {
    wait_span *items; /* by thread, then time; none overlap. The caller frees them. */
    size_t count;
    double from_ms, to_ms, total_ms; /* over all of them */

    const thock_log_stage *awaited; /* the stage that it waited longest to begin, or NULL */
    double joined_ms;               /* when that wait began */
} wait_list;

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

static void add_wait(wait_list *waits, gap *open, double from_ms, double to_ms)
{
    from_ms = fmax(from_ms, open->covered_until_ms);
    if (to_ms <= from_ms)
        return;
    waits->items[waits->count++] = (wait_span){.from_ms = from_ms, .to_ms = to_ms};
    open->covered_until_ms = to_ms;
}

static void note_threadless(wait_list *waits, gap *open, const thock_log_stage *stage)
{
    if (stage->name->is_queue && !open->queued && stage->start_ms >= open->from_ms) {
        waits->count = open->first_wait;
        open->covered_until_ms = open->from_ms;
        open->queued = true;
    }
    add_wait(waits, open, stage->start_ms, stage->end_ms);
}

/* Gives the gap's waits the thread of the stage that ends it, and opens the next gap. */
static void close_gap(wait_list *waits, gap *open, const thock_log_stage *stage, gap_size *largest)
{
    gap_size size = {0, fmax(stage->start_ms - open->from_ms, 0)};
    while (waits->count > open->first_wait &&
           waits->items[waits->count - 1].from_ms >= stage->start_ms)
        waits->count--;
    for (size_t i = open->first_wait; i < waits->count; i++) {
        wait_span *wait = &waits->items[i];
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
    const wait_span *a = left, *b = right;
    return a->thread != b->thread ? THOCK_COMPARE(a->thread->index, b->thread->index)
                                  : THOCK_COMPARE(a->from_ms, b->from_ms);
}

/* The waits between a sound's plan and its callback. False when memory runs out. */
static bool find_waits(const thock_log_job *sound, wait_list *waits)
{
    *waits = (wait_list){.items = calloc(sound->stage_count + 1, sizeof *waits->items)};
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

/* The sum of the waits that the list has before a moment on a thread: a prefix sum, found by
 * bisection. */
static double length_until(const wait_list *waits, const thock_log_name *thread, double at_ms)
{
    const wait_span key = {.thread = thread, .from_ms = at_ms};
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
    const wait_span *wait = &waits->items[low - 1];
    double to_ms = wait->thread == thread ? fmin(wait->to_ms, at_ms) : wait->to_ms;
    return wait->earlier_ms + (to_ms - wait->from_ms);
}

/* How much of a stretch of time the sound spent waiting for `thread`. */
static double waited_ms_within(const wait_list *waits, const thock_log_name *thread, double from_ms,
                               double to_ms)
{
    if (!thread || to_ms <= from_ms || to_ms <= waits->from_ms || from_ms >= waits->to_ms)
        return 0;
    return thock_log_span_ms(length_until(waits, thread, from_ms),
                             length_until(waits, thread, to_ms));
}

/* Whether a job was holding `thread` at a moment, or in line for it. */
static bool is_in_line(const thock_log_job *job, const thock_log_name *thread, double at_ms)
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

static int largest_overlap_first(const void *left, const void *right)
{
    const thock_blocker *a = left, *b = right;
    return a->overlap_ms != b->overlap_ms ? THOCK_COMPARE(b->overlap_ms, a->overlap_ms)
                                          : THOCK_COMPARE(a->job->id, b->job->id);
}

/* The stages of one job lie in one array, in order of start. */
static int earliest_first(const void *left, const void *right)
{
    return THOCK_COMPARE(*(const thock_log_stage *const *)left,
                         *(const thock_log_stage *const *)right);
}

static int longest_first(const void *left, const void *right)
{
    double a_ms = thock_log_wall_ms(*(const thock_log_stage *const *)left);
    double b_ms = thock_log_wall_ms(*(const thock_log_stage *const *)right);
    return a_ms != b_ms ? THOCK_COMPARE(b_ms, a_ms) : earliest_first(left, right);
}

/* Of too many stages, keeps the longest of those that touch the sound's delay. */
static bool make_timeline(const thock_log_job *job, const thock_log_job *sound,
                          thock_timeline *timeline)
{
    const thock_log_stage **stages = malloc((job->stage_count + 1) * sizeof(void *));
    if (!stages)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < job->stage_count; i++) {
        const thock_log_stage *stage = &job->stages[i];
        if (job->stage_count <= THOCK_TRACE_MAX_TIMELINE_STAGES ||
            (stage->end_ms >= sound->planned_ms && stage->start_ms <= sound->started_ms))
            stages[count++] = stage;
    }
    if (count > THOCK_TRACE_MAX_TIMELINE_STAGES) {
        thock_sort_by(stages, count, sizeof(void *), longest_first);
        count = THOCK_TRACE_MAX_TIMELINE_STAGES;
        thock_sort_by(stages, count, sizeof(void *), earliest_first);
    }
    const thock_log_stage **shrunk = realloc(stages, (count + 1) * sizeof(void *));
    *timeline = (thock_timeline){shrunk ? shrunk : stages, count};
    return true;
}

static double find_unaccounted_ms(const thock_log_job *sound)
{
    double unaccounted_ms = 0, covered_until_ms = sound->planned_ms;
    for (size_t i = 0; i < sound->stage_count; i++) {
        const thock_log_stage *stage = &sound->stages[i];
        unaccounted_ms += fmax(fmin(stage->start_ms, sound->started_ms) - covered_until_ms, 0);
        covered_until_ms = fmax(covered_until_ms, stage->end_ms);
    }
    return thock_log_span_ms(0, unaccounted_ms + fmax(sound->started_ms - covered_until_ms, 0));
}

/* A job's stages on a thread that began by `until_ms`. What lies inside another is not added. */
static thock_hold find_hold(const thock_log_job *job, const thock_log_name *thread, double until_ms)
{
    thock_hold hold = {.end_ms = -INFINITY};
    for (size_t i = 0; i < job->stage_count && job->stages[i].start_ms <= until_ms; i++) {
        const thock_log_stage *stage = &job->stages[i];
        bool inside =
            stage->end_ms <= hold.end_ms && (stage->within || stage->start_ms < hold.end_ms);
        bool comes_after = stage->start_ms == until_ms && stage->end_ms > until_ms;
        if (stage->thread != thread || inside || comes_after)
            continue;
        if (!hold.job)
            hold.start_ms = stage->start_ms;
        hold.job = job;
        hold.wall_ms += thock_log_span_ms(fmax(stage->start_ms, hold.end_ms), stage->end_ms);
        hold.cpu_ms += stage->cpu_ms;
        hold.end_ms = stage->end_ms;
    }
    return hold;
}

static void survey_queue(const thock_log *log, const wait_list *waits, thock_slow_sound *slow)
{
    slow->thread = waits->awaited->thread;
    thock_hold *latest = &slow->preceding;
    for (const thock_log_job *job = log->jobs; job < log->jobs + log->job_count; job++) {
        if (job == slow->job)
            continue;
        slow->queue_depth += is_in_line(job, slow->thread, waits->joined_ms);
        thock_hold hold = find_hold(job, slow->thread, waits->awaited->start_ms);
        if (hold.job && (!latest->job || hold.end_ms > latest->end_ms ||
                         (hold.end_ms == latest->end_ms && hold.start_ms >= latest->start_ms)))
            *latest = hold;
    }
}

/* `held_until_ms` has a place for each name, all at minus infinity, and is left so. It keeps a
 * stage that lies inside another from counting twice. */
static thock_blocker weigh_job(const thock_log_job *job, const wait_list *waits,
                               double *held_until_ms, thock_tally *tally)
{
    thock_blocker blocker = {.job = job};
    size_t seen = 0;
    for (; seen < job->stage_count && job->stages[seen].start_ms < waits->to_ms; seen++) {
        const thock_log_stage *stage = &job->stages[seen];
        if (!stage->thread || stage->end_ms <= waits->from_ms)
            continue;
        double *until_ms = &held_until_ms[stage->thread->index];
        double overlap_ms =
            waited_ms_within(waits, stage->thread, fmax(stage->start_ms, *until_ms), stage->end_ms);
        *until_ms = fmax(*until_ms, stage->end_ms);
        blocker.overlap_ms += overlap_ms;
        thock_tally_add(tally, stage->thread, overlap_ms);
    }
    if (tally->touched_count == 0)
        return blocker;
    for (size_t i = 0; i < tally->touched_count; i++)
        held_until_ms[tally->touched[i]->index] = -INFINITY;
    blocker.thread = thock_tally_take_largest(tally).name;

    for (const thock_log_stage *stage = job->stages; stage < job->stages + seen; stage++)
        thock_tally_add_wait(
            tally, stage, waited_ms_within(waits, stage->thread, stage->start_ms, stage->end_ms));
    blocker.waiting_on = thock_tally_take_largest(tally);
    return blocker;
}

static bool find_blockers(const thock_log *log, const wait_list *waits, thock_tally *tally,
                          thock_slow_sound *slow)
{
    double held_until_ms[THOCK_LOG_MAX_NAMES];
    for (size_t i = 0; i < THOCK_LOG_MAX_NAMES; i++)
        held_until_ms[i] = -INFINITY;
    size_t capacity = 0;
    for (size_t i = 0; i < log->job_count; i++) {
        if (&log->jobs[i] == slow->job)
            continue;
        thock_blocker blocker = weigh_job(&log->jobs[i], waits, held_until_ms, tally);
        if (!blocker.thread)
            continue;
        thock_blocker *blockers =
            thock_grow(slow->blockers, &capacity, slow->blocker_count + 1, sizeof blocker);
        if (!blockers)
            return false;
        slow->blockers = blockers;
        blockers[slow->blocker_count++] = blocker;
        slow->blocked_ms += blocker.overlap_ms;
    }
    thock_sort_by(slow->blockers, slow->blocker_count, sizeof *slow->blockers,
                  largest_overlap_first);
    return true;
}

static thock_blocking_kind find_blocking_kind(const thock_slow_sound *slow, thock_tally *tally)
{
    for (size_t i = 0; i < slow->blocker_count; i++) {
        if (slow->blockers[i].job->kind)
            thock_tally_add(tally, slow->blockers[i].job->kind, slow->blockers[i].overlap_ms);
    }
    thock_named_time largest = thock_tally_take_largest(tally);
    thock_blocking_kind blocking = {.kind = largest.name, .overlap_ms = largest.ms};
    for (size_t i = 0; blocking.kind && i < slow->blocker_count; i++) {
        const thock_blocker *blocker = &slow->blockers[i];
        if (blocker->job->kind != blocking.kind)
            continue;
        blocking.jobs++;
        if (blocker->waiting_on.name)
            thock_tally_add(tally, blocker->waiting_on.name, blocker->waiting_on.ms);
    }
    blocking.waiting_on = thock_tally_take_largest(tally);
    return blocking;
}

static bool list_blockers(thock_slow_sound *slow, size_t max_listed)
{
    slow->listed_blockers = min_size(slow->blocker_count, max_listed);
    slow->detail_count = min_size(slow->listed_blockers, THOCK_TRACE_DETAILED_BLOCKERS);
    for (size_t i = 0; i < slow->detail_count; i++) {
        const thock_blocker *blocker = &slow->blockers[i];
        slow->details[i].hold = find_hold(blocker->job, blocker->thread, INFINITY);
        if (!make_timeline(blocker->job, slow->job, &slow->details[i].timeline))
            return false;
    }
    thock_blocker *shrunk = realloc(slow->blockers, (slow->listed_blockers + 1) * sizeof *shrunk);
    if (shrunk)
        slow->blockers = shrunk;
    return true;
}

bool thock_explain_sound(const thock_log *log, thock_tally *tally, size_t max_listed,
                         thock_slow_sound *slow)
{
    slow->callback_delay_ms = thock_log_delay_ms(slow->job);
    slow->unaccounted_ms = find_unaccounted_ms(slow->job);
    wait_list waits;
    if (!make_timeline(slow->job, slow->job, &slow->timeline) || !find_waits(slow->job, &waits))
        return false;
    slow->waited_ms = thock_log_span_ms(0, waits.total_ms);
    if (waits.awaited)
        survey_queue(log, &waits, slow);
    bool found = waits.count == 0 || find_blockers(log, &waits, tally, slow);
    free(waits.items);
    slow->blocking_kind = find_blocking_kind(slow, tally);
    return found && list_blockers(slow, max_listed);
}
