#include "ui/results/change.h"

#include "measure/figure/rounding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_DELAYS = 3 };

DEFINE_FIELDS(CHANGE, CHANGE_ROWS, change_json(const figure_change *change))

prose change_in_words(const figure_change *change, const char *aside)
{
    if (change->kind == FIGURE_NO_CHANGE_SHOWN)
        return prose_of(" No change from the baseline shows: %s ms%s.",
                        figure_to_decimals(change->ms, change->margin_ms, 0).text, aside);
    return prose_of(" That is %s ms %s than the baseline%s.",
                    figure_to_decimals(fabs(change->ms), change->margin_ms, 0).text,
                    change->ms < 0 ? "sooner" : "later", aside);
}

thock_status baseline_sample(const json_t *saved, const char *path, const char *command,
                             const field *list, const field *delay, figure_sample *sample,
                             thock_error *error)
{
    field_list items = field_items(saved, list, SIZE_MAX);
    double *delays_ms = calloc(items.count + 1, sizeof *delays_ms);
    if (!delays_ms)
        return THOCK_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < items.count; i++)
        delays_ms[i] = item_number(items, i, delay);
    *sample = figure_sample_of(delays_ms, items.count);
    free(delays_ms);
    sample->uncertainty_ms = number_of(json_object_get(saved, "uncertainty_ms"));
    const char *made_by = json_string_value(json_object_get(saved, "command"));
    bool is_alike = made_by && strcmp(made_by, command) == 0;
    if (is_alike && sample->count >= LEAST_DELAYS && sample->uncertainty_ms >= 0)
        return THOCK_OK;
    return THOCK_FAIL(
        error, THOCK_BAD_FILE,
        "%s %s, so it cannot be the baseline. Save one with: thock %s … --json > FILE", path,
        is_alike ? "is of a run that timed no sound" : "is the result of another command", command);
}
