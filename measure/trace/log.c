/* Checks each event of a trace file, and adds it to a log. */
#include "measure/trace/log.h"

#include "calib/support/array.h"
#include "calib/support/text.h"
#include "calib/trace/format.h"
#include "measure/trace/lines.h"
#include "measure/trace/steps.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    thock_log *log;
    const char *path;
    thock_error *error;
    json_t *name_indices; /* an object, from a name's text to its index */

    size_t line;
    const json_t *event;
    thock_status status; /* the first fault; later ones are not reported */
    size_t session_line; /* 0 until there is one */
    size_t job_capacity, stage_capacity, callback_capacity, name_capacity;
} event_reader;

static const double MAX_EXACT_INTEGER = 0x1p53;
static const double MAX_TIME_MS = 1e13; /* leaves room for times since 1970 */

typedef enum { MAYBE, NEEDED } need;

/* Sets reader->status, and an error that names the file and the line. */
THOCK_PRINTF(3, 4)
static void reject_line(event_reader *reader, thock_status status, const char *format, ...)
{
    if (reader->status != THOCK_OK)
        return;
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    thock_copy_printable(reason, sizeof reason, reason);
    reader->status =
        THOCK_FAIL(reader->error, status, "%s, line %zu: %s", reader->path, reader->line, reason);
}

static void reject_field(event_reader *reader, const char *key, const char *wanted)
{
    reject_line(reader, THOCK_BAD_FILE, "\"%s\" must be %s. Mend or remove the line.", key, wanted);
}

/* Passes an allocation on, and notes its failure. */
static void *checked(event_reader *reader, void *memory)
{
    if (!memory && reader->status == THOCK_OK)
        reader->status = THOCK_OUT_OF_MEMORY(reader->error);
    return memory;
}

/* Returns `items`, which may have moved, with `item` at its end unless memory ran out. */
static void *append(event_reader *reader, void *items, size_t *count, size_t *capacity,
                    const void *item, size_t item_bytes)
{
    char *grown = checked(reader, thock_grow(items, capacity, *count + 1, item_bytes));
    if (grown)
        memcpy(grown + (*count)++ * item_bytes, item, item_bytes);
    return grown ? grown : items;
}

/* NULL for a field that is absent or null. */
static const json_t *field(event_reader *reader, const char *key, need presence)
{
    const json_t *value = json_object_get(reader->event, key);
    if (value && !json_is_null(value))
        return value;
    if (presence == NEEDED)
        reject_line(reader, THOCK_BAD_FILE, "\"%s\" is missing. Mend or remove the line.", key);
    return NULL;
}

