/* The result of the game loop, as text or JSON. */
#ifndef UI_RESULTS_CLOCKS_H
#define UI_RESULTS_CLOCKS_H

#include "measure/clocks/result.h"
#include "ui/cli/command.h"

/* Ends the command with this result, held against --max-jitter-ms. `dial_ms` is NaN where there
 * was no dial. */
cli_exit finish_with_clocks(cli_call *call, const clocks_result *result, double dial_ms);

#endif
