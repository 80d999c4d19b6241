#ifndef UI_REPORT_STYLE_H
#define UI_REPORT_STYLE_H

#include "ui/report/html.h"

/* The page's <style> element. */
void write_style(html *page);

#endif
