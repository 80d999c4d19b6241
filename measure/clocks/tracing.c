#include "measure/clocks/tracing.h"

thock_status open_clocks_trace(const clocks_config *config, const audio_stream_info *stream,
                               thock_trace **trace, thock_error *error)
{
    *trace = NULL;
    if (!config->trace_path)
        return THOCK_OK;
    thock_trace_config header = {.args = (const char *const *)config->arguments,
                                 .arg_count = (size_t)config->argument_count,
                                 .driver = stream->host_api,
                                 .simulated = stream->simulated};
    return thock_trace_open(config->trace_path, &header, trace, error);
}

static void add_wait(thock_trace *trace, int64_t job, const char *name, int64_t start_ns,
                     int64_t end_ns)
{
    thock_trace_add_stage(
        trace,
        &(thock_trace_stage){.job = job, .name = name, .start_ns = start_ns, .end_ns = end_ns});
}

void trace_hit(thock_trace *trace, int64_t job, const game_hit *hit)
{
    const clocks_click *click = &hit->click;
    if (click->state == CLICK_CANCELLED)
        return;
    const char *kind = game_clock_name(click->clock);
    int64_t voice = (int64_t)click->voice, wanted_ns = hit->aim_ns + hit->sound_shift_ns;
    if (click->state == CLICK_DROPPED) {
        thock_trace_plan_at(trace, job, kind, voice, wanted_ns);
        return;
    }
    /* The nearest sample may lie a little early, and a trace has no start before its plan. */
    int64_t handed_ns = wanted_ns + ns_from_ms(click->game_ms);
    int64_t planned_ns = handed_ns < wanted_ns ? handed_ns : wanted_ns;
    int64_t played_ns = planned_ns + ns_from_ms(clamp(click->clock_ms, 0, fmax(click->game_ms, 0)));
    thock_trace_plan_at(trace, job, kind, voice, planned_ns);
    add_wait(trace, job, "clock", planned_ns, played_ns);
    add_wait(trace, job, "buffer", played_ns, handed_ns);
    thock_trace_audio_start_at(trace, voice, handed_ns);
}

void close_clocks_trace(thock_trace *trace, thock_notices *notices)
{
    thock_error error;
    if (trace && thock_trace_close(trace, &error) != THOCK_OK)
        THOCK_NOTIFY_WITH(notices, NOTICE_TRACE_NOT_WRITTEN, .text = {error.message});
}
