#include "calib/profile/format.h"

#include "calib/file/encoding.h"
#include "calib/profile/figures.h"
#include "calib/support/array.h"
#include "calib/support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char FORMAT_NAME[] = "thock-profile";
static const double STEPS_PER_MS = 1e5; /* finer than a loopback resolves */
static const double MAX_FRAMES = 1e7;   /* in a buffer, or in a second */
/* Earlier profiles repeat reported_ms here if that had the sound server's share. */
static const char WITH_SERVER_KEY[] = "reported_with_server_ms";
static const char LACKS_SERVER_KEY[] = "reported_lacks_server";
enum { KEY_BYTES = 32, SIGNIFICANT_DIGITS = 12 };

static const char *const METHOD_NAMES[] = {"none", "manual",   "taps",  "microphone",
                                           "dial", "loopback", "driver"};

/* The figure NAME is stored as NAME_ms, NAME_margin_ms and NAME_method. */
static const struct figure_field {
    const char *name;
    size_t offset;
} FIGURES[] = {
    {"audio", offsetof(thock_profile, audio)},
    {"video", offsetof(thock_profile, video)},
    {"bias", offsetof(thock_profile, bias)},
    {"reported", offsetof(thock_profile, reported)},
    {"round_trip", offsetof(thock_profile, round_trip)},
};

static const struct {
    const char *key;
    size_t offset;
} QUEUES[] = {
    {"audio_queue_ms", offsetof(thock_profile, audio_queue_ms)},
    {"reported_queue_ms", offsetof(thock_profile, reported_queue_ms)},
    {"round_trip_queue_ms", offsetof(thock_profile, round_trip_queue_ms)},
};

static double queue_in(const thock_profile *profile, size_t index)
{
    return *(const double *)((const char *)profile + QUEUES[index].offset);
}

static const struct text_field {
    const char *key;
    size_t offset, capacity;
} TEXTS[] = {
    {"name", offsetof(thock_profile, name), THOCK_PROFILE_TEXT_BYTES},
    {"output", offsetof(thock_profile, output), THOCK_PROFILE_TEXT_BYTES},
    {"host_api", offsetof(thock_profile, host_api), THOCK_PROFILE_TEXT_BYTES},
    {"display", offsetof(thock_profile, display), THOCK_PROFILE_TEXT_BYTES},
    {"input", offsetof(thock_profile, input), THOCK_PROFILE_TEXT_BYTES},
    {"microphone", offsetof(thock_profile, microphone), THOCK_PROFILE_MICROPHONE_BYTES},
    {"date", offsetof(thock_profile, date), sizeof((thock_profile *)0)->date},
};

typedef struct {
    char text[KEY_BYTES];
} field_key;

static field_key key_of(const struct figure_field *field, const char *suffix)
{
    field_key key;
    thock_print_to(key.text, sizeof key.text, "%s_%s", field->name, suffix);
    return key;
}

static const thock_figure *figure_in(const thock_profile *profile, const struct figure_field *field)
{
    return (const thock_figure *)((const char *)profile + field->offset);
}

const char *thock_method_name(thock_method method)
{
    return (size_t)method < THOCK_COUNT(METHOD_NAMES) ? METHOD_NAMES[method] : "unknown";
}

/* A figure with no method, or with one that this version lacks, counts as typed in. */
static thock_method method_named(const char *name)
{
    for (size_t i = THOCK_METHOD_MANUAL; name && i < THOCK_COUNT(METHOD_NAMES); i++)
        if (thock_same_ignoring_case(name, METHOD_NAMES[i]))
            return (thock_method)i;
    return THOCK_METHOD_MANUAL;
}

/* Remembers the first fault, so that the fields are read with no check after each. */
typedef struct {
    const json_t *object;
    char fault[256];
} field_reader;

/* NaN if the field is absent, null or faulty. */
static double read_number(field_reader *reader, const char *key, double lowest, double highest)
{
    const json_t *value = json_object_get(reader->object, key);
    if (!value || json_is_null(value))
        return NAN;
    double number = json_number_value(value);
    if (json_is_number(value) && number >= lowest && number <= highest)
        return number;
    if (!reader->fault[0])
        thock_print_to(reader->fault, sizeof reader->fault,
                       "\"%s\" should be a number from %.0f to %.0f, without quotes", key, lowest,
                       highest);
    return NAN;
}

static const char *read_text(field_reader *reader, const char *key)
{
    const json_t *value = json_object_get(reader->object, key);
    if (value && !json_is_null(value) && !json_is_string(value) && !reader->fault[0])
        thock_print_to(reader->fault, sizeof reader->fault, "\"%s\" should be text in quotes", key);
    return json_is_string(value) ? json_string_value(value) : "";
}

