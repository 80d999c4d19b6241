/* What --help and --version print. */
#ifndef UI_CLI_HELP_H
#define UI_CLI_HELP_H

#include "ui/cli/command.h"

void cli_print_overview(void);
void cli_print_help(const cli_command *command);
void cli_print_version(void);

#endif
