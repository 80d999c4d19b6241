#include "measure/taps/tap_file.h"

#include "calib/file/encoding.h"

#include <stdlib.h>

thock_status analyze_tap_file(const char *path, tap_file_result *result, thock_notices *notices,
                              thock_error *error)
{
    *result = (tap_file_result){0};
    thock_bytes text;
    thock_status status = thock_read_text_file(path, TAP_TABLE_MAX_BYTES, &text, error);
    if (status != THOCK_OK)
        return status;
    if (text.size == 0)
        status = THOCK_FAIL(error, THOCK_BAD_FILE, "%s is empty. Save the table again.", path);
    else
        status = tap_table_parse(text.data, text.size, path, &result->table, notices, error);
    free(text.data);
    if (status != THOCK_OK)
        return status;
    if (result->table.count == 0)
        return THOCK_FAIL(
            error, THOCK_NO_RHYTHM,
            "%s has the right columns, but no taps in them. Check that the times were saved.",
            path);

    result->used = calloc(result->table.count, sizeof *result->used);
    if (!result->used)
        return THOCK_OUT_OF_MEMORY(error);
    return thock_tap_estimate(result->table.asynchronies_ms, result->table.count, result->used,
                              &result->taps, error);
}

void free_tap_file_result(tap_file_result *result)
{
    free(result->table.asynchronies_ms);
    free(result->used);
    *result = (tap_file_result){0};
}
