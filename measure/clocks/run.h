/* The game loop with no window: one clock after another, with frames that draw nothing. */
#ifndef MEASURE_CLOCKS_RUN_H
#define MEASURE_CLOCKS_RUN_H

#include "measure/clocks/session.h"

typedef void clocks_progress(game_clock clock, const clocks_click *latest);

/* Runs `config->clock` and those after it up to `last_clock`. Ctrl-C gives the result so far,
 * with the warning `interrupted`. `on_click` is told of each click as it starts. */
thock_status clocks_run(const clocks_config *config, game_clock last_clock,
                        clocks_progress *on_click, clocks_result *result, thock_error *error);

#endif
