#include "ui/cli/terminal.h"

#include "calib/support/array.h"
#include "calib/support/text.h"
#include "calib/support/units.h"
#include "measure/os/console.h"

#include <stdarg.h>
#include <string.h>

enum { COLUMNS = 80, MAX_TEXT_BYTES = 8192 };

static FILE *diverted_stderr;
static int progress_columns;
static bool hides_text;

static FILE *messages(void)
{
    return diverted_stderr ? diverted_stderr : stderr;
}

void cli_hide_text(void)
{
    hides_text = true;
}

void cli_hide_chatter(void)
{
    if (diverted_stderr)
        return;
    diverted_stderr = thock_os_divert_stderr();
    thock_os_say_on_abort("thock: A library gave up. Run again with --verbose for its reason.\n");
}

void cli_clear_progress(void)
{
    if (progress_columns > 0)
        (void)fprintf(messages(), "\r%*s\r", progress_columns, "");
    progress_columns = 0;
}

/* Fills `text`, of MAX_TEXT_BYTES, with printable lines. */
THOCK_PRINTF(2, 0) static void compose(char *text, const char *format, va_list arguments)
{
    char raw[MAX_TEXT_BYTES];
    (void)vsnprintf(raw, sizeof raw, format, arguments);
    size_t used = 0;
    for (char *line = raw;;) {
        char *end = strchr(line, '\n');
        if (end)
            *end = '\0';
        thock_copy_printable(text + used, MAX_TEXT_BYTES - used, line);
        if (!end)
            return;
        used += strlen(text + used);
        text[used++] = '\n';
        line = end + 1;
    }
}

#define COMPOSE(text, format)             \
    do {                                  \
        va_list arguments;                \
        va_start(arguments, format);      \
        compose(text, format, arguments); \
        va_end(arguments);                \
    } while (0)

/* Accents take no column of their own, and East Asian scripts and emoji take two. */
static int columns_of(const char *text, size_t length)
{
    static const struct {
        uint32_t first, last;
        int columns;
    } ranges[] = {{0x300, 0x36f, 0},   {0x1100, 0x115f, 2}, {0x2e80, 0xa4cf, 2},
                  {0xac00, 0xd7a3, 2}, {0xff01, 0xff60, 2}, {0x1f300, 0x1faff, 2}};
    int columns = 0;
    for (size_t at = 0; at < length; columns++) {
        uint32_t code_point = 0;
        at += max_size(thock_utf8_decode(text + at, length - at, &code_point), 1);
        for (size_t i = 0; i < THOCK_COUNT(ranges); i++)
            if (code_point >= ranges[i].first && code_point <= ranges[i].last)
                columns += ranges[i].columns - 1;
    }
    return columns;
}

int cli_columns(const char *text)
{
    return columns_of(text, strlen(text));
}

static void print_wrapped(const char *label, int indent, const char *text)
{
    if (hides_text)
        return;
    cli_clear_progress();
    int label_columns = columns_of(label, strlen(label));
    if (label_columns > 0 && label_columns >= indent)
        (void)printf("%s\n%*s", label, indent, "");
    else
        (void)printf("%s%*s", label, indent - label_columns, "");

    for (int column = indent; *text;) {
        size_t blanks = strspn(text, " "), length = strcspn(text + blanks, " \n");
        int columns = columns_of(text, blanks + length);
        if (*text == '\n' || (column > indent && column + columns > COLUMNS)) {
            text += *text == '\n' ? 1 : blanks;
            (void)printf("\n%*s", *text == '\n' ? 0 : indent, "");
            column = indent;
            continue;
        }
        (void)fwrite(text, 1, blanks + length, stdout);
        text += blanks + length;
        column += columns;
    }
    (void)putchar('\n');
}

void cli_print(const char *format, ...)
{
    if (hides_text)
        return;
    char text[MAX_TEXT_BYTES];
    COMPOSE(text, format);
    cli_clear_progress();
    (void)fputs(text, stdout);
}

void cli_paragraph(int indent, const char *format, ...)
{
    char text[MAX_TEXT_BYTES];
    COMPOSE(text, format);
    print_wrapped("", indent, text);
}

void cli_labelled(const char *label, int indent, const char *format, ...)
{
    char text[MAX_TEXT_BYTES], printable_label[MAX_TEXT_BYTES];
    COMPOSE(text, format);
    thock_copy_printable(printable_label, sizeof printable_label, label);
    print_wrapped(printable_label, indent, text);
}

void cli_tell(const char *format, ...)
{
    char text[MAX_TEXT_BYTES];
    COMPOSE(text, format);
    cli_clear_progress();
    (void)fflush(stdout);
    (void)fprintf(messages(), "%s\n", text);
}

void cli_progress(const char *format, ...)
{
    if (!thock_os_is_terminal(messages()))
        return;
    char text[MAX_TEXT_BYTES], line[COLUMNS];
    COMPOSE(text, format);
    thock_copy_printable(line, sizeof line, text);
    int columns = columns_of(line, strlen(line));
    int stale_columns = progress_columns > columns ? progress_columns - columns : 0;
    (void)fprintf(messages(), "\r%s%*s", line, stale_columns, "");
    progress_columns = columns;
}
