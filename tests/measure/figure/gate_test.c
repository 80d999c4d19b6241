#include "measure/figure/gate.h"

#include "calib/support/random.h"
#include "tests/support/test.h"

enum { TRIALS = 2000, MOST_SPANS = 12 };

typedef struct {
    checked_span asked, spans[MOST_SPANS];
    size_t span_count, presses, timed;
    double figure, uncertainty, limit;
    bool voided;
} run;

static gate_outcome judged(const run *made)
{
    gate_evidence evidence = {{checked_spans(made->asked, made->spans, made->span_count),
                               checked_count(CHECKED_PRESSES, made->presses, made->timed)},
                              .part_count = 2,
                              .figure = made->figure,
                              .uncertainty = made->uncertainty};
    return gate_judge(&evidence, made->limit, made->voided);
}

static run passing_run(thock_random *dice)
{
    run made = {.span_count = 1 + (size_t)(thock_random_between(dice, 0, 1) * (MOST_SPANS - 1))};
    double at_s = made.asked.from_s = 100 * thock_random_between(dice, 0, 1);
    for (size_t i = 0; i < made.span_count; i++) {
        made.spans[i].from_s = at_s;
        made.spans[i].to_s = at_s += 0.001 + 3600 * pow(thock_random_between(dice, 0, 1), 8);
    }
    made.asked.to_s = at_s;
    made.presses = made.timed = 1 + (size_t)(50 * thock_random_between(dice, 0, 1));
    made.figure = 100 * thock_random_between(dice, 0, 1);
    made.uncertainty = 5 * thock_random_between(dice, 0, 1);
    made.limit = made.figure + made.uncertainty + thock_random_between(dice, 0, 1);
    return made;
}

static void no_run_passes_with_any_part_of_its_evidence_taken_away(void **state)
{
    (void)state;
    thock_random dice = {19};
    for (int trial = 0; trial < TRIALS; trial++) {
        const run whole = passing_run(&dice);
        assert_int_equal(judged(&whole), GATE_PASSED);
        size_t span = (size_t)(thock_random_between(&dice, 0, 1) * (double)whole.span_count);
        run less[] = {whole, whole, whole, whole, whole, whole, whole, whole, whole};
        less[0].spans[span].to_s = less[0].spans[span].from_s;
        less[1].spans[span].from_s += 1 / 192000.0;
        less[2].span_count--;
        less[3].timed--;
        less[4].presses = less[4].timed = 0;
        less[5].figure = NAN;
        less[6].uncertainty = NAN;
        less[7].voided = true;
        less[8].uncertainty += 1;
        for (size_t i = 0; i < sizeof less / sizeof *less; i++)
            require(judged(&less[i]) == GATE_UNCHECKED || judged(&less[i]) == GATE_TOO_CLOSE,
                    "trial %d, loss %zu: outcome %d", trial, i, judged(&less[i]));
    }
    assert_int_equal(gate_judge(&(gate_evidence){.figure = 0}, 1, false), GATE_UNCHECKED);
}

static void what_was_checked_can_fail_whatever_was_not(void **state)
{
    (void)state;
    thock_random dice = {20};
    run made = passing_run(&dice);
    made.timed--;
    made.voided = true;
    made.figure = made.limit + 0.01;
    assert_int_equal(judged(&made), GATE_BEYOND);
}

static void overlapping_spans_count_once_and_gaps_are_placed(void **state)
{
    (void)state;
    const checked_span spans[] = {{-1, 2}, {1, 3}, {1.5, 2.5}, {5, 9}, {20, 30}};
    checked_part part = checked_spans((checked_span){0, 10}, spans, 5);
    assert_near(part.checked, 7, 1e-9);
    assert_int_equal(part.gap_count, 2);
    assert_true(part.gaps[0].from_s == 3 && part.gaps[0].to_s == 5 && part.gaps[1].from_s == 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_run_passes_with_any_part_of_its_evidence_taken_away),
        cmocka_unit_test(what_was_checked_can_fail_whatever_was_not),
        cmocka_unit_test(overlapping_spans_count_once_and_gaps_are_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