/* NaN for anything but a number. */
static double number_of(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Takes 17.0 too, since some languages have no other kind of number. */
static int64_t integer_field(event_reader *reader, const char *key, need presence)
{
    const json_t *value = field(reader, key, presence);
    if (!value)
        return 0;
    if (json_is_integer(value))
        return json_integer_value(value);
    double real = number_of(value);
    if (fabs(real) < MAX_EXACT_INTEGER && real == floor(real))
        return (int64_t)real;
    reject_field(reader, key, "a whole number (signed, 64 bits), with no quotes");
    return 0;
}

static double time_field(event_reader *reader, const char *key)
{
    double time_ms = number_of(field(reader, key, NEEDED));
    if (!(fabs(time_ms) <= MAX_TIME_MS))
        reject_field(reader, key, "a number of milliseconds within 1e13 of zero, with no quotes");
    return time_ms;
}

/* NaN if it is absent. */
static double amount_field(event_reader *reader, const char *key, need presence)
{
    const json_t *value = field(reader, key, presence);
    double amount = number_of(value);
    if (value && !(amount >= 0 && amount <= MAX_TIME_MS))
        reject_field(reader, key, "a number from 0 to 1e13, with no quotes");
    return amount;
}

static bool flag_field(event_reader *reader, const char *key)
{
    const json_t *value = field(reader, key, MAYBE);
    if (value && !json_is_boolean(value))
        reject_field(reader, key, "true or false");
    return json_is_true(value);
}

/* NULL if it is absent or empty. */
static const char *text_field(event_reader *reader, const char *key, need presence)
{
    const json_t *value = field(reader, key, presence);
    if (!value)
        return NULL;
    const char *text = json_string_value(value);
    if (text && json_string_length(value) <= THOCK_LOG_MAX_NAME_BYTES &&
        (*text || presence == MAYBE))
        return *text ? text : NULL;
    reject_field(reader, key, "a name in quotes, of 1 to 255 bytes");
    return NULL;
}

static const thock_log_name *add_name(event_reader *reader, const char *text)
{
    thock_log *log = reader->log;
    if (log->name_count == THOCK_LOG_MAX_NAMES) {
        reject_line(reader, THOCK_TOO_LARGE,
                    "more than %d different names, the limit. Keep ids and counters out of "
                    "the names of kinds, stages and threads.",
                    THOCK_LOG_MAX_NAMES);
        return NULL;
    }
    thock_log_name **names =
        thock_grow(log->names, &reader->name_capacity, log->name_count + 1, sizeof(void *));
    if (!checked(reader, names))
        return NULL;
    log->names = names;

    size_t bytes = strlen(text) + 1;
    thock_log_name *name = checked(reader, malloc(sizeof *name + bytes));
    if (!name)
        return NULL;
    name->index = log->name_count;
    name->is_queue = thock_contains_ignoring_case(text, "queue");
    thock_copy_printable(name->label, sizeof name->label, text);
    memcpy(name->text, text, bytes);
    names[log->name_count++] = name;
    if (json_object_set_new(reader->name_indices, text, json_integer((json_int_t)name->index)))
        return checked(reader, NULL);
    return name;
}

static const thock_log_name *name_field(event_reader *reader, const char *key, need presence)
{
    const char *text = text_field(reader, key, presence);
    if (!text)
        return NULL;
    const json_t *index = json_object_get(reader->name_indices, text);
    return index ? reader->log->names[json_integer_value(index)] : add_name(reader, text);
}

static void add_args(event_reader *reader, thock_log_session *session)
{
    const json_t *value = field(reader, "args", MAYBE);
    const json_t *args = json_is_array(value) ? value : NULL;
    if (value && !args)
        reject_field(reader, "args", "a list of strings");
    session->args = checked(reader, calloc(json_array_size(args) + 1, sizeof *session->args));
    for (size_t i = 0; i < json_array_size(args) && reader->status == THOCK_OK; i++) {
        const char *text = json_string_value(json_array_get(args, i));
        if (text)
            session->args[session->arg_count++] =
                checked(reader, thock_duplicate_text(text, strlen(text)));
        else
            reject_field(reader, "args", "a list of strings");
    }
}

/* An engine may know these only once it has played, so the end line can have them too. */
static void add_buffers(event_reader *reader)
{
    thock_log_session *session = &reader->log->session;
    session->mix_block_ms =
        fmax(session->mix_block_ms, amount_field(reader, "mix_block_ms", MAYBE));
    session->output_latency_ms =
        fmax(session->output_latency_ms, amount_field(reader, "output_latency_ms", MAYBE));
}

static void add_session(event_reader *reader)
{
    if (reader->session_line) {
        reject_line(reader, THOCK_BAD_FILE,
                    "a second session, after the one on line %zu. Give each run a file of "
                    "its own.",
                    reader->session_line);
        return;
    }
    reader->session_line = reader->line;
    int64_t format = integer_field(reader, "format", NEEDED);
    if (format > THOCK_TRACE_FORMAT)
        reject_line(reader, THOCK_NEWER_VERSION,
                    "the trace is in a later format than %d, which this thock reads. "
                    "Update thock.",
                    THOCK_TRACE_FORMAT);
    if (format < 1)
        reject_field(reader, "format", "1");

    thock_log_session *session = &reader->log->session;
    session->cores = amount_field(reader, "cores", MAYBE);
    session->load_before = amount_field(reader, "load", MAYBE);
    session->simulated = flag_field(reader, "simulated");
    const char *driver = text_field(reader, "driver", MAYBE);
    if (driver)
        session->driver = checked(reader, thock_duplicate_text(driver, strlen(driver)));
    add_args(reader, session);
    add_buffers(reader);
}

static void add_plan(event_reader *reader)
{
    thock_log_job job = {.started_ms = NAN, .line = (uint32_t)reader->line};
    job.id = integer_field(reader, "job", NEEDED);
    job.kind = name_field(reader, "kind", NEEDED);
    job.is_sound = field(reader, "voice", MAYBE) != NULL;
    job.voice = integer_field(reader, "voice", MAYBE);
    job.planned_ms = time_field(reader, "at_ms");

    thock_log *log = reader->log;
    log->jobs = append(reader, log->jobs, &log->job_count, &reader->job_capacity, &job, sizeof job);
}

static void add_stage(event_reader *reader)
{
    thock_log_stage stage = {0};
    stage.job = integer_field(reader, "job", NEEDED);
    stage.name = name_field(reader, "name", NEEDED);
    stage.thread = name_field(reader, "thread", MAYBE);
    stage.within = name_field(reader, "within", MAYBE);
    stage.start_ms = time_field(reader, "start_ms");
    stage.end_ms = time_field(reader, "end_ms");
    stage.cpu_ms = amount_field(reader, "cpu_ms", MAYBE);
    if (stage.end_ms < stage.start_ms)
        reject_line(reader, THOCK_BAD_FILE,
                    "the stage ends before it starts. Take all times from one monotonic "
                    "clock.");

    thock_log *log = reader->log;
    log->stages = append(reader, log->stages, &log->stage_count, &reader->stage_capacity, &stage,
                         sizeof stage);
}

static void add_callback(event_reader *reader)
{
    thock_log_callback callback = {0};
    callback.voice = integer_field(reader, "voice", NEEDED);
    callback.at_ms = time_field(reader, "at_ms");
    callback.estimated = flag_field(reader, "estimated");

    thock_log *log = reader->log;
    log->callbacks = append(reader, log->callbacks, &log->callback_count,
                            &reader->callback_capacity, &callback, sizeof callback);
}

static void add_drops(event_reader *reader)
{
    reader->log->session.dropped_stamps += amount_field(reader, "count", NEEDED);
}

static void add_end(event_reader *reader)
{
    thock_log_session *session = &reader->log->session;
    session->ended = true;
    session->load_after = fmax(session->load_after, amount_field(reader, "load", MAYBE));
    add_buffers(reader);
}

/* Takes reader->event, found on reader->line. A fault sets reader->status. */
static void add_event(event_reader *reader)
{
    static const struct {
        const char *type;
        void (*add)(event_reader *reader);
    } types[] = {{"stage", add_stage},     {"planned", add_plan},  {"audio_start", add_callback},
                 {"session", add_session}, {"dropped", add_drops}, {"end", add_end}};

    const char *type = text_field(reader, "type", NEEDED);
    if (!type)
        return;
    for (size_t i = 0; i < THOCK_COUNT(types); i++) {
        if (strcmp(type, types[i].type) == 0) {
            types[i].add(reader);
            return;
        }
    }
    reject_line(reader, THOCK_BAD_FILE,
                "unknown type \"%s\". The types are session, planned, stage, audio_start, "
                "dropped and end.",
                type);
}

/* Whether the text opens an object and ends before that closes. */
static bool is_cut_short(const char *text, size_t length)
{
    size_t depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < length; i++) {
        if (in_string && text[i] == '\\')
            i++;
        else if (text[i] == '"')
            in_string = !in_string;
        else if (!in_string && text[i] == '{')
            depth++;
        else if (depth == 0 || (!in_string && text[i] == '}' && --depth == 0))
            return false;
    }
    return depth > 0;
}

