/* Fills the man page's template from the commands' own help, so that the two cannot differ.
 * Usage: write_manual TEMPLATE PAGE */
#include "calib/file/file.h"
#include "ui/cli/command.h"

#include <stdlib.h>
#include <string.h>

static const char COMMON_FLAGS_MARK[] = ".\\\" common flags\n";
static const char COMMANDS_MARK[] = ".\\\" commands\n";

/* One line of text for each of `text`, with the request `between` where it breaks. */
static void write_text(FILE *page, const char *text, const char *between)
{
    (void)fputs("\\&", page); /* so that a leading dot or quote is not a request */
    for (; *text; text++) {
        if (*text == '\n' && text[1] != '\n')
            (void)fprintf(page, "\n%s\\&", between);
        else if (*text == '-' || *text == '\\')
            (void)fputs(*text == '-' ? "\\-" : "\\e", page);
        else if (*text != '\n')
            (void)fputc(*text, page);
    }
}

static void write_flag(FILE *page, const cli_option *option)
{
    (void)fputs(".TP\n\\fB\\-\\-", page);
    write_text(page, option->name, "");
    (void)fputs(option->value ? " \\fI" : "", page);
    write_text(page, option->value ? option->value : "", "");
    (void)fputs("\\fR\n", page);
    write_text(page, option->help, ".br\n");
    (void)fputc('\n', page);
}

static void write_common_flags(FILE *page)
{
    static const cli_command without_flags = {0};
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(&without_flags, i)); i++)
        write_flag(page, option);
}

static void write_command(FILE *page, const cli_command *command)
{
    (void)fprintf(page, ".SS thock %s ", command->name);
    write_text(page, command->operands ? command->operands : "", "");
    (void)fputc('\n', page);
    write_text(page, command->description, ".br\n");
    (void)fputc('\n', page);
    for (size_t list = 0; list < CLI_MAX_OPTION_LISTS && command->options[list]; list++)
        for (const cli_option *option = command->options[list]; option->name; option++)
            write_flag(page, option);
    (void)fputs(".PP\n.RS 4\n.nf\n", page);
    write_text(page, command->examples, "");
    (void)fputs("\n.fi\n.RE\n", page);
}

static void fill_template(FILE *page, const char *template)
{
    while (*template) {
        size_t length = strcspn(template, "\n");
        length += template[length] == '\n';
        if (strncmp(template, COMMON_FLAGS_MARK, strlen(COMMON_FLAGS_MARK)) == 0)
            write_common_flags(page);
        else if (strncmp(template, COMMANDS_MARK, strlen(COMMANDS_MARK)) == 0)
            for (const cli_command *const *command = cli_commands(); *command; command++)
                write_command(page, *command);
        else
            (void)fwrite(template, 1, length, page);
        template += length;
    }
}

int main(int argc, char **argv)
{
    enum { MAX_TEMPLATE_BYTES = 1 << 20 };
    thock_error error = {.message = "Usage: write_manual TEMPLATE PAGE"};
    thock_bytes template = {0};
    FILE *page;
    bool is_written = argc == 3 &&
                      thock_read_file(argv[1], MAX_TEMPLATE_BYTES, &template, &error) == THOCK_OK &&
                      thock_open_to_write(argv[2], &page, &error) == THOCK_OK;
    if (is_written) {
        fill_template(page, template.data);
        is_written = thock_close_written(page, argv[2], &error) == THOCK_OK;
    }
    free(template.data);
    if (!is_written)
        (void)fprintf(stderr, "%s\n", error.message);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
