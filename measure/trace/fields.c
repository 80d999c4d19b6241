#include "measure/trace/fields.h"

#include "calib/support/number.h"

#include <string.h>

/* A double holds any 15 digits and their power of ten exactly, so one division rounds as strtod
 * does. An int64_t holds any 18. */
enum { EXACT_DIGITS = 15, INTEGER_DIGITS = 18 };

#define KEY(text)                \
    {                            \
        (text), sizeof(text) - 1 \
    }

static const struct {
    const char *text;
    size_t length;
} KEYS[THOCK_KEYS] = {
    [THOCK_KEY_TYPE] = KEY("type"),
    [THOCK_KEY_JOB] = KEY("job"),
    [THOCK_KEY_NAME] = KEY("name"),
    [THOCK_KEY_START_MS] = KEY("start_ms"),
    [THOCK_KEY_END_MS] = KEY("end_ms"),
    [THOCK_KEY_AT_MS] = KEY("at_ms"),
    [THOCK_KEY_VOICE] = KEY("voice"),
    [THOCK_KEY_THREAD] = KEY("thread"),
    [THOCK_KEY_CPU_MS] = KEY("cpu_ms"),
    [THOCK_KEY_KIND] = KEY("kind"),
    [THOCK_KEY_WITHIN] = KEY("within"),
    [THOCK_KEY_ESTIMATED] = KEY("estimated"),
    [THOCK_KEY_COUNT] = KEY("count"),
    [THOCK_KEY_FORMAT] = KEY("format"),
    [THOCK_KEY_ARGS] = KEY("args"),
    [THOCK_KEY_DRIVER] = KEY("driver"),
    [THOCK_KEY_CORES] = KEY("cores"),
    [THOCK_KEY_LOAD] = KEY("load"),
    [THOCK_KEY_SIMULATED] = KEY("simulated"),
    [THOCK_KEY_MIX_BLOCK_MS] = KEY("mix_block_ms"),
    [THOCK_KEY_OUTPUT_LATENCY_MS] = KEY("output_latency_ms"),
};

const char *thock_key_name(thock_key key)
{
    return KEYS[key].text;
}

void thock_take_fields(const json_t *object, thock_fields *fields)
{
    for (size_t key = 0; key < THOCK_KEYS; key++) {
        const json_t *value = json_object_get(object, KEYS[key].text);
        thock_field *field = &fields->of[key];
        *field = (thock_field){.type = value ? json_typeof(value) : JSON_NULL,
                               .length = json_string_length(value)};
        if (field->type == JSON_INTEGER)
            field->integer = json_integer_value(value);
        else if (field->type == JSON_REAL)
            field->real = json_real_value(value);
        else if (field->type == JSON_STRING)
            field->text = json_string_value(value);
        else
            field->array = value;
    }
}

typedef struct {
    const char *at, *end;
} cursor;

static bool take(cursor *line, char wanted)
{
    bool found = line->at < line->end && *line->at == wanted;
    line->at += found;
    return found;
}

static void skip_blanks(cursor *line)
{
    while (take(line, ' '))
        continue;
}

static bool take_mark(cursor *line, char mark)
{
    skip_blanks(line);
    bool found = take(line, mark);
    skip_blanks(line);
    return found;
}

static bool take_word(cursor *line, const char *word)
{
    size_t length = strlen(word);
    bool found = (size_t)(line->end - line->at) >= length && memcmp(line->at, word, length) == 0;
    line->at += found ? length : 0;
    return found;
}

static bool take_string(cursor *line, thock_field *value)
{
    if (!take(line, '"'))
        return false;
    const char *text = line->at, *at = text;
    while (at < line->end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ')
        at++;
    *value = (thock_field){.type = JSON_STRING, .text = text, .length = (size_t)(at - text)};
    line->at = at;
    return take(line, '"');
}

/* Returns how many it took. With too many, *digits wraps, and is not used. */
static size_t take_digits(cursor *line, uint64_t *digits)
{
    const char *first = line->at;
    for (; line->at < line->end && *line->at >= '0' && *line->at <= '9'; line->at++)
        *digits = *digits * 10 + (uint64_t)(*line->at - '0');
    return (size_t)(line->at - first);
}

static bool take_number(cursor *line, thock_field *value)
{
    const char *text = line->at;
    bool negative = take(line, '-');
    uint64_t digits = 0;
    size_t whole_digits = take_digits(line, &digits);
    if (whole_digits == 0 || whole_digits > INTEGER_DIGITS ||
        (whole_digits > 1 && text[negative] == '0'))
        return false;
    if (!take(line, '.')) {
        int64_t integer = (int64_t)digits;
        *value = (thock_field){.type = JSON_INTEGER, .integer = negative ? -integer : integer};
        return true;
    }

    size_t decimals = take_digits(line, &digits);
    *value = (thock_field){.type = JSON_REAL};
    if (decimals == 0)
        return false;
    if (whole_digits + decimals > EXACT_DIGITS)
        return thock_parse_number(text, (size_t)(line->at - text), &value->real);
    double divisor = negative ? -1 : 1;
    for (size_t i = 0; i < decimals; i++)
        divisor *= 10;
    value->real = (double)digits / divisor;
    return true;
}

static bool take_value(cursor *line, thock_field *value)
{
    if (line->at == line->end)
        return false;
    switch (*line->at) {
    case '"':
        return take_string(line, value);
    case 't':
        value->type = JSON_TRUE;
        return take_word(line, "true");
    case 'f':
        value->type = JSON_FALSE;
        return take_word(line, "false");
    case 'n':
        value->type = JSON_NULL;
        return take_word(line, "null");
    default:
        return take_number(line, value);
    }
}

bool thock_scan_plain_line(const char *text, size_t length, thock_fields *fields)
{
    cursor line = {text, text + length};
    for (size_t key = 0; key < THOCK_KEYS; key++)
        fields->of[key].type = JSON_NULL;
    if (!take_mark(&line, '{'))
        return false;
    do {
        thock_field name, unread;
        if (!take_string(&line, &name) || !take_mark(&line, ':'))
            return false;
        size_t key = 0;
        while (key < THOCK_KEYS && (KEYS[key].length != name.length ||
                                    memcmp(KEYS[key].text, name.text, name.length) != 0))
            key++;
        if (!take_value(&line, key < THOCK_KEYS ? &fields->of[key] : &unread))
            return false;
    } while (take_mark(&line, ','));
    return take_mark(&line, '}') && line.at == line.end;
}
