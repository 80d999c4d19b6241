#include "calib/trace/write_line.h"

#include "calib/os/thread.h"
#include "calib/support/text.h"

#include <math.h>
#include <string.h>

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

void thock_write_session_line(FILE *file, const thock_trace_config *config, int64_t origin_ns)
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

void thock_write_stamp_line(FILE *file, const thock_stamp *stamp, int64_t origin_ns)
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

void thock_write_dropped_line(FILE *file, size_t count)
{
    write_fixed(file, "{\"type\":\"dropped\",\"count\":", (int64_t)count, 0);
    (void)fputs("}\n", file);
}

void thock_write_end_line(FILE *file)
{
    (void)fputs("{\"type\":\"end\"", file);
    write_load(file);
    (void)fputs("}\n", file);
}