static void read_event(event_reader *reader, const char *text, size_t length)
{
    json_error_t fault;
    json_t *event = json_loadb(text, length, JSON_ALLOW_NUL, &fault);
    /* A field that thock does not read may hold an unsigned 64-bit number. */
    if (!event && json_error_code(&fault) == json_error_numeric_overflow)
        event = json_loadb(text, length, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &fault);

    if (json_is_object(event)) {
        reader->event = event;
        add_event(reader);
    } else if (!event && json_error_code(&fault) == json_error_stack_overflow) {
        reject_line(reader, THOCK_TOO_LARGE,
                    "nested more than 2048 deep, the limit. Check that this is a trace.");
    } else if (is_cut_short(text, length)) {
        reader->log->session.cut_line = reader->line;
    } else {
        reject_line(reader, THOCK_BAD_FILE,
                    "not a JSON object (%s). A trace has one a line; mend or remove the "
                    "line, or check that this is a trace.",
                    event ? "it is a list" : fault.text);
    }
    json_decref(event);
}

static void read_line(event_reader *reader, const thock_lines *lines)
{
    reader->line = lines->number;
    if (lines->number > THOCK_LOG_MAX_LINES)
        reject_line(reader, THOCK_TOO_LARGE,
                    "past the limit of 20 million lines. Trace a shorter run.");

    const char *text = lines->text;
    size_t length = lines->length;
    while (length > 0 && text[length - 1] == '\0') /* what a power cut leaves at a file's end */
        length--;
    thock_trim(&text, &length);
    if (length == 0)
        return;
    if (reader->log->session.cut_line) {
        reader->line = reader->log->session.cut_line;
        reject_line(reader, THOCK_BAD_FILE,
                    "the object does not close on its line. A trace has one whole event a "
                    "line, and only the last may be cut short. Mend or remove the line.");
    }
    if (reader->status == THOCK_OK)
        read_event(reader, text, length);
}

