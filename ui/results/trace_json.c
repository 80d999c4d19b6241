#include "ui/results/trace.h"

#include "ui/fields/fields.h"

enum { MS_DECIMALS = 3, LOAD_DECIMALS = 2 };

static void put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value);
}

static void put_ms(json_t *object, const char *key, double value_ms)
{
    put(object, key, json_number(value_ms, MS_DECIMALS));
}

static void put_count(json_t *object, const char *key, size_t count)
{
    put(object, key, json_integer((json_int_t)count));
}

static void put_name(json_t *object, const char *key, const thock_log_name *name)
{
    put(object, key, json_text(thock_log_text(name)));
}

static json_t *whole_or_null(double value)
{
    return isnan(value) ? json_null() : json_integer(llround(value));
}

static json_t *session_json(const thock_log_session *session)
{
    json_t *object = json_object(), *args = json_array();
    for (size_t i = 0; i < session->arg_count; i++)
        json_array_append_new(args, json_text(session->args[i]));
    put(object, "args", args);
    put(object, "driver", json_text(session->driver));
    put(object, "cores", whole_or_null(session->cores));
    put(object, "load_before", json_number(session->load_before, LOAD_DECIMALS));
    put(object, "load_after", json_number(session->load_after, LOAD_DECIMALS));
    put_ms(object, "mix_block_ms", session->mix_block_ms);
    put_ms(object, "output_latency_ms", session->output_latency_ms);
    put(object, "dropped", whole_or_null(session->dropped_stamps));
    return object;
}

static json_t *rows_json(const thock_kind_summary *kind)
{
    json_t *stages = json_object();
    for (size_t i = 0; i < kind->row_count; i++) {
        const thock_stage_row *row = &kind->rows[i];
        json_t *entry = json_summary_in(row->wall_ms, UNIT_MS);
        put_name(entry, "within", row->within);
        put(entry, "cpu_ms", json_summary_in(row->cpu_ms, UNIT_MS));
        put(stages, row->name->text, entry);
    }
    return stages;
}

static json_t *kind_json(const thock_kind_summary *kind)
{
    json_t *object = json_object(), *voices = json_array(), *waits = json_array();
    for (size_t i = 0; i < kind->missing; i++)
        json_array_append_new(voices, json_integer(kind->missing_voices[i]));
    for (size_t i = 0; i < kind->dominant_wait_count; i++) {
        json_t *wait = json_object();
        put_name(wait, "name", kind->dominant_waits[i].name);
        put_count(wait, "jobs", kind->dominant_waits[i].jobs);
        json_array_append_new(waits, wait);
    }
    put_name(object, "kind", kind->name);
    put_count(object, "planned", kind->planned);
    put_count(object, "started", kind->started);
    put_count(object, "late", kind->late);
    put_count(object, "estimated", kind->estimated);
    put_count(object, "silent", kind->silent);
    put(object, "missing_voices", voices);
    put(object, "callback_delay_ms", json_summary_in(kind->callback_delay_ms, UNIT_MS));
    put(object, "stages", rows_json(kind));
    put(object, "dominant_waits", waits);
    return object;
}

static json_t *timeline_json(const thock_timeline *timeline)
{
    json_t *list = json_array();
    for (size_t i = 0; i < timeline->count; i++) {
        const thock_log_stage *stage = timeline->stages[i];
        json_t *entry = json_object();
        put_name(entry, "name", stage->name);
        put_name(entry, "thread", stage->thread);
        put_name(entry, "within", stage->within);
        put_ms(entry, "start_ms", stage->start_ms);
        put_ms(entry, "end_ms", stage->end_ms);
        put_ms(entry, "cpu_ms", stage->cpu_ms);
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *job_json(const thock_log_job *job)
{
    json_t *object = json_object();
    put(object, "job", json_integer(job->id));
    put_name(object, "kind", job->kind);
    return object;
}

static json_t *with_hold(json_t *object, const thock_hold *hold)
{
    put_ms(object, "start_ms", hold->start_ms);
    put_ms(object, "end_ms", hold->end_ms);
    put_ms(object, "wall_ms", hold->wall_ms);
    put_ms(object, "cpu_ms", hold->cpu_ms);
    return object;
}

static json_t *blockers_json(const thock_slow_sound *slow)
{
    json_t *list = json_array();
    for (size_t i = 0; i < slow->listed_blockers; i++) {
        const thock_blocker *blocker = &slow->blockers[i];
        json_t *entry = job_json(blocker->job);
        put_ms(entry, "overlap_ms", blocker->overlap_ms);
        put_name(entry, "waiting_on", blocker->waiting_on.name);
        put_ms(entry, "waiting_ms", blocker->waiting_on.ms);
        if (i < slow->detail_count) {
            put_name(entry, "thread", blocker->thread);
            put(with_hold(entry, &slow->details[i].hold), "stages",
                timeline_json(&slow->details[i].timeline));
        }
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *slow_json(const thock_slow_sound *slow)
{
    const thock_hold *preceding = &slow->preceding;
    json_t *object = job_json(slow->job);
    put(object, "voice", json_integer(slow->job->voice));
    put(object, "verdict", json_text(slow->verdict));
    put_ms(object, "planned_ms", slow->job->planned_ms);
    put_ms(object, "started_ms", slow->job->started_ms);
    put(object, "estimated", json_boolean(slow->job->estimated));
    put_ms(object, "callback_delay_ms", slow->callback_delay_ms);
    put_ms(object, "unaccounted_ms", slow->unaccounted_ms);
    put_name(object, "thread", slow->thread);
    put(object, "queue_depth",
        slow->thread ? json_integer((json_int_t)slow->queue_depth) : json_null());
    put(object, "preceding",
        preceding->job ? with_hold(job_json(preceding->job), preceding) : json_null());
    put(object, "stages", timeline_json(&slow->timeline));
    put_count(object, "stage_count", slow->job->stage_count);
    put_count(object, "blocker_count", slow->blocker_count);
    put(object, "blockers", blockers_json(slow));
    return object;
}

json_t *trace_json(const thock_trace_result *result, const char *path)
{
    json_t *object = json_object(), *kinds = json_array(), *slowest = json_array();
    for (size_t i = 0; i < result->kind_count; i++)
        json_array_append_new(kinds, kind_json(&result->kinds[i]));
    for (size_t i = 0; i < result->slow_count; i++)
        json_array_append_new(slowest, slow_json(&result->slowest[i]));
    put(object, "verdict", json_text(result->verdict));
    put(object, "file", json_text(path));
    put(object, "simulated", json_boolean(result->log->session.simulated));
    put_ms(object, "late_ms", result->late_ms);
    put(object, "session", session_json(&result->log->session));
    put(object, "kinds", kinds);
    put(object, "slowest", slowest);
    return object;
}
