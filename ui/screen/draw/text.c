#include "ui/screen/draw/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "calib/support/number.h"
#include "calib/support/text.h"

enum { LINE_BYTES = 512, SMALLEST_SIZE = 13 };
static const char ELLIPSIS[] = "…";

size_t text_character_start(const char *text, size_t offset)
{
    while (offset > 0 && ((unsigned char)text[offset] & 0xC0U) == 0x80U)
        offset--;
    return offset;
}

static bool fits(const scene *frame, double width, text_style style, const char *text,
                 size_t length)
{
    char part[LINE_BYTES];
    char shown[LINE_BYTES];
    thock_copy_text(part, SDL_min(length + 1, sizeof part), text);
    thock_copy_printable(shown, sizeof shown, part);
    return length < sizeof part && scene_string_width(frame, style, shown) <= width;
}

/* The most bytes of whole characters that fit. */
static size_t fitting_length(const scene *frame, double width, text_style style, const char *text)
{
    size_t low = 0;
    size_t high = strlen(text);
    while (low < high) {
        size_t middle = (low + high + 1) / 2;
        if (fits(frame, width, style, text, middle))
            low = middle;
        else
            high = middle - 1;
    }
    return text_character_start(text, low);
}

double text_line(scene *frame, box area, text_style style, const char *text)
{
    char shown[LINE_BYTES + sizeof ELLIPSIS];
    thock_copy_printable(shown, LINE_BYTES, text);
    /* The pixel to spare is for a box made from this very text's width. */
    if (scene_string_width(frame, style, shown) > area.width + 1) {
        double room = area.width - scene_string_width(frame, style, ELLIPSIS);
        memcpy(shown + fitting_length(frame, room, style, shown), ELLIPSIS, sizeof ELLIPSIS);
    }
    double width = scene_string_width(frame, style, shown);
    double spare = area.width - width;
    double indent = style.align == ALIGN_LEFT ? 0 : style.align == ALIGN_RIGHT ? spare : spare / 2;
    scene_string(frame, (point){area.x + indent, box_middle(area).y}, style, shown);
    return width;
}

double text_format(scene *frame, box area, text_style style, const char *format, ...)
{
    char text[LINE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    return text_line(frame, area, style, text);
}

/* A line ends at a newline, after its last whole word, or inside a word that is too long alone. */
static size_t line_length(const scene *frame, double width, text_style style, const char *text)
{
    size_t length = 0;
    while (text[length] && text[length] != '\n') {
        size_t longer = length + 1 + strcspn(text + length + 1, " \n");
        if (!fits(frame, width, style, text, longer)) {
            length = length > 0 ? length : fitting_length(frame, width, style, text);
            return SDL_max(length, 1);
        }
        length = longer;
    }
    return length;
}

static const char *after_line(const char *text, size_t length)
{
    return text + length + (text[length] == ' ' || text[length] == '\n');
}

double text_paragraph_height(const scene *frame, double width, text_style style, const char *text)
{
    double height = 0;
    for (; *text; text = after_line(text, line_length(frame, width, style, text)))
        height += line_height(style);
    return height;
}

void text_paragraph(scene *frame, box *area, text_style style, const char *text)
{
    while (style.size > SMALLEST_SIZE &&
           text_paragraph_height(frame, area->width, style, text) > area->height + 1)
        style.size--;
    while (*text && area->height + 1 >= line_height(style)) {
        box row = box_cut_top(area, line_height(style));
        size_t length = line_length(frame, area->width, style, text);
        bool is_last_row = area->height + 1 < line_height(style);
        char line[LINE_BYTES];
        thock_copy_text(line, is_last_row ? sizeof line : length + 1, text);
        line[strcspn(line, "\n")] = '\0';
        text_line(frame, row, style, line);
        text = after_line(text, length);
    }
}

figure_text text_ms(double value_ms, int decimals, bool with_plus)
{
    figure_text figure = {"–"};
    if (isnan(value_ms))
        return figure;
    thock_number_text digits = thock_format_number(fabs(value_ms), decimals);
    bool is_zero = !strpbrk(digits.text, "123456789");
    const char *sign = is_zero ? "" : value_ms < 0 ? "−" : with_plus ? "+" : "";
    thock_print_to(figure.text, sizeof figure.text, "%s%s ms", sign, digits.text);
    return figure;
}
