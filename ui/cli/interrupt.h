/* Ends a command on Ctrl-C or SIGTERM if it does not look out for them itself. */
#ifndef UI_CLI_INTERRUPT_H
#define UI_CLI_INTERRUPT_H

#include "ui/cli/command.h"

/* From now on a signal leaves the command a quarter of a second, so that a short write is finished.
 * Then `report` is called on another thread, and the process exits with what it returns. */
void cli_end_when_interrupted(cli_exit (*report)(void *user), void *user);

/* The command starts to print its outcome, so `report` must not. If `report` came first, this does
 * not return. */
void cli_begin_ending(void);

#endif
