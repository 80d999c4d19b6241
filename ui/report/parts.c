#include "ui/report/parts.h"

#include "calib/support/number.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/figure/rounding.h"

#include <string.h>

enum { COLUMN_TITLE_BYTES = 64 };

static void write_headline(html *page, const headline *figure)
{
    int decimals = figure->margin > 0 ? figure_decimals(figure->margin) : figure->decimals;
    html_write(page, "<div><dt>%s</dt><dd>", figure->label);
    if (figure->margin > 0)
        html_write(page, "<b>%.*f</b> ± %.*f", decimals, figure->value, decimals,
                   figure_rounded_up(figure->margin));
    else
        html_write(page, "<b>%.*f</b>", decimals, figure->value);
    html_write(page, " %s<small>%s</small></dd></div>\n", figure->unit, figure->note);
}

void write_headlines_with_bounds(html *page, const headline *figures, size_t count,
                                 const headline *bounded, double low, double high)
{
    html_write(page, "<dl class='headlines'>");
    for (size_t i = 0; i < count; i++) {
        if (!isnan(figures[i].value))
            write_headline(page, &figures[i]);
        if (i == 0 && bounded && low <= high)
            html_write(
                page,
                "<div><dt>%s</dt><dd><b>%s</b> %s<small>by estimate %.*f</small></dd></div>\n",
                bounded->label, figure_bounds(low, high, bounded->decimals).text, bounded->unit,
                bounded->decimals, bounded->value);
    }
    html_write(page, "</dl>\n");
}

void write_headlines(html *page, const headline *figures, size_t count)
{
    write_headlines_with_bounds(page, figures, count, NULL, NAN, NAN);
}

bounds_text format_bounds(const char *words, double low, double high)
{
    bounds_text bounds = {""};
    if (low <= high)
        thock_print_to(bounds.text, sizeof bounds.text, "%s %s", words,
                       figure_bounds(low, high, 1).text);
    return bounds;
}

void open_figure(html *page, const char *title)
{
    html_write(page, "<figure><h3>%s</h3>\n", title);
}

void close_figure(html *page, const char *caption)
{
    if (caption)
        html_write(page, "<figcaption>%s</figcaption>", caption);
    html_write(page, "</figure>\n");
}

void write_legend(html *page, const legend_entry *entries, size_t count)
{
    html_write(page, "<ul class='legend'>");
    for (size_t i = 0; i < count; i++)
        html_write(page, "<li class='ink%zu'>%s</li>", (size_t)entries[i].colour, entries[i].name);
    html_write(page, "</ul>\n");
}

void open_table(html *page, const char *columns)
{
    html_write(page, "<div class='table'><table><thead><tr>");
    while (*columns) {
        bool of_numbers = *columns == '#';
        columns += of_numbers;
        size_t length = strcspn(columns, "|");
        char title[COLUMN_TITLE_BYTES];
        thock_copy_text(title, min_size(length + 1, sizeof title), columns);
        html_write(page, of_numbers ? "<th class='number'>%s</th>" : "<th>%s</th>", title);
        columns += length + (columns[length] == '|');
    }
    html_write(page, "</tr></thead><tbody>\n");
}

void write_number_cell(html *page, double value, int decimals)
{
    html_write(page, "<td class='number'>%.*f</td>", decimals, value);
}

void close_table(html *page)
{
    html_write(page, "</tbody></table></div>\n");
}

void write_left_out(html *page, size_t count, const char *things)
{
    if (count > 0)
        html_write(page, "<p class='aside'>Not shown: %zu more %s in the saved result.</p>\n",
                   count, things);
}
