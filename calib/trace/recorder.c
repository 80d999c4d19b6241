/* Opening and closing a trace, and the thread that writes it in between. */
#include "calib/trace/recorder.h"

#include "calib/file/file.h"
#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "calib/support/text.h"
#include "calib/trace/format.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_CAPACITY_STAMPS = 1 << 14, MAX_CAPACITY_STAMPS = 1 << 24, WRITE_INTERVAL_MS = 10 };

/* With one slot, "filled" and "free for the next ticket" would be the same turn. */
enum { LEAST_CAPACITY = 2 };

/* False when memory runs out. */
static bool init_queue(thock_stamp_queue *queue, size_t min_capacity)
{
    queue->capacity = LEAST_CAPACITY;
    while (queue->capacity < min_capacity)
        queue->capacity *= 2;
    queue->slots = calloc(queue->capacity, sizeof *queue->slots);
    if (!queue->slots)
        return false;
    /* This also touches every page, so that no stamp meets a page fault. */
    for (size_t i = 0; i < queue->capacity; i++)
        atomic_init(&queue->slots[i].turn, i);
    atomic_init(&queue->next_ticket, 0);
    atomic_init(&queue->dropped, 0);
    queue->next_read = 0;
    return true;
}

/* False when no stamp is ready. */
static bool take_stamp(thock_stamp_queue *queue, thock_stamp *stamp)
{
    thock_stamp_slot *slot = &queue->slots[queue->next_read & (queue->capacity - 1)];
    if (atomic_load_explicit(&slot->turn, memory_order_acquire) != queue->next_read + 1)
        return false;
    *stamp = slot->stamp;
    atomic_store_explicit(&slot->turn, queue->next_read + queue->capacity, memory_order_release);
    queue->next_read++;
    return true;
}

/* The lines of the file. Times count from `origin_ns`, and a failed write is left in the stream's
 * error flag. */

enum { NS_PER_US = 1000, MS_DECIMALS = 3, S_DECIMALS = 6, LOAD_DECIMALS = 2 };

void thock_write_json_text(FILE *file, const char *text)
{
    const char *end = text + strlen(text), *unwritten = text;
    (void)fputc('"', file);
    while (text < end) {
        uint32_t code_point = 0;
        size_t bytes = thock_utf8_decode(text, (size_t)(end - text), &code_point);
        if (bytes && code_point >= ' ' && code_point != '"' && code_point != '\\') {
            text += bytes;
            continue;
        }
        (void)fwrite(unwritten, 1, (size_t)(text - unwritten), file);
        (void)fprintf(file, "\\u%04x", (unsigned char)*text);
        unwritten = ++text;
    }
    (void)fwrite(unwritten, 1, (size_t)(end - unwritten), file);
    (void)fputc('"', file);
}

/* Each `key` is as it stands in the line: with its comma, quotes and colon. */
static void write_name(FILE *file, const char *key, const char *name)
{
    if (!name || !*name)
        return;
    (void)fputs(key, file);
    thock_write_json_text(file, name);
}

/* `scaled` with a point before its last `decimals` digits. The writer takes its CPU time from the
 * game, and printf would take most of it. */
static void write_fixed(FILE *file, const char *key, int64_t scaled, int decimals)
{
    char text[sizeof "-9223372036854775.808"], *first = text + sizeof text;
    uint64_t left = scaled < 0 ? 0 - (uint64_t)scaled : (uint64_t)scaled;
    for (int place = 0; left > 0 || place <= decimals; place++, left /= 10) {
        if (place > 0 && place == decimals)
            *--first = '.';
        *--first = (char)('0' + left % 10);
    }
    if (scaled < 0)
        *--first = '-';
    (void)fputs(key, file);
    (void)fwrite(first, 1, (size_t)(text + sizeof text - first), file);
}

static void write_ms(FILE *file, const char *key, int64_t time_ns, int64_t origin_ns)
{
    write_fixed(file, key, time_ns / NS_PER_US - origin_ns / NS_PER_US, MS_DECIMALS);
}

