/* Any bytes as a table of taps: an error, or an offset with its margin. */
#include "calib/file/encoding.h"
#include "measure/taps/table.h"

#include <math.h>
#include <stdlib.h>
#include <thock/taps.h>

static void check_estimate(const tap_table *table)
{
    thock_tap_result result;
    thock_status status =
        thock_tap_estimate(table->asynchronies_ms, table->count, NULL, &result, NULL);
    if (status == THOCK_NO_RHYTHM)
        return;
    if (status != THOCK_OK || !isfinite(result.offset_ms) || !(result.margin_ms > 0) ||
        result.used + result.rejected != table->count)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    thock_bytes text;
    if (!thock_decode_text((const char *)data, size, &text))
        return 0;
    tap_table table;
    thock_notices notices = {0};
    thock_error error;
    if (tap_table_parse(text.data, text.size, "fuzz", &table, &notices, &error) == THOCK_OK) {
        check_estimate(&table);
        free(table.asynchronies_ms);
    }
    free(text.data);
    return 0;
}
