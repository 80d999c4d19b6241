/* The flags of the game loop, shared by `clocks` and `screen`. */
#ifndef UI_CLI_CLOCKS_OPTIONS_H
#define UI_CLI_CLOCKS_OPTIONS_H

#include "measure/clocks/session.h"
#include "ui/cli/command.h"

extern const cli_option cli_clocks_options[];

/* With --clock all or none, `clock` is the first. With no --clicks or --fps, those are 0. */
clocks_config cli_clocks_config(const cli_call *call);

/* Whether --trace, if given, may replace its file. The command takes cli_force_options too. */
thock_status cli_check_clocks_trace(const cli_call *call, thock_error *error);

#endif
