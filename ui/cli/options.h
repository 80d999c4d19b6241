/* Reads a command's arguments. */
#ifndef UI_CLI_OPTIONS_H
#define UI_CLI_OPTIONS_H

#include "ui/cli/command.h"

/* The `index`th option that the command takes, with those of every command last; then NULL. */
const cli_option *cli_option_at(const cli_command *command, size_t index);

/* Fills in the operands and options of `call`, whose command is set. */
thock_status cli_parse(cli_call *call, int count, char **arguments, thock_error *error);

#endif
