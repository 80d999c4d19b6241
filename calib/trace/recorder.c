/* Opening and closing a trace, and the thread that writes it in between. */
#include "calib/trace/recorder.h"

#include "calib/file/file.h"
#include "calib/os/clock.h"
#include "calib/support/text.h"
#include "calib/trace/write_line.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_CAPACITY_STAMPS = 1 << 14, MAX_CAPACITY_STAMPS = 1 << 24, WRITE_INTERVAL_MS = 10 };

static void flush(thock_trace *trace)
{
    if ((fflush(trace->file) != 0 || ferror(trace->file)) && !trace->write_error)
        trace->write_error = errno ? errno : EIO;
}

/* Writes one buffer's worth at most, so that busy stampers cannot put off the flush.
 * Returns whether it emptied the buffer. */
static bool write_stamps(thock_trace *trace)
{
    thock_stamp stamp;
    size_t count = 0;
    for (; count < trace->queue.capacity && thock_stamp_queue_take(&trace->queue, &stamp); count++)
        thock_write_stamp_line(trace->file, &stamp, trace->origin_ns);

    /* Told as they happen, since a run that crashes has no last line to tell them in. */
    size_t drops = thock_trace_dropped(trace);
    if (drops != trace->reported_drops)
        thock_write_dropped_line(trace->file, drops - trace->reported_drops);
    trace->reported_drops = drops;
    flush(trace);
    return count < trace->queue.capacity;
}

/* It polls, because waking it would cost a stamp a system call. */
static void run_writer(void *user)
{
    thock_trace *trace = user;
    while (!atomic_load(&trace->closing)) {
        if (write_stamps(trace))
            thock_os_sleep_ms(WRITE_INTERVAL_MS);
    }
}

static void release(thock_trace *trace)
{
    if (trace->file)
        (void)fclose(trace->file);
    thock_stamp_queue_free(&trace->queue);
    free(trace->path);
    free(trace);
}

static thock_status start(thock_trace *trace, const char *path, const thock_trace_config *config,
                          thock_error *error)
{
    size_t capacity = config->capacity_stamps ? config->capacity_stamps : DEFAULT_CAPACITY_STAMPS;
    trace->skip_cpu_time = config->skip_cpu_time;
    atomic_init(&trace->closing, false);
    trace->path = thock_duplicate_text(path, strlen(path));
    if (!trace->path || !thock_stamp_queue_init(&trace->queue, capacity))
        return THOCK_OUT_OF_MEMORY(error);

    thock_status status = thock_open_to_write(path, &trace->file, error);
    if (status != THOCK_OK)
        return status;
    trace->origin_ns = thock_now_ns();
    thock_write_session_line(trace->file, config, trace->origin_ns);
    flush(trace);
    if (trace->write_error)
        return thock_file_error(error, "write", path, trace->write_error);

    trace->writer = thock_os_start_thread(run_writer, trace);
    return trace->writer ? THOCK_OK : THOCK_OUT_OF_MEMORY(error);
}

thock_status thock_trace_open(const char *path, const thock_trace_config *config,
                              thock_trace **trace, thock_error *error)
{
    static const thock_trace_config defaults = {0};
    if (!config)
        config = &defaults;
    if (trace)
        *trace = NULL;
    if (!path || !trace || (config->arg_count && !config->args))
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "thock_trace_open needs a path, a place for the trace, and args if "
                          "arg_count is set.");
    if (config->capacity_stamps > MAX_CAPACITY_STAMPS)
        return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                          "A trace's buffer holds %d stamps at most. Lower capacity_stamps.",
                          MAX_CAPACITY_STAMPS);

    thock_trace *opened = calloc(1, sizeof *opened);
    if (!opened)
        return THOCK_OUT_OF_MEMORY(error);
    thock_status status = start(opened, path, config, error);
    if (status == THOCK_OK)
        *trace = opened;
    else
        release(opened);
    return status;
}

thock_status thock_trace_close(thock_trace *trace, thock_error *error)
{
    if (!trace)
        return THOCK_OK;
    atomic_store(&trace->closing, true);
    thock_os_join_thread(trace->writer);
    write_stamps(trace);
    thock_write_end_line(trace->file);
    flush(trace);

    thock_status status = thock_close_written(trace->file, trace->path, error);
    if (trace->write_error)
        status = thock_file_error(error, "write", trace->path, trace->write_error);
    trace->file = NULL;
    release(trace);
    return status;
}
