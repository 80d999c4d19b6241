/* A command: one file in ui/commands/, named NAME.c, that defines `NAME_command`. */
#ifndef UI_CLI_COMMAND_H
#define UI_CLI_COMMAND_H

#include "calib/support/error.h"

typedef enum {
    CLI_EXIT_RESULT = 0,
    CLI_EXIT_FAILED = 1, /* a device or a file */
    CLI_EXIT_USAGE = 2,
    CLI_EXIT_NO_ANSWER = 3,
    CLI_EXIT_BEYOND_LIMIT = 4
} cli_exit;

typedef enum { CLI_SWITCH, CLI_TEXT, CLI_NUMBER, CLI_WHOLE, CLI_CHOICE } cli_option_kind;

/* A list of options ends with {0}. Values are checked before the command runs. */
typedef struct {
    const char *name; /* without the dashes */
    cli_option_kind kind;
    const char *value; /* its name in the help, as "MS"; for a choice, "a|b|c" */
    const char *help;
    double min, max; /* of a number */
} cli_option;

typedef enum { CLI_FOR_PLAYERS, CLI_FOR_DEVELOPERS } cli_audience;

enum { CLI_MAX_OPTION_LISTS = 4, CLI_MAX_OPERANDS = 256, CLI_MAX_GIVEN = 64 };

typedef struct cli_call cli_call;

typedef struct {
    const char *name;
    cli_audience audience;
    const char *summary;     /* one short line */
    const char *operands;    /* as in the usage line: "REFERENCE RECORDING" */
    const char *description; /* wrapped when printed; \n starts a line */
    const char *examples;    /* command lines, \n between them */
    size_t min_operands, max_operands;
    const cli_option *options[CLI_MAX_OPTION_LISTS];
    /* The libraries' chatter is then hidden, unless --verbose, and the command looks out for Ctrl-C
     * itself. */
    bool opens_devices;
    cli_exit (*run)(cli_call *call);
} cli_command;

typedef struct {
    const cli_option *option;
    const char *text;
    double number;
} cli_given;

/* One run of a command. */
struct cli_call {
    const cli_command *command;
    int argument_count; /* as typed, without the program's name */
    char **arguments;
    const char *operands[CLI_MAX_OPERANDS];
    size_t operand_count;
    cli_given given[CLI_MAX_GIVEN];
    size_t given_count;
    bool json;
    double load_before;
    thock_notices notices; /* printed with the result or the failure */
};

/* An option's value, or `otherwise` if it was not given. */
bool cli_has(const cli_call *call, const char *name);
const char *cli_text(const cli_call *call, const char *name, const char *otherwise);
double cli_number(const cli_call *call, const char *name, double otherwise);

/* All commands, ended by NULL; and the one of this name, or NULL. */
const cli_command *const *cli_commands(void);
const cli_command *cli_find_command(const char *name);

/* The `index`th option that the command takes, with those of every command last; then NULL. */
const cli_option *cli_option_at(const cli_command *command, size_t index);

/* Fills in the operands and options of `call`, whose command is set. */
thock_status cli_parse(cli_call *call, int count, char **arguments, thock_error *error);

/* From the command line to a command. Returns the exit code. */
int cli_main(int argc, char **argv);

#endif
