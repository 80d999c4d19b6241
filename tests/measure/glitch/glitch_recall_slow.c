/* Floors under the recall, and ceilings over the wrong entries, on every row of the benchmark. */
#include "tests/support/recall.h"
#include "tests/support/test.h"

static const struct {
    int least_found, most_unnoticed, most_wrong, most_false;
} limits[RECALL_ROW_COUNT] = {
    [RECALL_DIGITAL] = {39, 0, 0, 0},       [RECALL_DRIFTING] = {38, 1, 0, 0},
    [RECALL_ANALOGUE] = {34, 3, 2, 0},      [RECALL_MORE_BASS] = {31, 3, 8, 0},
    [RECALL_UNDER_A_VOICE] = {28, 0, 7, 0}, [RECALL_LOOP_WITH_SHOTS] = {34, 0, 5, 0},
    [RECALL_NO_REFERENCE] = {13, 2, 0, 0},  [RECALL_ONE_TONE] = {29, 0, 1, 0},
    [RECALL_TWO_TONES] = {28, 1, 1, 0},
};

static void every_row_keeps_its_floor(void **state)
{
    (void)state;
    for (int row = 0; row < RECALL_ROW_COUNT; row++) {
        recall_tally sum = recall_run((recall_row)row, &(recall_config){.trials = 5, .seconds = 3});
        require(sum.all_found >= limits[row].least_found &&
                    sum.unnoticed <= limits[row].most_unnoticed &&
                    sum.wrong_entries <= limits[row].most_wrong &&
                    sum.false_alarms <= limits[row].most_false,
                "%s: %d of %d found, %d unnoticed, %d wrong entries, %d false alarms",
                recall_row_name((recall_row)row), sum.all_found, sum.all_tried, sum.unnoticed,
                sum.wrong_entries, sum.false_alarms);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_keeps_its_floor)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
