/* A game's threads put stamps into a lock-free queue, and a thread of the trace's own writes them
 * out as lines of JSON. */
#include "calib/file/file.h"
#include "calib/os/clock.h"
#include "calib/os/thread.h"
#include "calib/support/text.h"
#include "calib/trace/format.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <thock/trace.h>

typedef enum { STAMP_PLAN, STAMP_STAGE, STAMP_AUDIO_START } stamp_type;

typedef char stamp_name[THOCK_TRACE_MAX_NAME_BYTES + 1];

/* Only the fields of its type are set. */
typedef struct {
    stamp_type type;
    int64_t job;
    union {
        int64_t voice;  /* a plan or an audio start */
        int64_t cpu_ns; /* a stage; negative if not measured */
    };
    int64_t start_ns, end_ns;
    stamp_name name; /* a stage's, or a plan's kind */
    stamp_name thread, within;
} trace_stamp;

/* `turn` equals the ticket that may fill the slot, and is one more once that has filled it. */
typedef struct {
    atomic_size_t turn;
    trace_stamp stamp;
} stamp_slot;

enum { CACHE_LINE_BYTES = 64 };

/* A bounded queue from any number of threads to the one that writes the file. */
typedef struct {
    stamp_slot *slots;
    size_t capacity; /* a power of two */
    atomic_size_t next_ticket;
    atomic_size_t dropped;
    char apart[CACHE_LINE_BYTES]; /* so that the reader does not slow the stampers */
    size_t next_read;
} stamp_queue;

struct thock_trace {
    bool skip_cpu_time;
    stamp_queue queue;

    thock_thread *writer;
    atomic_bool closing;

    /* The writer's alone while it runs. */
    char *path;
    FILE *file;
    int64_t origin_ns;
    size_t reported_drops;
    int write_error; /* the errno of the first write that failed */
};

enum { DEFAULT_CAPACITY_STAMPS = 1 << 14, MAX_CAPACITY_STAMPS = 1 << 24, WRITE_INTERVAL_MS = 10 };

/* With one slot, "filled" and "free for the next ticket" would be the same turn. */
enum { LEAST_CAPACITY = 2 };

/* False when memory runs out. */
static bool init_queue(stamp_queue *queue, size_t min_capacity)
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

/* Fill the slot's stamp, then publish it. When the queue is full,
 * counts a drop and returns NULL. A thread that stalls between the two holds up only the reader. */
static stamp_slot *claim_slot(stamp_queue *queue)
{
    size_t ticket = atomic_load_explicit(&queue->next_ticket, memory_order_relaxed);
    for (;;) {
        stamp_slot *slot = &queue->slots[ticket & (queue->capacity - 1)];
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

static void publish(stamp_slot *slot)
{
    size_t ticket = atomic_load_explicit(&slot->turn, memory_order_relaxed);
    atomic_store_explicit(&slot->turn, ticket + 1, memory_order_release);
}

/* False when no stamp is ready. */
static bool take_stamp(stamp_queue *queue, trace_stamp *stamp)
{
    stamp_slot *slot = &queue->slots[queue->next_read & (queue->capacity - 1)];
    if (atomic_load_explicit(&slot->turn, memory_order_acquire) != queue->next_read + 1)
        return false;
    *stamp = slot->stamp;
    atomic_store_explicit(&slot->turn, queue->next_read + queue->capacity, memory_order_release);
    queue->next_read++;
    return true;
}

/* The calls that a game makes as it runs. All of them are real-time safe. */

/* A reader refuses a plan or a stage that has no name. */
static const char *or_unnamed(const char *name)
{
    return name && *name ? name : "unnamed";
}

static void copy_name(stamp_name to, const char *name)
{
    size_t length = name ? strlen(name) : 0;
    if (length == 0)
        to[0] = '\0';
    else if (length <= THOCK_TRACE_MAX_NAME_BYTES)
        memcpy(to, name, length + 1);
    else
        thock_copy_text(to, sizeof(stamp_name), name); /* slower: cuts between characters */
}

static stamp_slot *claim(thock_trace *trace, stamp_type type, int64_t start_ns)
{
    stamp_slot *slot = trace ? claim_slot(&trace->queue) : NULL;
    if (slot) {
        slot->stamp.type = type;
        slot->stamp.start_ns = start_ns;
    }
    return slot;
}

void thock_trace_plan_at(thock_trace *trace, int64_t job, const char *kind, int64_t voice,
                         int64_t at_ns)
{
    stamp_slot *slot = claim(trace, STAMP_PLAN, at_ns);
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
    stamp_slot *slot = claim(trace, STAMP_STAGE, stage->start_ns);
    if (!slot)
        return;
    trace_stamp *stamp = &slot->stamp;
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
    stamp_slot *slot = claim(trace, STAMP_AUDIO_START, at_ns);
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

static void write_stamp_line(FILE *file, const trace_stamp *stamp, int64_t origin_ns)
{
    switch (stamp->type) {
    case STAMP_PLAN:
        write_fixed(file, "{\"type\":\"planned\",\"job\":", stamp->job, 0);
        write_name(file, ",\"kind\":", stamp->name);
        if (stamp->voice != THOCK_TRACE_NO_VOICE)
            write_fixed(file, ",\"voice\":", stamp->voice, 0);
        write_ms(file, ",\"at_ms\":", stamp->start_ns, origin_ns);
        break;
    case STAMP_STAGE:
        write_fixed(file, "{\"type\":\"stage\",\"job\":", stamp->job, 0);
        write_name(file, ",\"name\":", stamp->name);
        write_name(file, ",\"thread\":", stamp->thread);
        write_name(file, ",\"within\":", stamp->within);
        write_ms(file, ",\"start_ms\":", stamp->start_ns, origin_ns);
        write_ms(file, ",\"end_ms\":", stamp->end_ns, origin_ns);
        if (stamp->cpu_ns >= 0)
            write_ms(file, ",\"cpu_ms\":", stamp->cpu_ns, 0);
        break;
    case STAMP_AUDIO_START:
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

/* The thread that writes the file, and its start and end. */

static void flush(thock_trace *trace)
{
    if ((fflush(trace->file) != 0 || ferror(trace->file)) && !trace->write_error)
        trace->write_error = errno ? errno : EIO;
}

/* Writes one buffer's worth at most, so that busy stampers cannot put off the flush.
 * Returns whether it emptied the buffer. */
static bool write_stamps(thock_trace *trace)
{
    trace_stamp stamp;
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