static void write_load(FILE *file)
{
    double load = thock_os_load();
    if (isfinite(load))
        write_fixed(file, ",\"load\":", llround(load * pow(10, LOAD_DECIMALS)), LOAD_DECIMALS);
}

static void write_session_line(FILE *file, const thock_trace_config *config, int64_t origin_ns)
{
    (void)fprintf(file, "{\"type\":\"session\",\"format\":%d,\"args\":[", THOCK_TRACE_FORMAT);
    for (size_t i = 0; i < config->arg_count; i++) {
        if (i > 0)
            (void)fputc(',', file);
        thock_write_json_text(file, config->args[i] ? config->args[i] : "");
    }
    (void)fputc(']', file);
    write_name(file, ",\"driver\":", config->driver);
    write_fixed(file, ",\"cores\":", thock_os_core_count(), 0);
    write_load(file);
    write_fixed(file, ",\"origin_s\":", origin_ns / NS_PER_US, S_DECIMALS);
    (void)fputs(config->simulated ? ",\"simulated\":true}\n" : "}\n", file);
}

static void write_stamp_line(FILE *file, const thock_stamp *stamp, int64_t origin_ns)
{
    switch (stamp->type) {
    case THOCK_STAMP_PLAN:
        write_fixed(file, "{\"type\":\"planned\",\"job\":", stamp->job, 0);
        write_name(file, ",\"kind\":", stamp->name);
        if (stamp->voice != THOCK_TRACE_NO_VOICE)
            write_fixed(file, ",\"voice\":", stamp->voice, 0);
        write_ms(file, ",\"at_ms\":", stamp->start_ns, origin_ns);
        break;
    case THOCK_STAMP_STAGE:
        write_fixed(file, "{\"type\":\"stage\",\"job\":", stamp->job, 0);
        write_name(file, ",\"name\":", stamp->name);
        write_name(file, ",\"thread\":", stamp->thread);
        write_name(file, ",\"within\":", stamp->within);
        write_ms(file, ",\"start_ms\":", stamp->start_ns, origin_ns);
        write_ms(file, ",\"end_ms\":", stamp->end_ns, origin_ns);
        if (stamp->cpu_ns >= 0)
            write_ms(file, ",\"cpu_ms\":", stamp->cpu_ns, 0);
        break;
    case THOCK_STAMP_AUDIO_START:
        write_fixed(file, "{\"type\":\"audio_start\",\"voice\":", stamp->voice, 0);
        write_ms(file, ",\"at_ms\":", stamp->start_ns, origin_ns);
        break;
    }
    (void)fputs("}\n", file);
}

static void write_dropped_line(FILE *file, size_t count)
{
    write_fixed(file, "{\"type\":\"dropped\",\"count\":", (int64_t)count, 0);
    (void)fputs("}\n", file);
}

static void write_end_line(FILE *file)
{
    (void)fputs("{\"type\":\"end\"", file);
    write_load(file);
    (void)fputs("}\n", file);
}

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
    for (; count < trace->queue.capacity && take_stamp(&trace->queue, &stamp); count++)
        write_stamp_line(trace->file, &stamp, trace->origin_ns);

    /* Told as they happen, since a run that crashes has no last line to tell them in. */
    size_t drops = thock_trace_dropped(trace);
    if (drops != trace->reported_drops)
        write_dropped_line(trace->file, drops - trace->reported_drops);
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
    free(trace->queue.slots);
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
    if (!trace->path || !init_queue(&trace->queue, capacity))
        return THOCK_OUT_OF_MEMORY(error);

    thock_status status = thock_open_to_write(path, &trace->file, error);
    if (status != THOCK_OK)
        return status;
    trace->origin_ns = thock_now_ns();
    write_session_line(trace->file, config, trace->origin_ns);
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
    write_end_line(trace->file);
    flush(trace);

    thock_status status = thock_close_written(trace->file, trace->path, error);
    if (trace->write_error)
        status = thock_file_error(error, "write", trace->path, trace->write_error);
    trace->file = NULL;
    release(trace);
    return status;
}
