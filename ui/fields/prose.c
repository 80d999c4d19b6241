#include "ui/fields/prose.h"

#include "calib/support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

prose prose_of(const char *format, ...)
{
    prose words;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

void say(prose *words, const char *format, ...)
{
    size_t used = strlen(words->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(words->text + used, sizeof words->text - used, format, arguments);
    va_end(arguments);
}

prose prose_printable(const char *text)
{
    prose line;
    thock_copy_printable(line.text, sizeof line.text, text);
    return line;
}
