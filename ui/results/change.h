/* The change from a baseline, as watch and sync give it. */
#ifndef UI_RESULTS_CHANGE_H
#define UI_RESULTS_CHANGE_H

#include "calib/support/error.h"
#include "measure/figure/change.h"
#include "ui/fields/fields.h"

#define CHANGE_ROWS(X)                                                                         \
    X(change_ms, NUMBER, change->ms, "Change from the baseline", UNIT_MS,                      \
      .margin = &CHANGE.change_margin_ms, .is_main = true, .decimals = 1)                      \
    X(change_margin_ms, NUMBER, change->margin_ms, NULL, UNIT_MS)                              \
    X(change_ci95_ms, RANGE, (change->ms - change->margin_ms, change->ms + change->margin_ms), \
      "Its 95% interval", UNIT_MS)                                                             \
    X(mean_ms, NUMBER, change->after_ms, "Mean", UNIT_MS)
DECLARE_FIELDS(CHANGE, CHANGE_ROWS);
json_t *change_json(const figure_change *change);

/* A sentence that starts with a blank, and has `aside` before its full stop. */
prose change_in_words(const figure_change *change, const char *aside);

/* The sample of the `delay` fields in the `list` of a saved result, which must be of `command`.
 * `path` is for messages. */
thock_status baseline_sample(const json_t *saved, const char *path, const char *command,
                             const field *list, const field *delay, figure_sample *sample,
                             thock_error *error);

#endif
