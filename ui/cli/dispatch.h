/* From the command line to a command. */
#ifndef UI_CLI_DISPATCH_H
#define UI_CLI_DISPATCH_H

/* Returns the exit code. */
int cli_main(int argc, char **argv);

#endif
