#include "ui/report/sections.h"

#include "ui/report/keys.h"

#include <math.h>
#include <string.h>

enum { MOST_ARGUMENTS = 64 };

static bool needs_quotes(const char *argument)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=+.,/:@";
    return !*argument || argument[strspn(argument, plain)];
}

/* Quoted for a POSIX shell, since a reader will paste the command. */
static void write_argument(html *page, const char *argument)
{
    if (!needs_quotes(argument)) {
        html_write(page, " %s", argument);
        return;
    }
    char quoted[HTML_MAX_TEXT_BYTES];
    static const char quote_within[] = "'\\''";
    size_t length = 0;
    for (; *argument && length + sizeof quote_within < sizeof quoted; argument++) {
        size_t count = *argument == '\'' ? sizeof quote_within - 1 : 1;
        memcpy(quoted + length, *argument == '\'' ? quote_within : argument, count);
        length += count;
    }
    quoted[length] = '\0';
    html_write(page, " '%s%s'", quoted, *argument ? "…" : "");
}

static void write_arguments(html *page, const char *label, const char *program, const json_t *run)
{
    field_list arguments = key_items(run, "args", MOST_ARGUMENTS);
    if (arguments.count == 0)
        return;
    html_write(page, "<dt>%s</dt><dd><code>%s", label, program);
    for (size_t i = 0; i < arguments.count; i++)
        if (json_is_string(item_at(arguments, i)))
            write_argument(page, json_string_value(item_at(arguments, i)));
    html_write(page, "%s</code></dd>\n", arguments.left_out ? " …" : "");
}

static void write_text_fact(html *page, const char *label, const char *text)
{
    if (text && *text)
        html_write(page, "<dt>%s</dt><dd>%s</dd>\n", label, text);
}

static void write_ms_fact(html *page, const char *label, double value_ms)
{
    if (!isnan(value_ms))
        html_write(page, "<dt>%s</dt><dd>%.1f ms</dd>\n", label, value_ms);
}

static void write_load(html *page, const char *label, const json_t *run)
{
    double cores = key_number(run, "cores");
    double before = key_number(run, "load_before"), after = key_number(run, "load_after");
    if (isnan(cores))
        return;
    html_write(page, "<dt>%s</dt><dd>%.0f %s", label, cores, cores == 1 ? "core" : "cores");
    if (!isnan(before))
        html_write(page, "; load %.2f before", before);
    if (!isnan(after))
        html_write(page, "%s %.2f after", isnan(before) ? "; load" : " and", after);
    html_write(page, "</dd>\n");
}

static void write_stream(html *page, const json_t *result)
{
    const json_t *stream = json_object_get(result, "stream");
    write_text_fact(page, "Output", key_text(stream, "output", NULL));
    write_text_fact(page, "Input", key_text(stream, "input", NULL));
    if (!isnan(key_number(result, "input_channel")))
        html_write(page, "<dt>Channel heard</dt><dd>%.0f</dd>\n",
                   key_number(result, "input_channel"));
    write_text_fact(page, "Polarity", key_text(result, "polarity", NULL));
    if (json_is_object(stream))
        html_write(page, "<dt>Stream</dt><dd>%s, %.0f Hz, blocks of %.0f frames</dd>\n",
                   key_text(stream, "host_api", ""), key_number(stream, "sample_rate"),
                   key_number(stream, "buffer_frames"));
}

void write_run_facts(html *page, const json_t *result)
{
    const json_t *run = json_object_get(result, "run");
    const json_t *traced = json_object_get(result, "session");
    html_write(page, "<dl class='facts run'>\n");
    write_arguments(page, "Command", "thock", run);
    write_stream(page, result);
    write_text_fact(page, "Window", key_text(result, "window", NULL));
    write_text_fact(page, "Output", key_text(result, "output", NULL));
    write_text_fact(page, "Sound server", key_text(result, "server", NULL));
    write_arguments(page, "The game's arguments", "", traced);
    write_text_fact(page, "The game's driver", key_text(traced, "driver", NULL));
    write_ms_fact(page, "The game's mix block", key_number(traced, "mix_block_ms"));
    write_ms_fact(page, "The game's output latency", key_number(traced, "output_latency_ms"));
    write_load(page, "The game's machine", traced);
    write_load(page, "Machine", run);
    if (json_is_object(run))
        html_write(page, "<dt>Made</dt><dd>%s, by thock %s</dd>\n", key_text(run, "date", ""),
                   key_text(run, "version", ""));
    html_write(page, "</dl>\n");
}
