#include "calib/engines/engines.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"

#include <math.h>
#include <string.h>

#define FORMAT_NAME "thock-calibration"
enum { FORMAT_VERSION = 1, FIRST_PRINTABLE_PAST_ASCII = 0xa0 };

typedef enum { FIELD_TEXT, FIELD_WHOLE, FIELD_REAL } field_kind;

typedef struct {
    const char *name;
    field_kind kind;
    bool present;
    double number;
    const char *text;
} field;

/* Each appends to a text of THOCK_MAX_ENGINE_FILE_BYTES. */
struct thock_engine_format {
    const char *head, *between, *foot;
    bool omits_absent;
    void (*put)(char *content, const field *item);
};

#define APPEND(content, ...) thock_append_to(content, THOCK_MAX_ENGINE_FILE_BYTES, __VA_ARGS__)

/* JSON's escapes, which Godot reads too. */
static void put_json_text(char *content, const char *text)
{
    APPEND(content, "\"");
    for (size_t used; *text; text += used) {
        uint32_t letter = (unsigned char)*text; /* stays so if the byte is not UTF-8 */
        size_t decoded = thock_utf8_decode(text, strlen(text), &letter);
        used = decoded ? decoded : 1;
        if (!decoded || letter < ' ' || (letter > '~' && letter < FIRST_PRINTABLE_PAST_ASCII))
            APPEND(content, "\\u%04x", (unsigned)letter);
        else
            APPEND(content, "%s%.*s", strchr("\"\\", *text) ? "\\" : "", (int)used, text);
    }
    APPEND(content, "\"");
}

/* In ASCII, whatever the compiler takes a source file's encoding to be; '?' starts a trigraph. */
static void put_c_text(char *content, const char *text)
{
    APPEND(content, "\"");
    for (; *text; text++) {
        unsigned letter = (unsigned char)*text;
        if (letter < ' ' || letter > '~' || strchr("\"\\?", *text))
            APPEND(content, "\\%03o", letter);
        else
            APPEND(content, "%c", *text);
    }
    APPEND(content, "\"");
}

/* A real keeps its point, or Godot and C would divide it as an integer. */
static thock_number_text number_of(const field *item)
{
    thock_number_text number = thock_short_number(item->number);
    if (item->kind == FIELD_REAL && !strchr(number.text, '.'))
        thock_append_to(number.text, sizeof number.text, ".0");
    return number;
}

static void put_value(char *content, const field *item)
{
    if (item->kind == FIELD_TEXT)
        put_json_text(content, item->present ? item->text : "");
    else
        APPEND(content, "%s", number_of(item).text);
}

static char upper(char letter)
{
    return letter >= 'a' && letter <= 'z' ? (char)(letter - 'a' + 'A') : letter;
}

static void put_json(char *content, const field *item)
{
    APPEND(content, "  \"%s\": %s", item->name, item->present ? "" : "null");
    if (item->present)
        put_value(content, item);
}

static void put_godot(char *content, const field *item)
{
    APPEND(content, "%s=", item->name);
    put_value(content, item);
}

static void put_camel_case(char *content, const char *name, bool capital)
{
    for (; *name; capital = *name++ == '_')
        if (*name != '_')
            APPEND(content, "%c", capital ? upper(*name) : *name);
}

/* JsonUtility has no null for a number, so each figure in ms comes with a flag. */
static void put_unity(char *content, const field *item)
{
    if (item->kind == FIELD_REAL) {
        APPEND(content, "  \"has");
        put_camel_case(content, item->name, true);
        APPEND(content, "\": %s,\n", item->present ? "true" : "false");
    }
    APPEND(content, "  \"");
    put_camel_case(content, item->name, false);
    APPEND(content, "\": ");
    put_value(content, item);
}

static void put_c_header(char *content, const field *item)
{
    APPEND(content, "#define THOCK_CALIBRATION_");
    for (const char *name = item->name; *name; name++)
        APPEND(content, "%c", upper(*name));
    APPEND(content, " ");
    if (item->kind == FIELD_TEXT)
        put_c_text(content, item->text);
    else
        APPEND(content, item->number < 0 ? "(%s)" : "%s", number_of(item).text);
}

const thock_engine_format thock_json_format = {"{\n", ",\n", "\n}\n", false, put_json};
const thock_engine_format thock_unity_format = {"{\n", ",\n", "\n}\n", false, put_unity};
const thock_engine_format thock_godot_format = {
    "; Made by thock export. Positive is late. What was not measured is left out.\n\n[thock]\n\n",
    "\n", "\n", true, put_godot};
const thock_engine_format thock_c_header_format = {
    "/* Made by thock export. Positive is late. What was not measured is not defined. */\n"
    "#ifndef THOCK_CALIBRATION_H\n#define THOCK_CALIBRATION_H\n\n",
    "\n", "\n\n#endif\n", true, put_c_header};

static field text_field(const char *name, const char *text)
{
    return (field){name, FIELD_TEXT, text[0] != '\0', 0, text};
}

static field whole_field(const char *name, double number)
{
    return (field){name, FIELD_WHOLE, number > 0, round(number), NULL};
}

static field figure_field(const char *name, const thock_figure *figure)
{
    return (field){name, FIELD_REAL, figure->method != THOCK_METHOD_NONE, figure->ms, NULL};
}

static field margin_field(const char *name, const thock_figure *figure)
{
    return (field){name, FIELD_REAL, figure->margin_ms > 0, figure->margin_ms, NULL};
}

static field method_field(const char *name, const thock_figure *figure)
{
    bool measured = figure->method != THOCK_METHOD_NONE;
    return text_field(name, measured ? thock_method_name(figure->method) : "");
}

void thock_engine_content(const thock_engine_format *format, const thock_profile *profile,
                          char *content)
{
    const field fields[] = {
        text_field("format", FORMAT_NAME),
        whole_field("version", FORMAT_VERSION),
        text_field("profile", profile->name),
        figure_field("audio_ms", &profile->audio),
        margin_field("audio_margin_ms", &profile->audio),
        method_field("audio_method", &profile->audio),
        figure_field("video_ms", &profile->video),
        margin_field("video_margin_ms", &profile->video),
        method_field("video_method", &profile->video),
        figure_field("reported_ms", &profile->reported),
        figure_field("round_trip_ms", &profile->round_trip),
        whole_field("buffer_frames", profile->buffer_frames),
        whole_field("sample_rate", profile->sample_rate),
        text_field("output", profile->output),
    };
    APPEND(content, "%s", format->head);
    for (size_t i = 0; i < THOCK_COUNT(fields); i++) {
        if (!fields[i].present && format->omits_absent)
            continue;
        APPEND(content, "%s", i > 0 ? format->between : "");
        format->put(content, &fields[i]);
    }
    APPEND(content, "%s", format->foot);
}

bool thock_is_engine_content(const char *text)
{
    const char *name = strstr(text, "\"" FORMAT_NAME "\"");
    if (!name)
        return false;
    size_t end = (size_t)(name - text);
    while (end > 0 && strchr(" \t\":=", text[end - 1]))
        end--;
    size_t length = strlen("format");
    return end >= length && (strncmp(text + end - length, "format", length) == 0 ||
                             strncmp(text + end - length, "FORMAT", length) == 0);
}