static thock_figure read_figure(field_reader *reader, const struct figure_field *field)
{
    double ms =
        read_number(reader, key_of(field, "ms").text, -THOCK_PROFILE_MAX_MS, THOCK_PROFILE_MAX_MS);
    double margin_ms =
        read_number(reader, key_of(field, "margin_ms").text, 0, THOCK_PROFILE_MAX_MS);
    thock_method method = method_named(read_text(reader, key_of(field, "method").text));
    return isnan(ms) ? (thock_figure){0} : (thock_figure){method, ms, fmax(margin_ms, 0)};
}

static void read_fields(field_reader *reader, thock_profile *profile)
{
    for (size_t i = 0; i < THOCK_COUNT(FIGURES); i++)
        *(thock_figure *)((char *)profile + FIGURES[i].offset) = read_figure(reader, &FIGURES[i]);
    for (size_t i = 0; i < THOCK_COUNT(TEXTS); i++)
        thock_copy_text((char *)profile + TEXTS[i].offset, TEXTS[i].capacity,
                        read_text(reader, TEXTS[i].key));
    profile->sample_rate = fmax(read_number(reader, "sample_rate", 0, MAX_FRAMES), 0);
    profile->buffer_frames = (uint32_t)fmax(read_number(reader, "buffer_frames", 0, MAX_FRAMES), 0);
    profile->round_trip_starts =
        (uint32_t)fmax(read_number(reader, "round_trip_starts", 0, UINT32_MAX), 0);
    for (size_t i = 0; i < THOCK_COUNT(QUEUES); i++)
        *(double *)((char *)profile + QUEUES[i].offset) =
            fmax(read_number(reader, QUEUES[i].key, 0, THOCK_PROFILE_MAX_MS), 0);
    const json_t *lacks_server = json_object_get(reader->object, LACKS_SERVER_KEY);
    double with_server_ms =
        read_number(reader, WITH_SERVER_KEY, -THOCK_PROFILE_MAX_MS, THOCK_PROFILE_MAX_MS);
    if (profile->reported.method == THOCK_METHOD_DRIVER &&
        (lacks_server ? json_is_true(lacks_server) : profile->reported.ms != with_server_ms))
        profile->old_reported_ms = profile->reported.ms;
}

static thock_status damaged(thock_error *error, const char *path, const char *fault)
{
    return THOCK_FAIL(
        error, THOCK_BAD_FILE,
        "The profile %s is damaged: %s. It is left as it is. Correct it in a text editor, use "
        "another name, or remove the profile, which keeps a copy of the file.",
        path, fault);
}

static thock_status read_document(const json_t *document, const char *path, thock_profile *profile,
                                  thock_error *error)
{
    field_reader reader = {.object = document};
    if (strcmp(read_text(&reader, "format"), FORMAT_NAME) != 0)
        return damaged(error, path, "it lacks \"format\": \"thock-profile\"");
    double version = json_number_value(json_object_get(document, "version"));
    if (version > THOCK_PROFILE_VERSION)
        return THOCK_FAIL(error, THOCK_NEWER_VERSION,
                          "The profile %s is of version %.6g, from a newer thock; this one reads "
                          "version %d. Update thock, or use another name.",
                          path, version, THOCK_PROFILE_VERSION);
    if (version != THOCK_PROFILE_VERSION)
        return damaged(error, path, "it lacks \"version\": 1, with no quotes around the number");

    thock_profile found = {0};
    read_fields(&reader, &found);
    if (reader.fault[0])
        return damaged(error, path, reader.fault);
    *profile = found;
    return THOCK_OK;
}

thock_status thock_profile_parse(const char *text, size_t size, const char *path,
                                 thock_profile *profile, json_t **document, thock_error *error)
{
    json_error_t syntax;
    json_t *parsed = json_loadb(text, size, JSON_REJECT_DUPLICATES, &syntax);
    if (!parsed && size == 0)
        return damaged(error, path, "it is empty");
    if (!parsed) {
        char fault[2 * sizeof syntax.text];
        thock_print_to(fault, sizeof fault, "on line %d, %s%s", syntax.line, syntax.text,
                       json_error_code(&syntax) == json_error_invalid_syntax
                           ? " (JSON allows no comments, and no comma after the last field)"
                           : "");
        thock_copy_printable(fault, sizeof fault, fault);
        return damaged(error, path, fault);
    }
    thock_status status = read_document(parsed, path, profile, error);
    if (status == THOCK_OK && document)
        *document = parsed;
    else
        json_decref(parsed);
    return status;
}

thock_status thock_profile_read(const char *path, thock_profile *profile, json_t **document,
                                thock_error *error)
{
    thock_bytes text;
    thock_status status = thock_read_text_file(path, THOCK_PROFILE_MAX_FILE_BYTES, &text, error);
    if (status != THOCK_OK)
        return status;
    status = thock_profile_parse(text.data, text.size, path, profile, document, error);
    free(text.data);
    return status;
}

