#include "measure/plays/osu_files.h"

#include "calib/support/array.h"
#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"

#include <stdlib.h>
#include <string.h>

enum { SPINNER = 8, MAX_NOTES = 1 << 18 /* the longest marathons have some 50,000 */ };

typedef struct {
    const char *text;
    size_t length;
} text_span;

/* Takes what comes before `mark` off the front of `rest`. */
static text_span take_until(text_span *rest, char mark)
{
    const char *found = memchr(rest->text, mark, rest->length);
    text_span part = {rest->text, found ? (size_t)(found - rest->text) : rest->length};
    size_t taken = part.length + (found != NULL);
    *rest = (text_span){rest->text + taken, rest->length - taken};
    thock_trim(&part.text, &part.length);
    return part;
}

static bool starts_with(text_span span, const char *start)
{
    return span.length >= strlen(start) && memcmp(span.text, start, strlen(start)) == 0;
}

static bool is_word(text_span span, const char *word)
{
    return span.length == strlen(word) && starts_with(span, word);
}

static double number_within(text_span span, double limit)
{
    double value;
    return thock_parse_number(span.text, span.length, &value) ? clamp(value, -limit, limit) : NAN;
}

bool starts_as_chart(const char *start, size_t size)
{
    text_span span = {start, size};
    return starts_with(span, "osu file format") || starts_with(span, "\xef\xbb\xbfosu file format");
}

static void read_setting(text_span line, osu_chart *chart)
{
    text_span key = take_until(&line, ':'), value = take_until(&line, '\n');
    if (is_word(key, "Mode")) {
        chart->mode = (int)fmax(number_within(value, 100), -1);
    } else if (is_word(key, "OverallDifficulty")) {
        chart->overall_difficulty = clamp(number_within(value, 10), 0, 10);
    } else if (is_word(key, "CircleSize")) {
        chart->circle_size = fmax(number_within(value, OSU_MAX_COLUMNS), 0);
    } else if (is_word(key, "Title")) {
        char title[2 * sizeof chart->title] = "";
        memcpy(title, value.text, min_size(value.length, sizeof title - 1));
        thock_copy_printable(chart->title, sizeof chart->title, title);
    }
}

/* A line that is no note is passed over, as the game does. */
static bool read_note(text_span line, osu_chart *chart, size_t *capacity)
{
    double x = number_within(take_until(&line, ','), 1e4);
    double y = number_within(take_until(&line, ','), 1e4);
    double ms = number_within(take_until(&line, ','), OSU_MAX_MS);
    double type = number_within(take_until(&line, ','), 255);
    if (isnan(x + y + ms + type) || (int)type & SPINNER)
        return true;
    osu_note *notes = thock_grow(chart->notes, capacity, chart->note_count + 1, sizeof *notes);
    if (!notes)
        return false;
    chart->notes = notes;
    notes[chart->note_count++] = (osu_note){ms, (float)x, (float)y};
    return chart->note_count < MAX_NOTES;
}

static int by_time(const void *one, const void *other)
{
    double one_ms = ((const osu_note *)one)->ms, other_ms = ((const osu_note *)other)->ms;
    return (one_ms > other_ms) - (one_ms < other_ms);
}

bool parse_chart(const char *text, size_t size, osu_chart *chart)
{
    *chart = (osu_chart){.overall_difficulty = 5, .circle_size = 5};
    size_t capacity = 0;
    bool is_sound = starts_as_chart(text, size), in_notes = false;
    for (text_span rest = {text, size}; is_sound && rest.length > 0;) {
        text_span line = take_until(&rest, '\n');
        if (starts_with(line, "["))
            in_notes = is_word(line, "[HitObjects]");
        else if (in_notes)
            is_sound = read_note(line, chart, &capacity);
        else
            read_setting(line, chart);
    }
    if (is_sound && chart->note_count > 0) {
        qsort(chart->notes, chart->note_count, sizeof *chart->notes, by_time);
        return true;
    }
    free(chart->notes);
    *chart = (osu_chart){0};
    return false;
}
