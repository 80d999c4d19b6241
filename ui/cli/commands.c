#include "ui/cli/command.h"

#include <string.h>

/* CMake writes command_list.inc from the names of the files in ui/commands/. */
#define COMMAND(name) extern const cli_command name##_command;
#include "command_list.inc"
#undef COMMAND

const cli_command *const *cli_commands(void)
{
    static const cli_command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "command_list.inc"
        NULL};
    return commands;
}

const cli_command *cli_find_command(const char *name)
{
    for (const cli_command *const *command = cli_commands(); *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}
