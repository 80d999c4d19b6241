#include "ui/results/taps.h"

#include "calib/support/units.h"
#include "ui/results/calibration_words.h"

static json_t *tapping_json(const tap_file_result *result)
{
    const thock_tap_result *taps = &result->taps;
    return taps_json((thock_figure){THOCK_METHOD_TAPS, taps->offset_ms, taps->margin_ms}, taps,
                     result->table.asynchronies_ms, result->used);
}

DEFINE_PRIVATE_FIELDS(TAP, TAP_ROWS, tap_json(double ms, bool used))
DEFINE_FIELDS(TAPS, TAPS_ROWS,
              taps_json(thock_figure figure, const thock_tap_result *taps,
                        const double *asynchronies_ms, const bool *used))
DEFINE_FIELDS(TAP_FILE, TAP_FILE_ROWS,
              tap_file_json(const char *path, const tap_file_result *result))