static bool is_closed_utf8(const char *text, size_t capacity)
{
    uint32_t code_point = 1;
    for (size_t at = 0, step = 1; step && code_point; at += step)
        step = thock_utf8_decode(text + at, capacity - at, &code_point);
    return code_point == 0;
}

static bool is_valid_figure(const thock_figure *figure)
{
    return figure->method == THOCK_METHOD_NONE ||
           ((size_t)figure->method < THOCK_COUNT(METHOD_NAMES) &&
            fabs(figure->ms) <= THOCK_PROFILE_MAX_MS && figure->margin_ms >= 0 &&
            figure->margin_ms <= THOCK_PROFILE_MAX_MS);
}

thock_status thock_profile_validate(const thock_profile *profile, thock_error *error)
{
    for (size_t i = 0; i < THOCK_COUNT(TEXTS); i++)
        if (!is_closed_utf8((const char *)profile + TEXTS[i].offset, TEXTS[i].capacity))
            return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                              "The profile's %s is not UTF-8 text. Spell it another way.",
                              TEXTS[i].key);
    for (size_t i = 0; i < THOCK_COUNT(FIGURES); i++)
        if (!is_valid_figure(figure_in(profile, &FIGURES[i])))
            return THOCK_FAIL(error, THOCK_BAD_ARGUMENT,
                              "The profile's %s_ms is not a time within %d ms of zero. Check its "
                              "value, margin and method.",
                              FIGURES[i].name, THOCK_PROFILE_MAX_MS);
    bool has_queues = true;
    for (size_t i = 0; i < THOCK_COUNT(QUEUES); i++)
        has_queues &= queue_in(profile, i) >= 0 && queue_in(profile, i) <= THOCK_PROFILE_MAX_MS;
    if (!has_queues || !(profile->sample_rate >= 0 && profile->sample_rate <= MAX_FRAMES) ||
        profile->buffer_frames > MAX_FRAMES)
        return THOCK_FAIL(
            error, THOCK_BAD_ARGUMENT,
            "The profile's rate, buffer or queue is impossible. Give 0 if it is unknown.");
    return THOCK_OK;
}

static json_t *ms_or_null(bool known, double ms)
{
    return known ? json_real(round(ms * STEPS_PER_MS) / STEPS_PER_MS + 0.0) : json_null();
}

static json_t *count_or_null(uint32_t count)
{
    return count ? json_integer(count) : json_null();
}

static bool put(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new(object, key, value) == 0;
}

static bool put_figure(json_t *object, const struct figure_field *field, const thock_figure *figure)
{
    bool known = figure->method != THOCK_METHOD_NONE;
    return put(object, key_of(field, "ms").text, ms_or_null(known, figure->ms)) &&
           put(object, key_of(field, "margin_ms").text,
               ms_or_null(known && figure->margin_ms > 0, figure->margin_ms)) &&
           put(object, key_of(field, "method").text,
               known ? json_string(thock_method_name(figure->method)) : json_null());
}

bool thock_profile_put(json_t *object, const thock_profile *profile)
{
    bool done = true;
    for (size_t i = 0; i < THOCK_COUNT(TEXTS); i++) {
        const char *text = (const char *)profile + TEXTS[i].offset;
        done = done && put(object, TEXTS[i].key, *text ? json_string(text) : json_null());
    }
    for (size_t i = 0; i < THOCK_COUNT(FIGURES); i++)
        done = done && put_figure(object, &FIGURES[i], figure_in(profile, &FIGURES[i]));
    for (size_t i = 0; i < THOCK_COUNT(QUEUES); i++)
        done = done && put(object, QUEUES[i].key,
                           ms_or_null(queue_in(profile, i) > 0, queue_in(profile, i)));
    (void)json_object_del(object, WITH_SERVER_KEY);
    return done &&
           put(object, LACKS_SERVER_KEY, json_boolean(thock_profile_has_old_reported(profile))) &&
           put(object, "round_trip_starts", count_or_null(profile->round_trip_starts)) &&
           put(object, "sample_rate",
               profile->sample_rate > 0 ? json_real(profile->sample_rate) : json_null()) &&
           put(object, "buffer_frames", count_or_null(profile->buffer_frames));
}

char *thock_profile_print(json_t *document, const thock_profile *profile)
{
    size_t flags = JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS);
    if (!put(document, "format", json_string(FORMAT_NAME)) ||
        !put(document, "version", json_integer(THOCK_PROFILE_VERSION)) ||
        !thock_profile_put(document, profile))
        return NULL;
    size_t size = json_dumpb(document, NULL, 0, flags);
    char *text = size ? malloc(size + sizeof "\n") : NULL;
    if (text) {
        (void)json_dumpb(document, text, size, flags);
        memcpy(text + size, "\n", sizeof "\n");
    }
    return text;
}
