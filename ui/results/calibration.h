/* The result of a calibration step, as text or JSON. */
#ifndef UI_RESULTS_CALIBRATION_H
#define UI_RESULTS_CALIBRATION_H

#include "measure/calibration/result.h"
#include "measure/device/stream.h"
#include "ui/cli/command.h"

/* Ends the command with this result, or with its error. `saved_as` is a profile's name or NULL. */
cli_exit finish_with_step(cli_call *call, const step_result *result,
                          const audio_stream_info *stream, const char *saved_as);

#endif
