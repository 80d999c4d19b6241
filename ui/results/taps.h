/* Taps as fields, for a file of them and for a step of the screen alike. */
#ifndef UI_RESULTS_TAPS_H
#define UI_RESULTS_TAPS_H

#include "measure/taps/table.h"
#include "ui/fields/fields.h"

#include <thock/profile.h>

enum { MAX_LISTED_TAPS = 1000 };

#define TAP_ROWS(X)                  \
    X(ms, NUMBER, ms, NULL, UNIT_MS) \
    X(used, FLAG, used, NULL)
DECLARE_FIELDS(TAP, TAP_ROWS);

/* `figure` is the result: the taps' centre, or what is left of it without the player's habit. */
#define TAPS_ROWS(X)                                                                               \
    X(uncertainty_ms, NUMBER, figure.margin_ms, NULL, UNIT_MS)                                     \
    X(ci95_ms, RANGE, (figure.ms - figure.margin_ms, figure.ms + figure.margin_ms), NULL, UNIT_MS) \
    X(sd_ms, NUMBER, taps->sd_ms, "Spread (SD)", UNIT_MS)                                          \
    X(used, COUNT, taps->used, "Taps used")                                                        \
    X(rejected, COUNT, taps->rejected, "Left out")                                                 \
    X(asynchronies, LIST,                                                                          \
      (min_size(taps->used + taps->rejected, MAX_LISTED_TAPS),                                     \
       tap_json(asynchronies_ms[i], used[i])),                                                     \
      NULL)
DECLARE_FIELDS(TAPS, TAPS_ROWS);
json_t *taps_json(thock_figure figure, const thock_tap_result *taps, const double *asynchronies_ms,
                  const bool *used);

#define TAP_FILE_ROWS(X)                                             \
    X(file, TEXT, path, NULL)                                        \
    X(verdict, TEXT, describe_taps(&result->taps).text, NULL)        \
    X(offset_ms, NUMBER, result->taps.offset_ms, "Offset", UNIT_MS,  \
      .margin = &TAPS.uncertainty_ms, .is_main = true)               \
    X(tapping, PART, tapping_json(result), NULL, .inner = TAPS.rows) \
    X(missed, COUNT, result->table.missed, "Missed")
DECLARE_FIELDS(TAP_FILE, TAP_FILE_ROWS);
json_t *tap_file_json(const char *path, const tap_file_result *result);

#endif
