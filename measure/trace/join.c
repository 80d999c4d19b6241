/* Gives each job of a freshly read log its stages and its callback. */
#include "measure/trace/steps.h"

#include <inttypes.h>

static int by_id(const void *left, const void *right)
{
    const thock_log_job *a = left, *b = right;
    return a->id != b->id ? THOCK_COMPARE(a->id, b->id) : THOCK_COMPARE(a->line, b->line);
}

static int by_job_then_outermost(const void *left, const void *right)
{
    const thock_log_stage *a = left, *b = right;
    if (a->job != b->job)
        return THOCK_COMPARE(a->job, b->job);
    if (a->start_ms != b->start_ms)
        return THOCK_COMPARE(a->start_ms, b->start_ms);
    /* A stage of no length was over before another that starts with it began. */
    bool a_instant = a->end_ms == a->start_ms && !a->within;
    bool b_instant = b->end_ms == b->start_ms && !b->within;
    if (a_instant != b_instant)
        return a_instant ? -1 : 1;
    if (!a->within != !b->within)
        return a->within ? 1 : -1;
    if (a->end_ms != b->end_ms)
        return THOCK_COMPARE(b->end_ms, a->end_ms);
    if (!a->thread != !b->thread)
        return a->thread ? 1 : -1;
    return thock_compare_names(a->name, b->name);
}

static int by_voice_then_plan(const void *left, const void *right)
{
    const thock_log_job *a = *(thock_log_job *const *)left, *b = *(thock_log_job *const *)right;
    if (a->voice != b->voice)
        return THOCK_COMPARE(a->voice, b->voice);
    if (a->planned_ms != b->planned_ms)
        return THOCK_COMPARE(a->planned_ms, b->planned_ms);
    return THOCK_COMPARE(a->id, b->id);
}

static int by_voice_then_time(const void *left, const void *right)
{
    const thock_log_callback *a = left, *b = right;
    if (a->voice != b->voice)
        return THOCK_COMPARE(a->voice, b->voice);
    if (a->at_ms != b->at_ms)
        return THOCK_COMPARE(a->at_ms, b->at_ms);
    return THOCK_COMPARE(a->estimated, b->estimated);
}

static thock_status refuse_repeated_ids(const thock_log *log, const char *path, thock_error *error)
{
    for (size_t i = 1; i < log->job_count; i++) {
        const thock_log_job *job = &log->jobs[i], *before = &log->jobs[i - 1];
        if (job->id == before->id)
            return THOCK_FAIL(error, THOCK_BAD_FILE,
                              "%s, line %" PRIu32 ": job %" PRId64 " was already planned on line "
                              "%" PRIu32
                              ". Give each job an id of its own; only voices may repeat.",
                              path, job->line, job->id, before->line);
    }
    return THOCK_OK;
}

/* Sets each nested stage's depth and thread. */
static void nest_stages(thock_log_stage *stages, size_t count)
{
    const thock_log_stage *latest[THOCK_LOG_MAX_NAMES] = {0}; /* the last stage seen of each name */
    for (thock_log_stage *stage = stages; stage < stages + count; stage++) {
        const thock_log_stage *parent = stage->within ? latest[stage->within->index] : NULL;
        stage->depth = stage->within ? 1 : 0;
        if (parent && parent->job == stage->job && parent->end_ms >= stage->start_ms) {
            stage->depth = parent->depth + (parent->depth < THOCK_LOG_MAX_DEPTH);
            if (!stage->thread)
                stage->thread = parent->thread;
        }
        latest[stage->name->index] = stage;
    }
}

/* Hands each job its run of the sorted stages. Stages whose plan is not in the file are counted as
 * jobs too, and written to `unplanned` if that is given: such a job can still hold up a sound. */
static size_t assign_stages(thock_log *log, thock_log_job *unplanned)
{
    size_t unplanned_count = 0, job = 0;
    for (size_t first = 0, count; first < log->stage_count; first += count) {
        thock_log_stage *stages = &log->stages[first];
        for (count = 1; first + count < log->stage_count && stages[count].job == stages->job;)
            count++;
        while (job < log->job_count && log->jobs[job].id < stages->job)
            job++;
        if (job < log->job_count && log->jobs[job].id == stages->job) {
            log->jobs[job].stages = stages;
            log->jobs[job].stage_count = (uint32_t)count;
            continue;
        }
        if (unplanned)
            unplanned[unplanned_count] = (thock_log_job){.id = stages->job,
                                                         .planned_ms = stages->start_ms,
                                                         .started_ms = NAN,
                                                         .stages = stages,
                                                         .stage_count = (uint32_t)count};
        unplanned_count++;
    }
    return unplanned_count;
}

static bool join_stages(thock_log *log)
{
    if (log->stage_count == 0)
        return true;
    thock_sort_by(log->stages, log->stage_count, sizeof *log->stages, by_job_then_outermost);
    nest_stages(log->stages, log->stage_count);

    log->unplanned_jobs = assign_stages(log, NULL);
    if (log->unplanned_jobs == 0)
        return true;
    thock_log_job *jobs = realloc(log->jobs, (log->job_count + log->unplanned_jobs) * sizeof *jobs);
    if (!jobs)
        return false;
    log->jobs = jobs;
    log->job_count += assign_stages(log, jobs + log->job_count);
    return true;
}

static bool planned_by(const thock_log_job *sound, const thock_log_callback *callback)
{
    return sound->voice != callback->voice ? sound->voice < callback->voice
                                           : sound->planned_ms <= callback->at_ms;
}

/* Both lists are put in order of voice, then time, and walked together. */
static bool join_callbacks(thock_log *log)
{
    thock_log_job **sounds = malloc((log->job_count + 1) * sizeof(void *));
    if (!sounds)
        return false;
    size_t sound_count = 0, passed = 0;
    for (size_t i = 0; i < log->job_count; i++) {
        if (log->jobs[i].is_sound)
            sounds[sound_count++] = &log->jobs[i];
    }
    thock_sort_by(sounds, sound_count, sizeof(void *), by_voice_then_plan);
    thock_sort_by(log->callbacks, log->callback_count, sizeof *log->callbacks, by_voice_then_time);

    for (size_t i = 0; i < log->callback_count; i++) {
        const thock_log_callback *callback = &log->callbacks[i];
        while (passed < sound_count && planned_by(sounds[passed], callback))
            passed++;
        thock_log_job *sound = passed ? sounds[passed - 1] : NULL;
        if (sound && sound->voice == callback->voice && isnan(sound->started_ms)) {
            sound->started_ms = callback->at_ms;
            sound->estimated = callback->estimated;
        } else {
            log->stray_callbacks++;
        }
    }
    free(sounds);
    return true;
}

thock_status thock_log_join(thock_log *log, const char *path, thock_error *error)
{
    thock_sort_by(log->jobs, log->job_count, sizeof *log->jobs, by_id);
    thock_status status = refuse_repeated_ids(log, path, error);
    if (status != THOCK_OK)
        return status;
    return join_stages(log) && join_callbacks(log) ? THOCK_OK : THOCK_OUT_OF_MEMORY(error);
}
