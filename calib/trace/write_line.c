#include "calib/trace/write_line.h"

#include "calib/os/thread.h"
#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <inttypes.h>
#include <string.h>

enum { MS_DECIMALS = 3, S_DECIMALS = 6, LOAD_DECIMALS = 2 };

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

static void write_name(FILE *file, const char *key, const char *name)
{
    if (!name || !*name)
        return;
    (void)fprintf(file, ",\"%s\":", key);
    thock_write_json_text(file, name);
}

static void write_number(FILE *file, const char *key, double value, int decimals)
{
    if (isfinite(value))
        (void)fprintf(file, ",\"%s\":%s", key, thock_format_number(value, decimals).text);
}

static void write_time(FILE *file, const char *key, int64_t time_ns, int64_t origin_ns)
{
    write_number(file, key, ms_from_ns(time_ns) - ms_from_ns(origin_ns), MS_DECIMALS);
}

void thock_write_session_line(FILE *file, const thock_trace_config *config, int64_t origin_ns)
{
    (void)fprintf(file, "{\"type\":\"session\",\"format\":%d,\"args\":[", THOCK_TRACE_FORMAT);
    for (size_t i = 0; i < config->arg_count; i++) {
        if (i > 0)
            (void)fputc(',', file);
        thock_write_json_text(file, config->args[i] ? config->args[i] : "");
    }
    (void)fputc(']', file);
    write_name(file, "driver", config->driver);
    write_number(file, "cores", thock_os_core_count(), 0);
    write_number(file, "load", thock_os_load(), LOAD_DECIMALS);
    write_number(file, "origin_s", s_from_ns(origin_ns), S_DECIMALS);
    (void)fputs(config->simulated ? ",\"simulated\":true}\n" : "}\n", file);
}

void thock_write_stamp_line(FILE *file, const thock_stamp *stamp, int64_t origin_ns)
{
    switch (stamp->type) {
    case THOCK_STAMP_PLAN:
        (void)fprintf(file, "{\"type\":\"planned\",\"job\":%" PRId64, stamp->job);
        write_name(file, "kind", stamp->name);
        if (stamp->voice != THOCK_TRACE_NO_VOICE)
            (void)fprintf(file, ",\"voice\":%" PRId64, stamp->voice);
        write_time(file, "at_ms", stamp->start_ns, origin_ns);
        break;
    case THOCK_STAMP_STAGE:
        (void)fprintf(file, "{\"type\":\"stage\",\"job\":%" PRId64, stamp->job);
        write_name(file, "name", stamp->name);
        write_name(file, "thread", stamp->thread);
        write_name(file, "within", stamp->within);
        write_time(file, "start_ms", stamp->start_ns, origin_ns);
        write_time(file, "end_ms", stamp->end_ns, origin_ns);
        if (stamp->cpu_ns >= 0)
            write_number(file, "cpu_ms", ms_from_ns(stamp->cpu_ns), MS_DECIMALS);
        break;
    case THOCK_STAMP_AUDIO_START:
        (void)fprintf(file, "{\"type\":\"audio_start\",\"voice\":%" PRId64, stamp->voice);
        write_time(file, "at_ms", stamp->start_ns, origin_ns);
        break;
    }
    (void)fputs("}\n", file);
}

void thock_write_dropped_line(FILE *file, size_t count)
{
    (void)fprintf(file, "{\"type\":\"dropped\",\"count\":%" PRIu64 "}\n", (uint64_t)count);
}

void thock_write_end_line(FILE *file)
{
    (void)fputs("{\"type\":\"end\"", file);
    write_number(file, "load", thock_os_load(), LOAD_DECIMALS);
    (void)fputs("}\n", file);
}
