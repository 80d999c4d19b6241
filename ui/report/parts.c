#include "ui/report/parts.h"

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

void write_left_out(html *page, size_t count, const char *things)
{
    if (count > 0)
        html_write(page, "<p class='aside'>Not shown: %zu more %s in the saved result.</p>\n",
                   count, things);
}
