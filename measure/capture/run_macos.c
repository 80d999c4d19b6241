/* In the place of run.c. macOS lets a program record what another plays only through a signed,
 * permitted application. */
#include "measure/capture/run.h"

thock_status capture_run(const capture_config *config, game_capture *capture,
                         thock_notices *notices, thock_error *error)
{
    (void)config, (void)notices;
    *capture = (game_capture){0};
    return THOCK_FAIL(error, THOCK_NO_DEVICE,
                      "A running game cannot be watched on macOS. Use its Linux or Windows build, "
                      "or a screen recording.");
}