thock_status thock_log_read(FILE *file, const char *path, thock_log *log, thock_error *error)
{
    *log = (thock_log){.session = {.cores = NAN,
                                   .load_before = NAN,
                                   .load_after = NAN,
                                   .mix_block_ms = NAN,
                                   .output_latency_ms = NAN}};
    event_reader reader = {.log = log, .path = path, .error = error, .name_indices = json_object()};
    if (!reader.name_indices)
        return THOCK_OUT_OF_MEMORY(error);
    thock_lines lines;
    reader.status = thock_lines_init(&lines, file, path, error);
    while (reader.status == THOCK_OK) {
        reader.status = thock_lines_next(&lines, error);
        if (reader.status != THOCK_OK || !lines.text)
            break;
        read_line(&reader, &lines);
    }
    thock_lines_free(&lines);
    json_decref(reader.name_indices);
    thock_status status = reader.status;
    if (status == THOCK_OK && !reader.session_line)
        status = THOCK_FAIL(error, THOCK_BAD_FILE,
                            "%s has no session line, such as {\"type\":\"session\",\"format\":1}. "
                            "Check that it is a trace, and that its first line was kept.",
                            path);
    if (status == THOCK_OK)
        status = thock_log_join(log, path, error);
    if (status != THOCK_OK)
        thock_log_free(log);
    return status;
}

thock_status thock_log_read_file(const char *path, thock_log *log, thock_error *error)
{
    FILE *file;
    *log = (thock_log){0};
    thock_status status = thock_open_to_read(path, &file, error);
    if (status != THOCK_OK)
        return status;
    status = thock_log_read(file, path, log, error);
    (void)fclose(file);
    return status;
}

void thock_log_free(thock_log *log)
{
    for (size_t i = 0; i < log->session.arg_count; i++)
        free(log->session.args[i]);
    for (size_t i = 0; i < log->name_count; i++)
        free(log->names[i]);
    free(log->session.args);
    free(log->session.driver);
    free(log->names);
    free(log->jobs);
    free(log->stages);
    free(log->callbacks);
    *log = (thock_log){0};
}
