#include "ui/results/taps.h"

#include "calib/support/units.h"
#include "ui/fields/fields.h"

enum { MAX_LISTED_TAPS = 1000 };

json_t *interval_json(double ms, double margin_ms)
{
    return json_pack("[o, o]", json_number(ms - margin_ms, TAP_DECIMALS),
                     json_number(ms + margin_ms, TAP_DECIMALS));
}

void add_taps_json(json_t *result, const thock_tap_result *taps, const double *asynchronies_ms,
                   const bool *used)
{
    json_object_set_new(result, "sd_ms", json_number(taps->sd_ms, TAP_DECIMALS));
    json_object_set_new(result, "used", json_integer((json_int_t)taps->used));
    json_object_set_new(result, "rejected", json_integer((json_int_t)taps->rejected));
    json_t *list = json_array();
    for (size_t i = 0; i < min_size(taps->used + taps->rejected, MAX_LISTED_TAPS); i++)
        json_array_append_new(list, json_pack("{s:o, s:b}", "ms",
                                              json_number(asynchronies_ms[i], TAP_DECIMALS), "used",
                                              used[i]));
    json_object_set_new(result, "asynchronies", list);
}
